// Inside the engine's worker: gives the wasm module what it needs to answer.

import type { OpenLibraries } from "./libraries.ts";
import { listModels, testConnection, type Searcher } from "../generated/engine.js";
import type { Remote } from "../runtime/rpc.ts";
import type { Prompt } from "../types/answers.ts";
import { diagnose } from "./diagnose.ts";
import type { Answering, Job, JobHooks } from "./protocol.ts";
import type { JobEvent } from "../generated/core.ts";

const transport = { origin: typeof location === "undefined" ? undefined : origin, diagnose };

function bindJob({ id, endpoint, generator }: Job, host: Remote<JobHooks>) {
  let stopped: Promise<void> | undefined;
  return {
    endpoint,
    generator,
    transport,
    emit: (event: JobEvent) => void host.jobEvent(id, event),
    approve: (prompt: Prompt) => host.approvePrompt(id, prompt),
    whenStopped: () => (stopped ??= host.whenStopped(id)),
    startGeneration: (prompt: Prompt) => void host.startGeneration(id, prompt),
    nextPiece: () => host.nextPiece(id),
    endGeneration: () => void host.endGeneration(id),
  };
}

/** `context` is a function, since the worker has neither part when it starts. */
export function answering(
  context: () => { libraries: OpenLibraries; host: Remote<JobHooks> },
): Answering {
  const bound = (job: Job) => bindJob(job, context().host);
  const withOwn = <T>(work: (searcher: Searcher) => Promise<T>) =>
    context().libraries.withSearcher({ also: [] }, undefined, work);
  return {
    ask: (question, options, reach, job) =>
      context().libraries.withSearcher(reach, undefined, (searcher) =>
        searcher.ask(question, options, bound(job)),
      ),
    estimateNotes: (filter, job) => withOwn((own) => own.estimateNotes(filter, bound(job))),
    writeNotes: (filter, job) => withOwn((own) => own.writeNotes(filter, bound(job))),
    listModels: (endpoint) => listModels(endpoint, transport),
    testConnection: (endpoint) => testConnection(endpoint, transport),
  };
}
