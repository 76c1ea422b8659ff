// The page's side of the neural worker: how one is started, and given its code.

import { host } from "#model-host";
import { platform } from "#platform";
import { memoize } from "../runtime/memoize.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import { connect, type Connection, type Remote } from "../runtime/rpc.ts";
import type { NeuralParent, NeuralWorker } from "./protocol.ts";

/** Whoever gives the worker a job sets `parent.files`, since each library finds its own models. */
export type Spawned = Connection<NeuralWorker> & { parent: Partial<NeuralParent> };

/** `(func (param v128) (result v128) local.get 0 i32x4.relaxed_trunc_f32x4_s)` */
const RELAXED_PROBE = "0061736d0100000001060160017b017b030201000a090107002000fd81020b";

function hasRelaxedSimd(): boolean {
  host.enableRelaxedSimd();
  return WebAssembly.validate(
    Uint8Array.from(RELAXED_PROBE.match(/../g)!, (byte) => parseInt(byte, 16)),
  );
}

/** Gives what starts neural workers. They share each compiled module, and so its optimised code. */
export function createSpawner(assets: Assets): () => Spawned {
  const compiled = memoize((file: string) => platform.compile(assets, file));
  return () => {
    // Before the worker exists: under Node, it may have to set a flag that the worker reads.
    const relaxed = hasRelaxedSimd();
    const compile: NeuralParent["compile"] = async (name) => {
      const module = await compiled(name === "neural" && relaxed ? "neural-relaxed" : name);
      return { module, relaxed };
    };
    const parent = { compile };
    const port = platform.spawn(assets, "neural");
    return Object.assign(connect<NeuralWorker>(port, parent), { parent });
  };
}

/** Prepares a model's files in a worker that takes its memory with it when it ends. */
export async function inOwnWorker<T>(
  assets: Assets,
  work: (worker: Remote<NeuralWorker>) => Promise<T>,
): Promise<T> {
  const worker = createSpawner(assets)();
  return work(worker.remote).finally(() => void worker.close());
}
