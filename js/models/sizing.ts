// How work is cut up, and how many workers share it.

import { platform } from "#platform";
import { sizeOf, type Manifest } from "./manifest.ts";
import type { Runtime } from "./protocol.ts";

/** About two passages: the longest that a question waits for a busy worker. */
const SLICE_CHARACTERS = 2000;
/** A GPU is fast only on many at once. This is about two submissions. */
const GPU_SLICE_CHARACTERS = 32_000;
/** A text's special tokens and its call cost about as much as this many characters. */
const TEXT_OVERHEAD = 40;
/** A judgement: each worker holds a copy of the model. */
const MAX_WORKERS = 8;
/** Safari and Firefox do not tell. */
const ASSUMED_GIGABYTES = 4;
/** A judgement: the page, the engine and other programs need the rest. */
const MEMORY_SHARE = 1 / 8;

export function slices(texts: string[], runtime?: Runtime): string[][] {
  const all: string[][] = [];
  let room = 0;
  for (const text of texts) {
    const cost = text.length + TEXT_OVERHEAD;
    if (cost > room) {
      all.push([]);
      room = runtime === "webgpu" ? GPU_SLICE_CHARACTERS : SLICE_CHARACTERS;
    }
    all.at(-1)!.push(text);
    room -= cost;
  }
  return all;
}

export function defaultWorkers(manifest: Manifest, runtime: Runtime): number {
  const cores = platform.cores();
  // A worker's peak, while it loads, in multiples of the model's files.
  const { weights, tokenizer } = manifest.files;
  const workerBytes = sizeOf(weights) * (runtime === "tract" ? 14 : 4) + sizeOf(tokenizer) * 25;
  const byMemory =
    ((platform.gigabytes() ?? ASSUMED_GIGABYTES) * 2 ** 30 * MEMORY_SHARE) / workerBytes;
  const byCores = cores > 4 ? cores - 1 : cores;
  return Math.max(1, Math.floor(Math.min(byCores, byMemory, MAX_WORKERS)));
}
