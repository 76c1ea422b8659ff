import type { Failure } from "citelet";
import { useEffect, useState } from "preact/hooks";
import { failureOf } from "../format.ts";

interface Outcome<T> {
  value?: T;
  error?: Failure;
  loading: boolean;
}

/** Runs `load` whenever `inputs` change. The last value stays until the next one arrives. */
export function useAsync<T>(
  load: (signal: AbortSignal, showMeanwhile: (value: T) => void) => Promise<T>,
  inputs: unknown[],
) {
  const [outcome, setOutcome] = useState<Outcome<T>>({ loading: true });
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: Outcome<T>) => controller.signal.aborted || setOutcome(next);
    setOutcome(({ value }) => ({ value, loading: true }));
    const showMeanwhile = (value: T) =>
      controller.signal.aborted ||
      setOutcome((now) => (now.loading ? { value, loading: true } : now));
    load(controller.signal, showMeanwhile).then(
      (value) => settle({ value, loading: false }),
      (error) => settle({ error: failureOf(error), loading: false }),
    );
    return () => controller.abort();
  }, inputs);
  return outcome;
}
