// The store in a folder. It touches no file but those with names of its own.

import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readSync } from "node:fs";
import { mkdir, open, readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { newError } from "../runtime/errors.ts";
import { mapFew } from "../runtime/few.ts";
import { renameWhenFree } from "../runtime/platform/rename.ts";
import { withStorageErrors } from "./file-errors.ts";
import { acquire, folderLock, holdsLock } from "./folder-lock.ts";
import { blobId, blobPath, BLOBS, MANIFEST, VACANT } from "./layout.ts";
import type { Store } from "./types.ts";
import type { Bytes } from "../runtime/rpc.ts";

const PARTIAL = ".part";
/** A judgement: enough for the waits on the disk to overlap, and far below any limit on open files. */
const WRITES_AT_ONCE = 16;

// Synchronous, since this is a worker and most blobs take microseconds.
function readIfThere(path: string, read: (path: string) => Uint8Array = readFileSync) {
  try {
    return read(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? ""))
      return undefined;
    throw error;
  }
}

function readRange(path: string, start: number, end: number): Uint8Array {
  const [file, bytes] = [openSync(path, "r"), Buffer.allocUnsafe(end - start)];
  try {
    return bytes.subarray(0, readSync(file, bytes, { position: start }));
  } finally {
    closeSync(file);
  }
}

async function writeWhole(path: string, bytes: Bytes, beforeRename?: () => void): Promise<void> {
  try {
    const file = await open(path + PARTIAL, "w");
    try {
      await file.writeFile(bytes);
      await file.datasync();
    } finally {
      await file.close();
    }
    await renameWhenFree(path + PARTIAL, path, beforeRename);
  } catch (error) {
    await rm(path + PARTIAL, { force: true }).catch(() => {});
    throw error;
  }
}

/** Makes renames durable. Windows can neither do that nor needs it. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

const forEachFew = async <T>(items: T[], work: (item: T) => Promise<void>) =>
  void (await mapFew(items, WRITES_AT_ONCE, work));

export function folderStore(folder: string, owner: string): Store {
  const lock = folderLock(folder, owner);
  const blobs = join(folder, BLOBS);
  // Whoever has taken the lock over may have swept up our blobs, or written some of the same name.
  function expectLock(): void {
    if (holdsLock(folder, owner)) return;
    const message = `Another writer took over ${folder} while this one was suspended. Try again.`;
    throw newError("write-conflict", message);
  }
  return {
    readManifest: () => withStorageErrors(folder, () => readIfThere(join(folder, MANIFEST))),
    readBlob: (id) => withStorageErrors(folder, () => readIfThere(join(folder, blobPath(id)))),
    readRanges: (ranges) =>
      withStorageErrors(folder, () =>
        ranges.map(([id, start, end]) =>
          readIfThere(join(folder, blobPath(id)), (path) => readRange(path, start, end)),
        ),
      ),
    lock: () => withStorageErrors(folder, lock),

    writeBlobs: (entries) =>
      withStorageErrors(folder, async () => {
        await mkdir(blobs, { recursive: true });
        await forEachFew(entries, ([id, bytes]) => writeWhole(join(folder, blobPath(id)), bytes));
        await syncFolder(blobs);
        expectLock();
      }),

    writeManifest: (manifest) =>
      withStorageErrors(folder, async () => {
        expectLock();
        // A suspended writer may still have this open.
        await rm(join(folder, MANIFEST + PARTIAL), { force: true });
        await writeWhole(join(folder, MANIFEST), manifest, expectLock);
        await syncFolder(folder);
      }),

    listBlobs: () =>
      withStorageErrors(folder, async () => {
        const names = existsSync(blobs) ? await readdir(blobs) : [];
        // With the lock held, these are what a killed writer left.
        const partial = names
          .filter((name) => name.endsWith(PARTIAL) && blobId(name.slice(0, -PARTIAL.length)))
          .map((name) => join(blobs, name));
        if (existsSync(join(folder, MANIFEST + PARTIAL)))
          partial.push(join(folder, MANIFEST + PARTIAL));
        if (holdsLock(folder, owner))
          await forEachFew(partial, (path) => rm(path, { force: true }));
        return names.flatMap((name) => blobId(name) ?? []);
      }),

    deleteBlobs: (ids) =>
      withStorageErrors(folder, () =>
        forEachFew(ids, (id) => {
          expectLock();
          return rm(join(folder, blobPath(id)), { force: true });
        }),
      ),
  };
}

/** Runs `work` once no other process runs any on this folder. Single commits are not held up. */
export async function inTurn<T>(
  folder: string,
  onWait: () => void,
  work: () => Promise<T>,
): Promise<T> {
  const release = await withStorageErrors(folder, () =>
    acquire(folder, randomUUID(), "run", onWait),
  );
  return work().finally(release);
}

export async function deleteFolder(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  const store = folderStore(folder, randomUUID());
  const release = await store.lock();
  try {
    // Cut short, this leaves no library, rather than one that seems to need repair. On a full disk
    // the mark cannot be written, and the library must go all the more.
    const removeManifest = () =>
      withStorageErrors(folder, () => rm(join(folder, MANIFEST), { force: true }));
    await store.writeManifest(new TextEncoder().encode(VACANT)).catch(removeManifest);
    await store.deleteBlobs(await store.listBlobs());
    await removeManifest();
  } finally {
    release();
  }
  // Each stays if it holds a file that is not ours.
  for (const path of [join(folder, BLOBS), folder]) await rmdir(path).catch(() => {});
}
