// Folders that a library mirrors, through the File System Access API.

import { signal } from "@preact/signals";
import { FolderSync, RefreshCw, Unlink } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { count, joined } from "../format.ts";
import { chatsQuoting } from "../state/chats.ts";
import { database, type LinkedFolder } from "../state/database.ts";
import { dropRows } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { askToKeep } from "../state/storage.ts";
import { Button, IconButton, Spinner } from "../ui/controls.tsx";
import { confirmAction } from "../ui/dialog.tsx";
import { report, toast } from "../ui/toasts.tsx";
import { useAsync } from "../ui/use-async.ts";
import { fromHandle } from "./gather.ts";

declare global {
  interface Window {
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  }
  interface FileSystemHandle {
    queryPermission(): Promise<PermissionState>;
    requestPermission(): Promise<PermissionState>;
  }
}

export const canLinkFolders = () => window.showDirectoryPicker !== undefined;

/** Rises whenever the stored folders change. */
const revision = signal(0);
const syncing = signal<string[]>([]);
/** The browser forgets its permission, as a rule when it is closed, and asks again only on a click. */
const lapsed = signal<string[]>([]);

const keyOf = (folder: LinkedFolder) => `${folder.library}/${folder.name}`;
const stampOf = (file: File) => `${file.size} ${file.lastModified}`;
const foldersOf = async (library: string) =>
  (await database()).getAllFromIndex("folders", "library", library);

/** Reads what is new or changed and removes what is gone. Returns a summary, empty for no change. */
async function mirror(session: Session, folder: LinkedFolder): Promise<string> {
  // If the folder cannot be listed this throws, and nothing is taken for deleted.
  const files = await fromHandle(folder.handle, folder.name);
  // A drive that is not mounted looks like a folder whose files were all deleted.
  if (files.length === 0 && folder.stamps.size > 0)
    return "the folder is empty, so its documents are kept";
  const present = new Set(files.map(({ path }) => path));
  const changed = files.filter(({ path, data }) => folder.stamps.get(path) !== stampOf(data));
  const vanished = new Set([...folder.stamps.keys()].filter((path) => !present.has(path)));
  const known =
    vanished.size > 0 ? await session.library.paths({ filter: { folders: [folder.name] } }) : [];
  const gone = known.filter(
    (source) => vanished.has(source) || vanished.has(/^.*?\.zip(?=\/)/i.exec(source)?.[0] ?? ""),
  );

  if (gone.length > 0) await session.library.remove(gone).then(() => dropRows(session.id, gone));
  session.intake.cancel([...vanished]);
  const saved = await session.intake.add(changed);

  // A file that failed has its own row to retry from, and is left alone until it changes.
  const failed = session.intake.jobs.value.filter((job) => job.error).map((job) => job.source);
  const settled = new Set([...saved, ...failed]);
  for (const path of vanished) folder.stamps.delete(path);
  for (const { path, data } of changed)
    if (settled.has(path)) folder.stamps.set(path, stampOf(data));
  const db = await database();
  if (await db.getKey("folders", [folder.library, folder.name])) await db.put("folders", folder);

  const quoting = chatsQuoting(session.library.name, gone).length;
  return joined(
    saved.length && `${count(saved.length, "file")} read`,
    gone.length && `${gone.length} removed`,
    quoting && `still quoted in ${count(quoting, "saved chat")}`,
  );
}

async function sync(session: Session, folder: LinkedFolder, isAsked: boolean): Promise<void> {
  const key = keyOf(folder);
  if (syncing.value.includes(key)) return;
  syncing.value = [...syncing.value, key];
  try {
    const { handle } = folder;
    const permission = await (isAsked ? handle.requestPermission() : handle.queryPermission());
    lapsed.value = lapsed.value.filter((other) => other !== key);
    if (permission !== "granted") {
      lapsed.value = [...lapsed.value, key];
      if (isAsked) toast(`The browser did not allow reading “${folder.name}”.`, true);
      return;
    }
    const summary = await mirror(session, folder);
    if (summary || isAsked) toast(`${folder.name}: ${summary || "nothing has changed"}.`);
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "NotFoundError")) report(error);
    else if (isAsked) toast(`“${folder.name}” was moved or deleted. Its documents are kept.`, true);
  } finally {
    syncing.value = syncing.value.filter((other) => other !== key);
    revision.value++;
  }
}

export async function linkFolder(session: Session): Promise<void> {
  const handle = await window.showDirectoryPicker?.();
  if (!handle) return;
  const linked = (await foldersOf(session.id)).find(({ name }) => name === handle.name);
  if (linked && !(await linked.handle.isSameEntry(handle))) {
    return toast(`Another folder named “${handle.name}” is linked. Unlink it first.`, true);
  }
  const folder = linked ?? { library: session.id, name: handle.name, handle, stamps: new Map() };
  await (await database()).put("folders", folder);
  revision.value++;
  void askToKeep();
  await sync(session, folder, true);
}

function unlink({ library, name }: LinkedFolder) {
  return confirmAction(
    `Unlink “${name}”?`,
    "Its documents stay, but no longer follow the folder.",
    {
      label: "Unlink",
      async run() {
        await (await database()).delete("folders", [library, name]);
        revision.value++;
      },
    },
  );
}

export function LinkedFolders({ session }: { session: Session }) {
  const { value: folders = [] } = useAsync(() => foldersOf(session.id), [session, revision.value]);

  useEffect(() => {
    async function syncAll() {
      for (const folder of await foldersOf(session.id)) await sync(session, folder, false);
    }
    void syncAll();
    // Coming back to the page is when files are likely to have changed.
    addEventListener("focus", syncAll);
    return () => removeEventListener("focus", syncAll);
  }, [session]);

  return folders.map((folder) => (
    <div class="linked-folder" key={folder.name}>
      {syncing.value.includes(keyOf(folder)) ? <Spinner /> : <FolderSync />}
      <bdi class="grow clip">{folder.name}</bdi>
      {lapsed.value.includes(keyOf(folder)) ? (
        <Button
          small
          title="It is not followed until you allow reading it again."
          onClick={() => sync(session, folder, true)}
        >
          Allow access
        </Button>
      ) : (
        <IconButton
          icon={RefreshCw}
          label={`Sync ${folder.name}`}
          onClick={() => sync(session, folder, true)}
        />
      )}
      <IconButton icon={Unlink} label={`Unlink ${folder.name}`} onClick={() => unlink(folder)} />
    </div>
  ));
}
