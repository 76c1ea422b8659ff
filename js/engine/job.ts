// Inside the engine's worker: gives the wasm module what it needs to answer.

import { platform } from "#platform";
import type { JobEvent, Prompt } from "../generated/core.ts";
import { isOffline } from "../runtime/network.ts";
import type { Remote } from "../runtime/rpc.ts";
import { diagnose } from "./diagnose.ts";
import type { Job, JobHooks } from "./protocol.ts";

export const transport = {
  origin: typeof location === "undefined" ? undefined : origin,
  fetch: platform.fetch,
  diagnose,
  isOffline,
};

export function bindJob({ id, endpoint, generator }: Job, host: Remote<JobHooks>) {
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
