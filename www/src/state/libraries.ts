// The list of libraries, and which of them are open.

import { batch, computed, effect, signal } from "@preact/signals";
import { Library, type Failure, type RepairResult } from "citelet";
import { failureOf } from "../format.ts";
import { report, toast } from "../ui/toasts.tsx";
import { deleteChats, chats, openChat } from "./chats.ts";
import {
  database,
  newId,
  onChangeElsewhere,
  tellOtherTabs,
  type LibraryRecord,
} from "./database.ts";
import { Session } from "./session.ts";
import { assets } from "./settings.ts";
import { askToKeep } from "./storage.ts";
import { panel } from "./view.ts";

const LAST_USED = `citelet-app library ${location.pathname.replace(/[^/]*$/, "")}`;

export const libraries = signal<LibraryRecord[]>([]);
const currentId = signal<string | undefined>(undefined);
export const sessions = signal<Session[]>([]);
export const openError = signal<Failure | undefined>(undefined);

export const currentLibrary = computed(() => libraries.value.find((l) => l.id === currentId.value));
export const session = computed(() => sessions.value.find((s) => s.id === currentId.value));

const opening = new Map<string, Promise<Session>>();
/** The library that config.json names. It belongs to this copy of the app, so it is not stored. */
let published: LibraryRecord | undefined;

export function sessionOf(id: string): Promise<Session> {
  const known = opening.get(id);
  if (known) return known;
  const record = libraries.peek().find((library) => library.id === id);
  if (!record) return Promise.reject(new Error("That library has been deleted."));
  const opened = Session.open(record);
  opening.set(id, opened);
  opened.then(
    (added) => (sessions.value = [...sessions.peek(), added]),
    () => opening.delete(id),
  );
  return opened;
}

/** The further libraries that a question draws on. */
export async function openAll(ids: string[]): Promise<Library[]> {
  const existing = ids.filter((id) => libraries.peek().some((library) => library.id === id));
  return (await Promise.all(existing.map(sessionOf))).map(({ library }) => library);
}

async function closeSession(id: string): Promise<void> {
  const opened = opening.get(id);
  opening.delete(id);
  const closing = await opened?.catch(() => undefined);
  sessions.value = sessions.peek().filter((other) => other !== closing);
  await closing?.close();
}

export async function selectLibrary(id: string): Promise<Session | undefined> {
  batch(() => {
    if (id !== currentId.value) panel.value = undefined;
    currentId.value = id;
    openError.value = undefined;
  });
  localStorage.setItem(LAST_USED, id);
  // A library with work in hand stays open, so that the work goes on.
  for (const other of sessions.peek()) {
    const isIdle = !other.busy.peek() && !other.intake.progress.peek();
    if (other.id !== id && isIdle) closeSession(other.id).catch(report);
  }
  try {
    await openChat(chats.peek().find((chat) => chat.library === id)?.id);
    return await sessionOf(id);
  } catch (error) {
    if (currentId.peek() === id) openError.value = failureOf(error);
    return undefined;
  }
}

async function readLibraries(): Promise<void> {
  // One transaction, so that two tabs that start together make one first library.
  const { store, done } = (await database()).transaction("libraries", "readwrite");
  const own = (await store.getAll())
    .filter(({ importing }) => !importing)
    .sort((a, b) => a.createdAt - b.createdAt);
  if (own.length === 0 && !published) {
    const first = { id: newId(), name: "My documents", createdAt: Date.now(), options: {} };
    await store.put(first);
    own.push(first);
  }
  await done;
  libraries.value = published ? [published, ...own] : own;
}

/** Reads the list again, and leaves a library that is gone. */
async function settle(wanted = currentId.peek()): Promise<void> {
  await readLibraries();
  const ids = libraries.peek().map(({ id }) => id);
  await Promise.all([...opening.keys()].filter((id) => !ids.includes(id)).map(closeSession));
  const next = wanted && ids.includes(wanted) ? wanted : ids[0];
  if (next && next !== session.peek()?.id) await selectLibrary(next);
}

async function readConfig(): Promise<LibraryRecord | undefined> {
  const config: Record<string, unknown> | null = await fetch("config.json")
    .then((response) => response.json())
    .catch(() => null);
  if (typeof config?.library !== "string") return undefined;
  return {
    id: new URL(config.library, document.baseURI).href,
    name: typeof config.name === "string" ? config.name : "Knowledge base",
    createdAt: 0,
    published: true,
    lacksOriginals: config.originals === false,
    options: { keywordOnly: config.keywordOnly === true },
  };
}

export async function loadLibraries(): Promise<void> {
  published = await readConfig();
  onChangeElsewhere("libraries", () => settle().catch(report));
  effect(() => {
    document.title = currentLibrary.value ? `${currentLibrary.value.name} · Citelet` : "Citelet";
  });
  await settle(published?.id ?? localStorage.getItem(LAST_USED) ?? undefined);
  await dropInterruptedImports().catch(report);
}

export async function saveLibrary(record: LibraryRecord): Promise<void> {
  await (await database()).put("libraries", record);
  await readLibraries();
  tellOtherTabs("libraries");
}

export async function createLibrary(name: string, id = newId()): Promise<Session | undefined> {
  await saveLibrary({ id, name, createdAt: Date.now(), options: {} });
  return selectLibrary(id);
}

const importLock = (id: string) => `citelet-app import ${id}`;

async function dropImport(id: string): Promise<void> {
  await Library.delete(id);
  await (await database()).delete("libraries", id);
}

/** What they had copied would otherwise stay in the browser, where nobody could see or delete it. */
async function dropInterruptedImports(): Promise<void> {
  const db = await database();
  for (const { id, name } of (await db.getAll("libraries")).filter(({ importing }) => importing)) {
    await navigator.locks.request(importLock(id), { ifAvailable: true }, async (lock) => {
      if (!lock || !(await db.get("libraries", id))?.importing) return;
      await dropImport(id);
      toast(`The import of “${name}” was interrupted. Import it again.`, true);
    });
  }
}

export async function importLibrary(zip: File): Promise<void> {
  const id = newId();
  const name = zip.name.replace(/(\.citelet)?\.zip$/i, "") || "Imported";
  void askToKeep();
  await navigator.locks.request(importLock(id), async () => {
    await saveLibrary({ id, name, createdAt: Date.now(), options: {}, importing: true });
    try {
      await (await Library.import(id, zip, { assets, keywordOnly: true })).close();
    } catch (error) {
      await dropImport(id).catch(() => {});
      throw error;
    }
    await createLibrary(name, id);
  });
}

export async function repairLibrary(id: string): Promise<RepairResult> {
  const result = await Library.repair(id, { assets });
  const open = sessions.peek().find((other) => other.id === id);
  if (open && result.damaged.length === 0) return result;
  // Opened anew, so that no view goes on showing the error; but not under files that are being read.
  if (open?.intake.progress.peek()) open.library.resume();
  else await closeSession(id);
  if (currentId.peek() === id) await selectLibrary(id);
  return result;
}

export async function deleteLibrary(id: string, alsoChats: string[]): Promise<void> {
  await closeSession(id);
  try {
    await Library.delete(id);
    const own = chats.peek().filter((chat) => chat.library === id);
    await deleteChats([...own.map((chat) => chat.id), ...alsoChats]);
    const db = await database();
    for (const key of await db.getAllKeysFromIndex("folders", "library", id)) {
      await db.delete("folders", key);
    }
    await db.delete("problems", id);
    await db.delete("libraries", id);
    tellOtherTabs("libraries");
  } finally {
    await settle();
  }
}

export async function changeModelOptions(open: Session, change: LibraryRecord["options"]) {
  const record = libraries.peek().find(({ id }) => id === open.id);
  if (!record) return;
  if (open.intake.running.peek()) throw new Error("Wait until the files are read, or pause that.");
  const changed = { ...record, options: { ...record.options, ...change } };
  await open.reopen(changed);
  await saveLibrary(changed);
}
