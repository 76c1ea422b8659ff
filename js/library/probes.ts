// What a settings form needs. Each call has a worker of its own, so no library need be open.

import { platform } from "#platform";
import { findAssets } from "../runtime/assets.ts";
import { compiled } from "../engine/client.ts";
import type { Engine } from "../engine/protocol.ts";
import { CiteletError } from "../runtime/errors.ts";
import { connect, type Remote } from "../runtime/rpc.ts";
import type { ConnectionReport, Endpoint, EndpointModel, ProbeOptions } from "../types/answers.ts";

async function probe<T>(
  { assets: where, signal }: ProbeOptions,
  work: (engine: Remote<Engine>) => Promise<T>,
): Promise<T> {
  const assets = findAssets(where);
  const module = await compiled(assets);
  const connection = connect<Engine>(platform.spawn(assets, "engine"));
  const cancel = () => void connection.close(new CiteletError("cancelled", "Cancelled."));
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  try {
    await connection.remote.start(module);
    return await work(connection.remote);
  } finally {
    signal?.removeEventListener("abort", cancel);
    await connection.close();
  }
}

/** The models that the endpoint offers. */
export function listModels(
  endpoint: Endpoint,
  options: ProbeOptions = {},
): Promise<EndpointModel[]> {
  return probe(options, (engine) => engine.listModels({ ...endpoint }));
}

/** Lists the models and, if one is chosen, asks it for a word. The endpoint's faults are reported, not thrown. */
export function testConnection(
  endpoint: Endpoint,
  options: ProbeOptions = {},
): Promise<ConnectionReport> {
  return probe(options, (engine) => engine.testConnection({ ...endpoint }));
}
