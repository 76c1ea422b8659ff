// The list of libraries, and which of them are open.

import { batch, computed, effect, signal } from "@preact/signals";
import { Library, type Failure, type RepairResult } from "citelet";
import { failureOf } from "../format.ts";
import { announce, report } from "../ui/toasts.tsx";
import { chatId, chats, deleteChats, openChat } from "./chats.ts";
import {
  database,
  newId,
  onChangeElsewhere,
  tellOtherTabs,
  type LibraryRecord,
} from "./database.ts";
import { deleteReviews, reviewsOf } from "./reviews.ts";
import { forgetLibrary, Session } from "./session.ts";
import { assets } from "./settings.ts";
import { recall, recallOwn, remember } from "./tabs.ts";
import { compared, panel, view } from "./view.ts";

export const libraries = signal<LibraryRecord[]>([]);
const currentId = signal<string | undefined>(undefined);
export const sessions = signal<Session[]>([]);
export const openError = signal<Failure | undefined>(undefined);

export const currentLibrary = computed(() => libraries.value.find((l) => l.id === currentId.value));
export const session = computed(() => sessions.value.find((s) => s.id === currentId.value));

/** Where the current library's text is sent to be embedded, if anywhere. */
export const embeddingUrl = computed(() => {
  const { embeddingEndpoint, keywordOnly } = currentLibrary.value?.options ?? {};
  return embeddingEndpoint && !keywordOnly ? new URL(embeddingEndpoint.url) : undefined;
});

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
    if (id !== currentId.value) [panel.value, compared.value] = [undefined, ["", ""]];
    // A tool has nothing to show in a library that is still empty.
    if (id !== currentId.value && view.value !== "search") view.value = "chat";
    currentId.value = id;
    openError.value = undefined;
  });
  remember("library", id);
  // A library with work in hand stays open, so that the work goes on.
  for (const other of sessions.peek()) {
    const isIdle = !other.busy.peek() && !other.intake.progress.peek();
    if (other.id !== id && isIdle) closeSession(other.id).catch(report);
  }
  try {
    const own = chats.peek().filter((chat) => chat.library === id);
    await openChat((own.find((chat) => chat.id === recallOwn("chat")) ?? own[0])?.id);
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
  const gone = [...opening.keys()].filter((id) => !ids.includes(id));
  if (gone.length > 0) {
    panel.value = undefined;
    // In place of the last answer, which was read out from there.
    announce("The library was deleted.");
  }
  await Promise.all(gone.map(closeSession));
  gone.forEach(forgetLibrary);
  for (const { also } of sessions.peek())
    if (also.peek().some((id) => !ids.includes(id)))
      also.value = also.peek().filter((id) => ids.includes(id));
  // Consent that was withdrawn in another tab holds in this one too.
  for (const open of sessions.peek()) {
    const record = libraries.peek().find(({ id }) => id === open.id);
    const [was, is] = [open.options.embeddingEndpoint, record?.options.embeddingEndpoint];
    if (record && JSON.stringify(was) !== JSON.stringify(is)) await open.reopen(record);
  }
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
  await settle(recallOwn("library") ?? published?.id ?? recall("library"));
  effect(() => remember("chat", chatId.value));
}

/** Reads config.json again, since a new publication may have other settings. */
export async function rereadPublished(): Promise<LibraryRecord | undefined> {
  const latest = await readConfig();
  if (latest?.id === published?.id) published = latest;
  await readLibraries();
  return published;
}

/** Leaves the rest of the record as it is stored, since another tab may have changed that. */
export async function changeLibrary(id: string, change: Partial<LibraryRecord>): Promise<void> {
  const { store, done } = (await database()).transaction("libraries", "readwrite");
  const record = await store.get(id);
  if (record) await store.put({ ...record, ...change });
  await done;
  await readLibraries();
  tellOtherTabs("libraries");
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
    await deleteReviews(await reviewsOf(id));
    const db = await database();
    for (const key of await db.getAllKeysFromIndex("folders", "library", id)) {
      await db.delete("folders", key);
    }
    forgetLibrary(id);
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
  if (open.rereading.progress.peek())
    throw new Error("Wait until the documents are read, or cancel that.");
  const changed = { ...record, options: { ...record.options, ...change } };
  await open.reopen(changed);
  await changeLibrary(open.id, { options: changed.options });
}
