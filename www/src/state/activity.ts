// Keeps the device awake, and the page open, while there is long work.

import { computed, effect, signal } from "@preact/signals";
import { sessions } from "./libraries.ts";

export function watchActivity(): void {
  const visible = signal(!document.hidden);
  document.addEventListener("visibilitychange", () => (visible.value = !document.hidden));
  // The browser drops the lock when the page is hidden.
  const wanted = computed(() => visible.value && sessions.value.some(({ busy }) => busy.value));
  effect(() => {
    if (!wanted.value) return undefined;
    const lock = navigator.wakeLock?.request("screen").catch(() => undefined);
    return () => void lock?.then((held) => held?.release());
  });

  // Embedding resumes by itself, but files that are not yet read would have to be picked again.
  addEventListener("beforeunload", (event) => {
    if (sessions.value.some(({ intake }) => intake.progress.value)) event.preventDefault();
  });
}
