// Keeping a published library on the device. Its blobs are otherwise fetched as queries need them.

import { signal } from "@preact/signals";
import { Library } from "citelet";
import { assets } from "../state/settings.ts";
import type { Session } from "../state/session.ts";

const keyOf = (id: string) => `citelet-app saved ${id}`;
/** The service worker keeps nothing from outside this folder. */
export const canBeSaved = ({ id }: Session) =>
  id.startsWith(new URL("library/", document.baseURI).href);
export const savingLibrary = signal(false);

/** A library that is published afresh may start its generations again, so its files count too. */
function versionOf({ status, documents }: Session): string {
  const sum = documents.value.reduce(
    (all, { hash }) => all + Number.parseInt(hash.slice(0, 8), 16),
    0,
  );
  return `${status.value.generation} ${status.value.chunks} ${sum}`;
}

export const isSaved = (session: Session) =>
  localStorage.getItem(keyOf(session.id)) === versionOf(session);

export async function saveForOffline(session: Session): Promise<void> {
  savingLibrary.value = true;
  // Opened anew, since what the open one holds in memory would not pass the service worker.
  let library;
  try {
    library = await Library.open(new URL(session.id), { assets, keywordOnly: true });
    // An export reads every blob, and the service worker keeps those that it lacks.
    await library.export();
    localStorage.setItem(keyOf(session.id), versionOf(session));
    void navigator.storage.persist();
  } finally {
    savingLibrary.value = false;
    await library?.close();
  }
}

/** Once saved, a library is kept up to date. */
export async function refreshSaved(session: Session): Promise<void> {
  if (localStorage.getItem(keyOf(session.id)) && !isSaved(session)) await saveForOffline(session);
}
