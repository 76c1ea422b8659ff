// One document: what it is about, and the details that the user may correct.

import type { DocumentInfo } from "citelet";
import { Download, ScanText, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { baseName, count, languageName, number, size } from "../format.ts";
import type { Session } from "../state/session.ts";
import { updateDocuments } from "../state/updating.ts";
import { Button, Note, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { NameList } from "./adding.tsx";
import { downloadOriginal, hasOriginal, removeDocuments } from "./document-dialogs.tsx";
import { parseTags, TAGS_HINT } from "./document-dialogs.tsx";
import { Glance } from "./glance.tsx";
import { reread } from "./outdated.tsx";
import { offerOcr, readAgain } from "./retrying.tsx";
import { useDocuments } from "./use-documents.ts";

function DetailsDialog(props: { session: Session; listed: DocumentInfo; close(): void }) {
  const { session, listed, close } = props;
  const { source } = listed;
  const now = useDocuments(session, [source]);
  const info = now ? now.get(source) : listed;
  const [initial] = useState(listed.tags.join(", "));
  const [tags, setTags] = useState(initial);
  const [typed, setTyped] = useState<
    Partial<Record<"title" | "author" | "date" | "source", string>>
  >({});
  if (!info) return <Dialog title={baseName(source)}>This document has been removed.</Dialog>;

  const canChange = !session.status.value.readOnly;
  const instead = (next: () => unknown) => () => {
    close();
    return next();
  };
  const field = (key: keyof typeof typed) => ({
    value: typed[key] ?? info[key] ?? "",
    onChange: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  async function save() {
    const [before, after] = [parseTags(initial), parseTags(tags)];
    const lacking = (from: string[], other: string[]) => from.filter((tag) => !other.includes(tag));
    await session.changeTags([source], lacking(after, before), lacking(before, after));
    const changes = Object.entries(typed).map(([key, value]) => [key, value.trim()]);
    if (changes.length > 0) await updateDocuments(session, [source], Object.fromEntries(changes));
  }
  const facts = {
    ...(!canChange && { Title: info.title, Author: info.author, Date: info.date, Path: source }),
    Type: `${info.format.toUpperCase()}, ${size(info.bytes)}`,
    Pages: info.pageCount && number(info.pageCount),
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
      <Glance session={session} source={source} onLeave={close} />
      {canChange && (
        <>
          <TextField label="Title" {...field("title")} />
          <div class="columns">
            <TextField label="Author" {...field("author")} />
            <TextField label="Date" placeholder="YYYY-MM-DD" {...field("date")} />
          </div>
          <div class="columns">
            <TextField
              label="Name and folder"
              hint="As in contracts/lease.pdf."
              required
              {...field("source")}
            />
            <TextField label="Tags" hint={TAGS_HINT} value={tags} onChange={setTags} />
          </div>
        </>
      )}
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
    </Dialog>
  );
}

export const showDetails = (session: Session, listed: DocumentInfo) =>
  showDialog((close) => <DetailsDialog session={session} listed={listed} close={close} />);
