// Whether `auto` takes the GPU for a model: only if it has proved faster here, and right.

import { host } from "#model-host";
import { encodeObject, fingerprint, parseObject } from "../manifest.ts";
import { hardware } from "./adapter.ts";

/** Fewer texts say little of either's speed, and more take long on a slow one. */
export const RACE_TEXTS = { least: 8, most: 16 };
const LEAST_COSINE = 0.99;

/** Runs a model on some texts. The GPU gives nothing if it fails. */
export type Contender = (texts: string[]) => Promise<Float32Array | undefined>;

/** Each vector must agree. Scores, of which a text has one, are taken together. */
function agree(ours: Float32Array, theirs: Float32Array, texts: number): boolean {
  const width = ours.length === texts ? texts : ours.length / texts;
  for (let start = 0; start < ours.length; start += width) {
    const [a, b] = [ours.subarray(start, start + width), theirs.subarray(start, start + width)];
    const product = a.reduce((sum, value, at) => sum + value * b[at]!, 0);
    if (!(product >= LEAST_COSINE * Math.hypot(...a) * Math.hypot(...b))) return false;
  }
  return true;
}

/** The processor is warm already. The GPU's first run compiles its shaders, and is not timed. */
export async function gpuWins(
  cpu: Contender,
  gpu: Contender,
  texts: string[],
  now = () => performance.now(),
): Promise<boolean> {
  async function timed(contender: Contender) {
    const start = now();
    return { values: await contender(texts), milliseconds: now() - start };
  }
  if (!(await gpu(texts.slice(0, 1)))) return false;
  const [ours, theirs] = [await timed(cpu), await timed(gpu)];
  const isFaster = theirs.milliseconds < ours.milliseconds;
  return isFaster && !!theirs.values && agree(ours.values!, theirs.values, texts.length);
}

/** One model's verdict. It is kept with the models, until the GPU or the browser changes. */
export class GpuVerdict {
  /** Unset until there has been a race. */
  wins?: boolean;
  racing?: Promise<void>;

  private constructor(private readonly path: string) {}

  static async recall(model: string, workers: number): Promise<GpuVerdict> {
    const gpu = await hardware();
    const key = fingerprint([gpu, globalThis.navigator?.userAgent, model, workers]);
    const verdict = new GpuVerdict(`runtimes/${key}.json`);
    const { wins } = gpu
      ? (parseObject(await host.cache.get(verdict.path)) ?? {})
      : { wins: false };
    if (typeof wins === "boolean") verdict.wins = wins;
    return verdict;
  }

  /** A race that is cut short, as by a pause, is run again later. */
  race(cpu: Contender, gpu: Contender, texts: string[]): void {
    if (this.wins !== undefined || texts.length < RACE_TEXTS.least) return;
    this.racing ??= gpuWins(cpu, gpu, texts.slice(0, RACE_TEXTS.most))
      .then((wins) => host.cache.put(this.path, encodeObject({ wins: (this.wins = wins) })))
      .catch(() => {})
      .finally(() => (this.racing = undefined));
  }
}
