import { effect } from "@preact/signals";

/** Resolves once the condition, which reads signals, holds. */
export async function when(condition: () => boolean): Promise<void> {
  let stop: (() => void) | undefined;
  await new Promise<void>((resolve) => (stop = effect(() => void (condition() && resolve()))));
  stop?.();
}
