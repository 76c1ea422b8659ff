import type { DocumentInfo } from "citelet";
import { Download, ScanText, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { baseName, count, languageName, number, size } from "../format.ts";
import { chatsQuoting, deleteChats } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { libraries } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { panel } from "../state/view.ts";
import { Button, Check, Note, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";
import { saveFile } from "../ui/transfer.ts";
import { NameList } from "./adding.tsx";
import { reread } from "./outdated.tsx";
import { offerOcr, readAgain } from "./retrying.tsx";
import { useDocuments } from "./use-documents.ts";

const TAGS_HINT = "Separate tags with commas.";
const parseTags = (text: string) => [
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
  run(chats: string[]): Promise<void>;
}

export function DeletionDialog({ title, label, text, names, quoting, run }: DeletionProps) {
  const [withChats, setWithChats] = useState(false);
  const chats = withChats ? quoting.map(({ id }) => id) : [];
  return (
    <Dialog title={title} action={{ label, danger: true, run: () => run(chats) }}>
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
    </Dialog>
  );
}

export function removeDocuments(session: Session, sources: string[]) {
  async function run(chats: string[]) {
    const removed = new Set(sources);
    session.narrow({ sources: session.scope.value.sources?.filter((one) => !removed.has(one)) });
    await session.library.remove(sources);
    // The library stays open until they are purged. Its status tells of a failure.
    session.hold(() => session.library.idle()).catch(() => {});
    await deleteChats(chats);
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

function DetailsDialog(props: { session: Session; listed: DocumentInfo; close(): void }) {
  const { session, listed, close } = props;
  const { source } = listed;
  const now = useDocuments(session, [source]);
  const info = now ? now.get(source) : listed;
  const [initial] = useState(listed.tags.join(", "));
  const [tags, setTags] = useState(initial);
  if (!info) return <Dialog title={baseName(source)}>This document has been removed.</Dialog>;

  const canChange = !session.status.value.readOnly;
  const instead = (next: () => unknown) => () => {
    close();
    return next();
  };
  function save() {
    const [before, after] = [parseTags(initial), parseTags(tags)];
    const lacking = (from: string[], other: string[]) => from.filter((tag) => !other.includes(tag));
    return session.changeTags([source], lacking(after, before), lacking(before, after));
  }
  const facts = {
    Title: info.title,
    Path: source !== baseName(source) && source,
    Type: `${info.format.toUpperCase()}, ${size(info.bytes)}`,
    Pages: info.pageCount && number(info.pageCount),
    Date: info.date,
    Language: languageName(info.language),
    Passages: `${number(info.chunks)}, of which ${number(info.embedded)} indexed by meaning`,
  };

  return (
    <Dialog
      title={baseName(source)}
      action={canChange ? { label: "Save", run: save } : undefined}
      extra={
        <>
          {hasOriginal(session, info) && (
            <Button kind="quiet" icon={Download} onClick={() => downloadOriginal(session, source)}>
              Download
            </Button>
          )}
          {canChange && (
            <Button
              kind="quiet"
              icon={Trash2}
              onClick={instead(() => removeDocuments(session, [source]))}
            >
              Remove
            </Button>
          )}
        </>
      }
    >
      <dl class="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            !!value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd dir="auto">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {info.warnings.length > 0 && (
        <Note tone="warning">
          <NameList names={info.warnings.map(({ message }) => message)} />
          {canChange && info.needsOcr && (
            <Button small icon={ScanText} onClick={instead(() => offerOcr(session, [source]))}>
              Read with OCR
            </Button>
          )}
        </Note>
      )}
      {info.outdated && canChange && (
        <Note>
          <p>An older version read this document.</p>
          <Button small onClick={instead(() => reread(session, [source]))}>
            Read again
          </Button>
        </Note>
      )}
      {info.keywordOnly && canChange && (
        <Note>
          <p>This table is so large that it is searched by keyword only.</p>
          <Button
            small
            onClick={instead(() => readAgain(session, [source], { embedLargeTables: true }))}
          >
            Index its {count(info.chunks, "passage")} by meaning
          </Button>
        </Note>
      )}
      {canChange && <TextField label="Tags" hint={TAGS_HINT} value={tags} onChange={setTags} />}
    </Dialog>
  );
}

export const showDetails = (session: Session, listed: DocumentInfo) =>
  showDialog((close) => <DetailsDialog session={session} listed={listed} close={close} />);
