import type { DocumentInfo } from "citelet";
import { useState } from "preact/hooks";
import { baseName, count } from "../format.ts";
import { chatsQuoting, deleteChats } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { libraries } from "../state/libraries.ts";
import { dropRows } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { updateDocuments } from "../state/updating.ts";
import { panel } from "../state/view.ts";
import { Check, Note, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";
import { saveFile } from "../ui/transfer.ts";
import { NameList } from "./adding.tsx";

export const TAGS_HINT = "Separate tags with commas.";
export const parseTags = (text: string) => [
  ...new Set(text.split(",").flatMap((tag) => tag.trim() || [])),
];

export const hasOriginal = (session: Session, { format }: DocumentInfo) =>
  format !== "record" && !libraries.value.find(({ id }) => id === session.id)?.lacksOriginals;

export async function downloadOriginal(session: Session, source: string): Promise<void> {
  const original = await session.library.original(source);
  if (original) saveFile(baseName(source), original);
  else toast("This library does not hold the original file.", true);
}

interface DeletionProps {
  title: string;
  label: string;
  text: string;
  names?: string[];
  /** The saved chats that hold text of what is deleted. */
  quoting: Chat[];
  /** How many notes hold some of its text. */
  notes?: number;
  run(chats: string[], withNotes: boolean): Promise<void>;
}

export function DeletionDialog({ title, label, text, names, quoting, notes, run }: DeletionProps) {
  const [withNotes, setWithNotes] = useState(false);
  const [withChats, setWithChats] = useState(false);
  const chats = withChats ? quoting.map(({ id }) => id) : [];
  return (
    <Dialog title={title} action={{ label, danger: true, run: () => run(chats, withNotes) }}>
      {names && <NameList names={names} />}
      <p>{text}</p>
      {quoting.length > 0 && (
        <Note tone="warning">
          <p>{count(quoting.length, "saved chat holds", "saved chats hold")} passages from it:</p>
          <NameList names={quoting.map((chat) => chat.title)} />
          <Check
            label={quoting.length === 1 ? "Delete that chat too" : "Delete those chats too"}
            value={withChats}
            onChange={setWithChats}
          />
        </Note>
      )}
      {!!notes && (
        <Note tone="warning">
          <p>{count(notes, "note holds", "notes hold")} passages from it.</p>
          <Check
            label={notes === 1 ? "Delete that note too" : "Delete those notes too"}
            value={withNotes}
            onChange={setWithNotes}
          />
        </Note>
      )}
    </Dialog>
  );
}

export async function removeDocuments(session: Session, sources: string[]) {
  const [{ notebook, name }, removed] = [session.library, new Set(sources)];
  const notes = (session.status.value.notes ? await notebook.list().catch(() => []) : []).filter(
    ({ body }) =>
      body.citations.some(({ library, source }) => library === name && removed.has(source)),
  );
  async function run(chats: string[], withNotes: boolean) {
    session.narrow({ sources: session.scope.value.sources?.filter((one) => !removed.has(one)) });
    await session.library.remove(sources);
    // The library stays open until they are purged. Its status tells of a failure.
    session.hold(() => session.library.idle()).catch(() => {});
    await deleteChats(chats);
    await dropRows(session.id, sources);
    if (withNotes) await notebook.remove(notes.map(({ id }) => id));
    if (panel.value?.kind === "source" && sources.includes(panel.value.target.source)) {
      panel.value = undefined;
    }
    await session.refresh();
    toast(`${count(sources.length, "document")} removed.`);
  }
  return showDialog(() => (
    <DeletionDialog
      title={`Remove ${count(sources.length, "document")}?`}
      label="Remove"
      names={sources}
      text="The text and the stored copy are erased from this library. Files on your disk are not touched."
      quoting={chatsQuoting(session.library.name, sources)}
      notes={notes.length}
      run={run}
    />
  ));
}

function TagDialog({ session, sources }: { session: Session; sources: string[] }) {
  const [text, setText] = useState("");
  const run = () => session.changeTags(sources, parseTags(text));
  return (
    <Dialog title={`Tag ${count(sources.length, "document")}`} action={{ label: "Add tags", run }}>
      <TextField label="Tags" hint={TAGS_HINT} value={text} onChange={setText} required autofocus />
    </Dialog>
  );
}

export const addTags = (session: Session, sources: string[]) =>
  showDialog(() => <TagDialog session={session} sources={sources} />);

function MoveDialog({ session, sources }: { session: Session; sources: string[] }) {
  const [folder, setFolder] = useState("");
  const run = () => updateDocuments(session, sources, { folder: folder.trim() });
  return (
    <Dialog title={`Move ${count(sources.length, "document")}`} action={{ label: "Move", run }}>
      <TextField
        label="Folder"
        hint="Such as contracts/2025. Leave it empty for no folder. Files on your disk are not moved."
        value={folder}
        suggestions={session.counts.value.folders.slice(0, 200).map(({ value }) => value)}
        onChange={setFolder}
        autofocus
      />
    </Dialog>
  );
}

export const moveDocuments = (session: Session, sources: string[]) =>
  showDialog(() => <MoveDialog session={session} sources={sources} />);
