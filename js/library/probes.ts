// What a settings form needs. Each call has a worker of its own, so no library need be open.

import { inOwnWorker } from "../engine/client.ts";
import { checkEndpoint, checkProbe } from "../options/library.ts";
import { findAssets } from "../runtime/assets.ts";
import type { ConnectionReport, Endpoint, EndpointModel, ProbeOptions } from "../types/answers.ts";

/** The models that the endpoint offers. */
export async function listModels(
  endpoint: Endpoint,
  options?: ProbeOptions,
): Promise<EndpointModel[]> {
  const [{ assets, signal }, checked] = [checkProbe(options), checkEndpoint(endpoint)];
  return inOwnWorker(findAssets(assets), { signal }, (engine) => engine.listModels(checked));
}

/** Lists the models and, if one is chosen, asks it for a word. The endpoint's faults are reported, not thrown. */
export async function testConnection(
  endpoint: Endpoint,
  options?: ProbeOptions,
): Promise<ConnectionReport> {
  const [{ assets, signal }, checked] = [checkProbe(options), checkEndpoint(endpoint)];
  return inOwnWorker(findAssets(assets), { signal }, (engine) => engine.testConnection(checked));
}
