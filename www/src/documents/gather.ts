// Finds the files in what the user dropped, picked or linked.

import type { Incoming } from "../state/intake.ts";

export type Found = Incoming & { data: File };

const TASK_MILLISECONDS = 15;
/** The browser hands over all the files that are asked for together in one task. */
const FILES_AT_ONCE = 20;
/** Asking whether an item is a folder waits for the disk. Among more, one with a file's type is a file. */
const ITEMS_ASKED = 100;

/** What systems and tools leave in folders. A file chosen by itself is always taken. */
const isLitter = (name: string) =>
  /^(\.|~\$)|^(node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$/i.test(name);

function foundAt(path: string, data: File): Found {
  const date = data.lastModified > 0 ? new Date(data.lastModified).toISOString() : undefined;
  // As the library spells it: macOS writes accents apart from their letters.
  return { path: path.normalize("NFC"), data, date: date?.slice(0, 10) };
}

/** Reading a file's time waits for the disk, so the page gets turns in between. */
export async function fromPicker(files: File[]): Promise<Found[]> {
  const found: Found[] = [];
  let since = performance.now();
  for (const data of files) {
    const path = data.webkitRelativePath || data.name;
    if (!path.split("/").slice(1).some(isLitter)) found.push(foundAt(path, data));
    if (performance.now() - since < TASK_MILLISECONDS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  }
  return found;
}

async function fromFile(entry: FileSystemEntry): Promise<Found> {
  const data = await new Promise<File>((...then) => (entry as FileSystemFileEntry).file(...then));
  return foundAt(entry.fullPath.replace(/^\//, ""), data);
}

async function fromFolder(folder: FileSystemEntry, found: Found[]): Promise<void> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  // Each call gives some of the entries, and the last gives none.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...then) => reader.readEntries(...then));
    if (entries.length === 0) return;
    const wanted = entries.filter(({ name }) => !isLitter(name));
    const files = wanted.filter(({ isFile }) => isFile);
    while (files.length > 0)
      found.push(...(await Promise.all(files.splice(0, FILES_AT_ONCE).map(fromFile))));
    for (const inner of wanted) if (inner.isDirectory) await fromFolder(inner, found);
  }
}

/** Must be called within the drop event, after which the browser empties `transfer`. */
export async function fromDrop(transfer: DataTransfer): Promise<Found[]> {
  const [folders, files] = [[] as FileSystemEntry[], [] as (File | null)[]];
  for (const item of transfer.items) {
    const mayBeFolder = transfer.items.length <= ITEMS_ASKED || item.type === "";
    const entry = mayBeFolder ? item.webkitGetAsEntry() : null;
    if (entry?.isDirectory) folders.push(entry);
    else files.push(item.getAsFile());
  }
  const found = await fromPicker(files.filter((file) => file !== null));
  for (const folder of folders) await fromFolder(folder, found);
  return found;
}

export async function fromHandle(folder: FileSystemDirectoryHandle, at: string): Promise<Found[]> {
  const found: Found[][] = [];
  for await (const handle of folder.values()) {
    if (isLitter(handle.name)) continue;
    const path = `${at}/${handle.name}`;
    found.push(
      handle.kind === "file"
        ? [foundAt(path, await (handle as FileSystemFileHandle).getFile())]
        : await fromHandle(handle as FileSystemDirectoryHandle, path),
    );
  }
  return found.flat();
}
