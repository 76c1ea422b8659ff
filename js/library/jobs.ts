// The caller's side of answering. The work runs in the engine worker, which reaches the caller's
// hooks, signal and generator through the methods of `JobHooks`.

import { newError, toError, toFailure } from "../runtime/errors.ts";
import type { CustomGenerator, GenerationOptions, Prompt } from "../types/answers.ts";
import type { Job, JobHooks } from "../engine/protocol.ts";
import type { JobEvent } from "../generated/core.ts";

interface OpenJob {
  options: GenerationOptions;
  onEvent?(event: JobEvent): void;
  stopped: Promise<void>;
  generation?: { pieces: AsyncGenerator<string, undefined>; control: AbortController };
}

const open = new Map<number, OpenJob>();
let nextId = 0;

const isGenerator = (endpoint: GenerationOptions["endpoint"]): endpoint is CustomGenerator =>
  typeof (endpoint as Partial<CustomGenerator> | undefined)?.generate === "function";

async function* piecesOf(
  generator: CustomGenerator,
  prompt: Prompt,
  signal: AbortSignal,
): AsyncGenerator<string, undefined> {
  const reply = await generator.generate(prompt, { signal });
  const isStream = typeof reply === "object" && reply !== null && Symbol.asyncIterator in reply;
  for await (const piece of isStream ? reply : [reply]) {
    if (typeof piece !== "string") {
      throw newError("invalid-endpoint", "A generator must give strings.");
    }
    yield piece;
  }
}

export const jobHooks: JobHooks = {
  jobEvent: (id, event) => open.get(id)?.onEvent?.(event),

  async approvePrompt(id, prompt) {
    const options = open.get(id)?.options;
    if (!options || options.signal?.aborted) return false;
    return options.approve ? Boolean(await options.approve(prompt)) : true;
  },

  whenStopped: async (id) => open.get(id)?.stopped,

  startGeneration(id, prompt) {
    const job = open.get(id);
    if (!job || !isGenerator(job.options.endpoint)) return;
    const control = new AbortController();
    job.generation = { pieces: piecesOf(job.options.endpoint, prompt, control.signal), control };
  },

  async nextPiece(id) {
    try {
      return (await open.get(id)?.generation?.pieces.next())?.value;
    } catch (error) {
      const { code, message } = toFailure(error);
      throw code === "internal" ? newError("generator-failed", message) : toError(error);
    }
  },

  endGeneration(id) {
    const generation = open.get(id)?.generation;
    generation?.control.abort();
    // What a generator throws while it is being stopped is of no interest.
    generation?.pieces.return(undefined).catch(() => {});
  },
};

/** Runs `work` with the hooks in place. `stop` ends it early, as the options' signal does. */
export function startJob<T>(
  options: GenerationOptions,
  onEvent: OpenJob["onEvent"],
  work: (job: Job) => Promise<T>,
): { result: Promise<T>; stop(): void } {
  const { endpoint, signal } = options;
  const id = nextId++;
  let stop!: () => void;
  const stopped = new Promise<void>((resolve) => (stop = () => resolve()));

  async function run(): Promise<T> {
    open.set(id, { options, onEvent, stopped });
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    try {
      if (!isGenerator(endpoint)) return await work({ id, endpoint });
      const { contextLength, maxAnswerTokens } = endpoint;
      return await work({ id, generator: { contextLength, maxAnswerTokens } });
    } finally {
      stop();
      jobHooks.endGeneration(id);
      signal?.removeEventListener("abort", stop);
      open.delete(id);
    }
  }
  return { result: run(), stop };
}
