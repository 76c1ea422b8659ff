// The store in a folder. It touches no file but those with names of its own.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { CiteletError, toFailure } from "../errors.ts";
import { folderLock } from "./folder-lock.ts";
import { blobId, blobPath, BLOBS, MANIFEST } from "./layout.ts";
import type { Bytes, Store } from "./types.ts";

const PARTIAL = ".part";
const WRITES_AT_ONCE = 16;

async function explained<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "")) {
      const message = `There is no room left for ${folder}. What was saved before is intact.`;
      throw new CiteletError("storage-full", message);
    }
    throw new CiteletError(
      "storage-failed",
      `Could not use ${folder}: ${toFailure(error).message}`,
    );
  }
}

// Synchronous, since this is a worker and most blobs take microseconds.
function readIfThere(path: string): Uint8Array | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? ""))
      return undefined;
    throw error;
  }
}

async function writeWhole(path: string, bytes: Bytes): Promise<void> {
  const file = await open(path + PARTIAL, "w");
  try {
    await file.writeFile(bytes);
    await file.datasync();
  } finally {
    await file.close();
  }
  await rename(path + PARTIAL, path);
}

/** Makes renames durable. Windows can neither do that nor needs it. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Waits for all even after a failure, so that nothing is written once the lock is released. */
async function forEachFew<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const waiting = items.values();
  const lanes = Array.from({ length: WRITES_AT_ONCE }, async () => {
    for (const item of waiting) await work(item);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}

export function folderStore(folder: string, owner: string): Store {
  const lock = folderLock(folder, owner);
  const blobs = join(folder, BLOBS);
  return {
    readManifest: () => explained(folder, () => readIfThere(join(folder, MANIFEST))),
    readBlob: (id) => explained(folder, () => readIfThere(join(folder, blobPath(id)))),
    lock: () => explained(folder, lock),

    writeBlobs: (entries) =>
      explained(folder, async () => {
        await mkdir(blobs, { recursive: true });
        await forEachFew(entries, ([id, bytes]) => writeWhole(join(folder, blobPath(id)), bytes));
        if (entries.length > 0) await syncFolder(blobs);
      }),

    writeManifest: (manifest) =>
      explained(folder, async () => {
        await writeWhole(join(folder, MANIFEST), manifest);
        await syncFolder(folder);
      }),

    listBlobs: () =>
      explained(folder, async () => {
        const names = existsSync(blobs) ? await readdir(blobs) : [];
        // The caller holds the lock, so these are what a killed writer left.
        const partial = names.filter(
          (name) => name.endsWith(PARTIAL) && blobId(name.slice(0, -PARTIAL.length)),
        );
        await forEachFew(partial, (name) => rm(join(blobs, name), { force: true }));
        return names.flatMap((name) => blobId(name) ?? []);
      }),

    deleteBlobs: (ids) =>
      explained(folder, () =>
        forEachFew(ids, (id) => rm(join(folder, blobPath(id)), { force: true })),
      ),
  };
}

export async function deleteFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  const store = folderStore(folder, randomUUID());
  const release = await store.lock();
  try {
    await explained(folder, () => rm(join(folder, MANIFEST), { force: true }));
    await store.deleteBlobs(await store.listBlobs());
  } finally {
    release();
  }
  // Each stays if it holds a file that is not ours.
  for (const path of [join(folder, BLOBS), folder]) await rmdir(path).catch(() => {});
}
