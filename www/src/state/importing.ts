// Makes a new library of an export.

import { Library } from "citelet";
import { failureOf } from "../format.ts";
import { toast } from "../ui/toasts.tsx";
import { database, newId } from "./database.ts";
import { libraries, saveLibrary, selectLibrary } from "./libraries.ts";
import { assets } from "./settings.ts";
import { askToKeep } from "./storage.ts";
import { restoreChats } from "./travelling-chats.ts";

const importLock = (id: string) => `citelet-app import ${id}`;

async function dropImport(id: string): Promise<void> {
  await Library.delete(id);
  await (await database()).delete("libraries", id);
}

/** What they had copied would otherwise stay in the browser, where nobody could see or delete it. */
export async function dropInterruptedImports(): Promise<void> {
  const db = await database();
  for (const { id, name } of (await db.getAll("libraries")).filter(({ importing }) => importing)) {
    await navigator.locks.request(importLock(id), { ifAvailable: true }, async (lock) => {
      if (!lock || !(await db.get("libraries", id))?.importing) return;
      await dropImport(id);
      toast(`The import of “${name}” was interrupted. Import it again.`, true);
    });
  }
}

/** Browsers number a second download, as in `Work.citelet (1).zip`. */
const nameOfFile = (path: string) =>
  path.replace(/.*\//, "").replace(/(\.citelet ?(\(\d+\)|-\d+| \d+)?)?\.zip$/i, "");

/** A file's name lacks some of the characters of the stored one. If it differs more, the user chose it. */
function nameOf(path: string, stored = ""): string {
  const letters = (name: string) => name.normalize().replace(/[^\p{L}\p{N}]/gu, "");
  const given = nameOfFile(path);
  return stored.trim() && letters(stored) === letters(given)
    ? stored.slice(0, 200)
    : given || "Imported";
}

function distinct(name: string): string {
  const taken = new Set(libraries.peek().map((library) => library.name));
  let free = name;
  for (let n = 2; taken.has(free); n++) free = `${name.replace(/ \(\d{1,2}\)$/, "")} (${n})`;
  return free;
}

export async function importLibrary(zip: Blob, path: string): Promise<void> {
  void askToKeep();
  const details = await Library.describeExport(zip, { assets });
  const name = nameOf(path, details.name);
  const record = { id: newId(), name, createdAt: Date.now(), options: {} };
  await navigator.locks.request(importLock(record.id), async () => {
    await saveLibrary({ ...record, importing: true });
    let keywordOnly;
    try {
      const library = await Library.import(record.id, zip, { assets, keywordOnly: true });
      // An export with no details that never had a model was made without one on purpose.
      keywordOnly = details.keywordOnly ?? library.status.model === undefined;
      await library.close();
    } catch (error) {
      await dropImport(record.id).catch(() => {});
      throw error;
    }
    await saveLibrary({ ...record, name: distinct(name), options: { keywordOnly } });
    await Library.exportedChats(record.id, zip, { assets })
      .then((chats) => restoreChats(record.id, chats))
      .catch((error) =>
        toast(`Its chats could not be imported. ${failureOf(error).message}`, true),
      );
    const opened = await selectLibrary(record.id);
    if (opened?.status.value.instructions)
      toast(
        "This library has instructions for your model. Read them under Instructions, in its menu.",
        true,
      );
  });
}
