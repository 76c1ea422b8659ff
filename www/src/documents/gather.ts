// Finds the files in what the user dropped, picked or linked.

import type { Incoming } from "../state/intake.ts";

export type Found = Incoming & { data: File };

/** What systems and tools leave in folders. A file chosen by itself is always taken. */
const isLitter = (name: string) =>
  /^(\.|~\$)|^(node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$/i.test(name);

function foundAt(path: string, data: File): Found {
  const date = data.lastModified > 0 ? new Date(data.lastModified).toISOString() : undefined;
  // As the library spells it: macOS writes accents apart from their letters.
  return { path: path.normalize("NFC"), data, date: date?.slice(0, 10) };
}

export function fromPicker(files: File[]): Found[] {
  return files
    .map((data) => foundAt(data.webkitRelativePath || data.name, data))
    .filter(({ path }) => !path.split("/").slice(1).some(isLitter));
}

async function fromEntry(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((...then) => (entry as FileSystemFileEntry).file(...then));
    return [foundAt(entry.fullPath.replace(/^\//, ""), data)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[][] = [];
  // Each call gives some of the entries, and the last gives none.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...then) => reader.readEntries(...then));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.filter((e) => !isLitter(e.name)).map(fromEntry))));
  }
}

/** Must be called within the drop event, after which the browser empties `transfer`. */
export async function fromDrop(transfer: DataTransfer): Promise<Found[]> {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return fromEntry(entry);
    const file = item.getAsFile();
    return fromPicker(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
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
