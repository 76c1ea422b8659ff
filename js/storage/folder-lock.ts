// Node has no file locks. Each writer puts a ticket in the folder, and goes ahead only if it then
// sees no other. Unlike one shared lock file, a dead writer's ticket can be removed with no race.

import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT = 5000;
/** Covers what a process id cannot tell: another machine's ticket, or an id used again. */
const SILENCE_OF_THE_DEAD = 120_000;
const TICKET = /^\.citelet-lock-([0-9a-f]*)-(\d+)-/;
const machine = Buffer.from(hostname()).toString("hex").slice(-40);

const ticketOf = (owner: string) => `.citelet-lock-${machine}-${process.pid}-${owner}`;

export function removeTicket(folder: string, owner: string): void {
  try {
    rmSync(join(folder, ticketOf(owner)), { force: true });
  } catch {
    // Where it cannot be removed, it was never written, or it will expire.
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function isHeld(folder: string, name: string): boolean {
  const ticket = TICKET.exec(name);
  if (!ticket) return false;
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  const hasEnded = ticket[1] === machine && !isRunning(Number(ticket[2]));
  if (!hasEnded && Date.now() - touched < SILENCE_OF_THE_DEAD) return true;
  rmSync(join(folder, name), { force: true });
  return false;
}

async function acquire(folder: string, owner: string): Promise<() => void> {
  const own = ticketOf(owner);
  mkdirSync(folder, { recursive: true });
  for (;;) {
    writeFileSync(join(folder, own), "");
    if (!readdirSync(folder).some((name) => name !== own && isHeld(folder, name))) break;
    removeTicket(folder, owner);
    await sleep(5 + Math.random() * 45);
  }
  const heartbeat = setInterval(() => {
    try {
      utimesSync(join(folder, own), new Date(), new Date());
    } catch {
      // The folder is gone, which the admitNext write reports.
    }
  }, HEARTBEAT);
  return () => {
    clearInterval(heartbeat);
    removeTicket(folder, owner);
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
    const release = await acquire(folder, owner).catch((error: unknown) => {
      admitNext();
      throw error;
    });
    return () => {
      release();
      admitNext();
    };
  };
}
