// Node has no file locks. Each writer puts a ticket in the folder, and goes ahead only if it then
// sees no other. Unlike one shared lock file, a dead writer's ticket can be removed with no race.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** This and the next are judgements: a busy writer may miss many beats, and keep its lock. */
const HEARTBEAT_MILLISECONDS = 5000;
/** Covers what a process id cannot tell: another machine's ticket, or an id used again. */
const EXPIRY_MILLISECONDS = 120_000;
const TICKET = /^\.citelet-(lock|run)-([0-9a-f]*)-(\d+)-[0-9a-z-]+$/;
const machine = Buffer.from(hostname()).toString("hex").slice(-40);

/** `lock` guards one commit, and `run` a whole run of a command that makes many. */
type Kind = "lock" | "run";

const ticketOf = (owner: string, kind: Kind) =>
  `.citelet-${kind}-${machine}-${process.pid}-${owner}`;

/** False if the owner was silent for so long, as when suspended, that another took the lock. */
export const holdsLock = (folder: string, owner: string) =>
  existsSync(join(folder, ticketOf(owner, "lock")));

export function removeTicket(folder: string, owner: string, kind: Kind = "lock"): void {
  try {
    rmSync(join(folder, ticketOf(owner, kind)), { force: true });
  } catch {
    // Where it cannot be removed, it was never written, or it will expire.
  }
}

/** In a container there may be nobody to collect a killed process, which then keeps its id. */
function isZombie(pid: number): boolean {
  try {
    // While it has other threads, one of them may be finishing a write.
    return /^State:\s+Z[^]*^Threads:\s+1$/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function isHeld(folder: string, name: string, kind: Kind): boolean {
  const ticket = TICKET.exec(name);
  if (ticket?.[1] !== kind) return false;
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  const hasEnded = ticket[2] === machine && !isRunning(Number(ticket[3]));
  if (!hasEnded && Date.now() - touched < EXPIRY_MILLISECONDS) return true;
  rmSync(join(folder, name), { force: true });
  return false;
}

/** Resolves to the function that releases the lock. */
export async function acquire(
  folder: string,
  owner: string,
  kind: Kind,
  onWait?: () => void,
): Promise<() => void> {
  const own = ticketOf(owner, kind);
  mkdirSync(folder, { recursive: true });
  for (let tries = 0; ; tries++) {
    let isFree = false;
    try {
      writeFileSync(join(folder, own), "");
      isFree = !readdirSync(folder).some((name) => name !== own && isHeld(folder, name, kind));
    } finally {
      if (!isFree) removeTicket(folder, owner, kind);
    }
    if (isFree) break;
    if (tries === 1) onWait?.();
    await sleep(5 + Math.random() * 45);
  }
  const heartbeat = setInterval(() => {
    try {
      utimesSync(join(folder, own), new Date(), new Date());
    } catch {
      // The folder is gone, which the next write reports.
    }
  }, HEARTBEAT_MILLISECONDS);
  return () => {
    clearInterval(heartbeat);
    removeTicket(folder, owner, kind);
  };
}

/** A function that takes the lock. One owner's callers share a ticket, so they queue here first. */
export function folderLock(folder: string, owner: string): () => Promise<() => void> {
  let last: Promise<void> = Promise.resolve();
  return async () => {
    const before = last;
    let admitNext!: () => void;
    last = new Promise((resolve) => (admitNext = resolve));
    await before;
    const release = await acquire(folder, owner, "lock").catch((error: unknown) => {
      admitNext();
      throw error;
    });
    return () => {
      release();
      admitNext();
    };
  };
}
