// On Windows a rename fails for as long as a virus scanner or an indexer has the file open.

import fs from "node:fs";
import { rename } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const WAITS = [10, 30, 100, 300, 600, 1000];

/** The milliseconds until the next attempt. Throws the error if there is to be none. */
function waitAfter(error: unknown, attempt: number): number {
  const isHeld = ["EPERM", "EACCES", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "");
  if (isHeld && attempt < WAITS.length) return WAITS[attempt]!;
  throw error;
}

/** `check` runs before each attempt, and may throw. */
export async function renameWhenFree(from: string, to: string, check?: () => void): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    check?.();
    try {
      return await rename(from, to);
    } catch (error) {
      await sleep(waitAfter(error, attempt));
    }
  }
}

export function renameWhenFreeSync(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitAfter(error, attempt));
    }
  }
}
