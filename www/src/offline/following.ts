// Looks for a new publication behind the open one, and moves to it.

import { signal } from "@preact/signals";
import type { LibraryRecord } from "../state/database.ts";
import { currentLibrary, rereadPublished, selectLibrary, sessions } from "../state/libraries.ts";
import { when } from "../state/when.ts";
import { report, toast } from "../ui/toasts.tsx";
import { offlineState, scope } from "./offline.ts";
import { LATEST } from "./protocol.ts";
import { latestVersion, refreshSaved } from "./published.ts";

const CHECK_MILLISECONDS = 5 * 60_000;

/** The last version that the host was seen to have. */
export const hostVersion = signal<string | undefined>(undefined);
let adopted: string | undefined;

async function check(known: LibraryRecord): Promise<void> {
  // A host that is down, or wants a login, leaves the visitor with what there is.
  const version = await latestVersion(known);
  if (!version || version === adopted) return;
  hostVersion.value = version;
  if (navigator.serviceWorker?.controller) await fetch(`${scope}${LATEST}config.json`);
  const record = (await rereadPublished()) ?? known;
  const open = sessions.value.find(({ id }) => id === record.id);
  // An answer that is being written needs the old version.
  const quiet = () => when(() => !open?.busy.value);
  await quiet();
  if (offlineState.value === "ready") await refreshSaved(record, version);
  await quiet();
  if (await open?.reopenIfChanged(record)) toast("This knowledge base has been updated.");
  if (!open && currentLibrary.value?.id === record.id) await selectLibrary(record.id);
  adopted = version;
}

export function followPublication(record: LibraryRecord): void {
  let [last, isQueued] = [Promise.resolve(), false];
  // A check that is under way may have begun before the connection came back, so one more follows.
  function look() {
    if (document.hidden || isQueued) return;
    isQueued = true;
    last = last.then(() => ((isQueued = false), check(record))).catch(report);
  }
  look();
  setInterval(look, CHECK_MILLISECONDS);
  for (const type of ["focus", "online", "visibilitychange"]) addEventListener(type, look);
}
