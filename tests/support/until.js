import { setTimeout as sleep } from "node:timers/promises";

/**
 * Calls `check` until it gives something truthy, and returns that. Fails, saying `what` was waited
 * for, once `seconds` have passed, even if a call of `check` has not returned. The default is long,
 * so that a busy machine fails no test.
 */
export async function until(what, check, { seconds = 120, everyMilliseconds = 20 } = {}) {
  // Made here, so that its stack shows the caller.
  const failure = new Error(`Waited ${seconds} seconds in vain for ${what}.`);
  let timer;
  const deadline = new Promise(
    (_, reject) => (timer = setTimeout(reject, seconds * 1000, failure)),
  );
  try {
    for (;;) {
      const result = await Promise.race([deadline, check()]);
      if (result) return result;
      await Promise.race([deadline, sleep(everyMilliseconds)]);
    }
  } finally {
    clearTimeout(timer);
  }
}
