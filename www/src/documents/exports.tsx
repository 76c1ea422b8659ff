// Exporting a library, and importing one.

import { useState } from "preact/hooks";
import { count } from "../format.ts";
import { chats } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { importLibrary } from "../state/importing.ts";
import { session } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { isSaved } from "../state/intake.ts";
import { savedChat } from "../state/travelling-chats.ts";
import { when } from "../state/when.ts";
import { Check } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";
import { saveFile } from "../ui/transfer.ts";

const FILES_NAMED = 5;

async function save(open: Session, name: string, own: Chat[]): Promise<void> {
  const { intake } = open;
  toast(`Exporting “${name}”${intake.running.value ? " once its files are read" : ""}…`);
  await open.hold(async () => {
    await when(() => !intake.running.value);
    const unread = intake.jobs.value.filter((job) => !isSaved(job)).map(({ source }) => source);
    const missing = [...unread, ...(await intake.elsewhere())];
    const saved = own.length > 0 ? await Promise.all(own.map(savedChat)) : undefined;
    saveFile(`${name}.citelet.zip`, await open.library.export({ name, chats: saved }));
    if (missing.length === 0) return;
    const named =
      missing.slice(0, FILES_NAMED).join(", ") + (missing.length > FILES_NAMED ? "…" : ".");
    toast(
      `The export lacks ${count(missing.length, "file that is", "files that are")} not read yet: ${named}`,
      true,
    );
  });
}

function ExportDialog({ open, name, own }: { open: Session; name: string; own: Chat[] }) {
  const [withChats, setWithChats] = useState(false);
  const run = () => void save(open, name, withChats ? own : []);
  return (
    <Dialog title={`Export “${name}”`} action={{ label: "Export", run }}>
      <p>The file has the documents, their index, your notes and the library's instructions.</p>
      <Check
        label={`Include ${count(own.length, "chat")}`}
        hint="With the passages that they cite, even from documents that are removed or in other libraries."
        value={withChats}
        onChange={setWithChats}
      />
    </Dialog>
  );
}

export function exportLibrary(open: Session, name: string): Promise<void> {
  const own = chats.value.filter(({ library }) => library === open.id);
  if (own.length === 0) return save(open, name, []);
  return showDialog(() => <ExportDialog open={open} name={name} own={own} />);
}

export async function importZip(zip: Blob, path: string): Promise<void> {
  toast(`Importing “${path}”…`);
  const work = () => importLibrary(zip, path);
  await (session.value?.hold(work) ?? work());
}
