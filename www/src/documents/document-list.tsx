import type { DocumentInfo, Status } from "citelet";
import {
  CircleAlert,
  ClipboardPaste,
  Clock,
  Ellipsis,
  FilePlus,
  Files,
  FolderInput,
  FolderPlus,
  FolderSync,
  GitCompareArrows,
  KeyRound,
  Plus,
  ScanText,
  Tag,
  Trash2,
  TriangleAlert,
  X,
} from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { baseName, count, folderOf, joined, nameOf, number, size } from "../format.ts";
import { isSaved, type Job } from "../state/intake.ts";
import type { Session } from "../state/session.ts";
import { isOpenedBy, openSource, showComparison } from "../state/view.ts";
import { Button, Chips, Empty, IconButton, Spinner } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { chooseFiles, pasteText } from "./adding.tsx";
import { showDetails } from "./details-dialog.tsx";
import { addTags, moveDocuments, removeDocuments } from "./document-dialogs.tsx";
import { FileIcon } from "./file-icon.tsx";
import { canLinkFolders, LinkedFolders, linkFolder } from "./linked-folders.tsx";
import { OutdatedOffer } from "./outdated.tsx";
import { needsOcr, needsPassword, offerOcr } from "./retrying.tsx";
import { scannedSources, showProblem, useCountForOcr } from "./retrying.tsx";

type Item = Job | DocumentInfo;
const isJob = (item: Item): item is Job => "state" in item;

interface RowProps {
  session: Session;
  tabIndex: number;
}

function jobState(job: Job): string {
  if (needsPassword(job.error))
    return job.reading?.password ? "Wrong password" : "Needs a password";
  if (needsOcr(job.error)) return "Scanned: needs OCR";
  if (job.error) return job.error.message;
  if (job.state === "queued") return "Waiting";
  if (job.state === "unpacked") return "Unpacking";
  if (job.state !== "reading") return "Indexing";
  return job.total ? `Reading page ${job.done ?? 0} of ${job.total}` : "Reading";
}

function JobRow({ session, job, tabIndex }: RowProps & { job: Job }) {
  const name = baseName(job.source);
  const Problem = needsPassword(job.error)
    ? KeyRound
    : needsOcr(job.error)
      ? ScanText
      : CircleAlert;
  const text = (
    <>
      <bdi class="clip name">{name}</bdi>
      <span class="clip state">{jobState(job)}</span>
    </>
  );
  return (
    <div class={job.error ? "document failed" : "document"}>
      <span class="document-lead">
        {job.error ? <Problem /> : job.state === "queued" ? <Clock /> : <Spinner />}
      </span>
      {job.error ? (
        <button
          type="button"
          class="document-text"
          tabIndex={tabIndex}
          onClick={() => showProblem(session, job)}
        >
          {text}
        </button>
      ) : (
        <div class="document-text">{text}</div>
      )}
      <IconButton
        icon={X}
        label={`${job.error ? "Dismiss" : "Cancel"} ${name}`}
        tabIndex={tabIndex}
        onClick={() => session.intake.cancel([job.source])}
      />
    </div>
  );
}

function documentState(info: DocumentInfo, { embedding, readOnly, model }: Status): string {
  const isEmbedding = ["running", "paused"].includes(embedding);
  // A library that was published without vectors lacks nothing.
  const isPartial = !info.keywordOnly && info.embedded < info.chunks && !(readOnly && !model);
  const percent = Math.floor((100 * info.embedded) / info.chunks);
  return joined(
    info.warnings.length > 0 && count(info.warnings.length, "warning"),
    isPartial && isEmbedding && `Searchable, indexing ${percent}%`,
    (info.keywordOnly || (isPartial && !isEmbedding)) && "Keywords only",
    info.pageCount ? count(info.pageCount, "page") : size(info.bytes),
    folderOf(info.source),
    info.tags.join(", "),
  );
}

function DocumentRow(props: RowProps & { info: DocumentInfo; ticked: Set<string> }) {
  const { session, info, ticked, tabIndex } = props;
  const { library, source, title } = info;
  const name = nameOf(info);
  const opener = `document ${source}`;
  const toggle = () =>
    session.narrow({
      sources: ticked.has(source) ? [...ticked].filter((s) => s !== source) : [...ticked, source],
    });
  return (
    <div class={isOpenedBy(opener) ? "document current" : "document"}>
      <label class="document-lead">
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          tabIndex={tabIndex}
          checked={ticked.has(source)}
          onChange={toggle}
        />
      </label>
      <button
        type="button"
        class="document-text"
        title={source}
        tabIndex={tabIndex}
        onClick={() => openSource({ library, source, title, opener })}
      >
        <span class="name">
          <FileIcon format={info.format} />
          <bdi class="clip">{name}</bdi>
        </span>
        <span class={info.warnings.length > 0 ? "state warned" : "state"}>
          {info.warnings.length > 0 && <TriangleAlert />}
          <span class="clip">{documentState(info, session.status.value)}</span>
        </span>
      </button>
      <IconButton
        icon={Ellipsis}
        label={`Details of ${name}`}
        tabIndex={tabIndex}
        onClick={() => showDetails(session, info)}
      />
    </div>
  );
}

function AddMenu({ session }: { session: Session }) {
  return (
    <Menu
      class="button plain add-button"
      items={[
        { label: "Files", icon: FilePlus, run: () => chooseFiles(session) },
        { label: "Folder", icon: FolderPlus, run: () => chooseFiles(session, true) },
        canLinkFolders() && {
          label: "Linked folder",
          hint: "Follows changes on your disk",
          icon: FolderSync,
          run: () => linkFolder(session),
        },
        { label: "Paste text", icon: ClipboardPaste, run: () => pasteText(session) },
      ]}
    >
      <Plus /> Add documents
    </Menu>
  );
}

function SelectionBar({ session }: { session: Session }) {
  const { library, listing } = session;
  const { total } = listing.shown.value;
  const ticked = session.scope.value.sources ?? [];
  const toggle = async () =>
    session.narrow({ sources: ticked.length > 0 ? [] : await library.paths(listing.narrowing) });
  const isAll = ticked.length >= total && ticked.length > 0;
  return (
    <div class="selection-bar">
      <label class="document-lead">
        <input
          type="checkbox"
          aria-label="Select all"
          checked={isAll}
          indeterminate={ticked.length > 0 && !isAll}
          onClick={toggle}
        />
      </label>
      <span class="grow">
        {ticked.length > 0 ? `${number(ticked.length)} selected` : count(total, "document")}
      </span>
      {ticked.length === 2 && (
        <IconButton
          icon={GitCompareArrows}
          label="Compare selected"
          onClick={() => showComparison(ticked[0]!, ticked[1]!)}
        />
      )}
      {ticked.length > 0 && !session.status.value.readOnly && (
        <>
          <IconButton icon={Tag} label="Tag selected" onClick={() => addTags(session, ticked)} />
          <IconButton
            icon={FolderInput}
            label="Move selected"
            onClick={() => moveDocuments(session, ticked)}
          />
          <IconButton
            icon={Trash2}
            label="Remove selected"
            onClick={() => removeDocuments(session, ticked)}
          />
        </>
      )}
    </div>
  );
}

export function DocumentList({ session }: { session: Session }) {
  const [query, setQuery] = useState("");
  const { listing } = session;
  const { documents } = session.counts.value;
  const page = listing.shown.value;
  const jobs = session.intake.jobs.value;
  const { sources, tags } = session.scope.value;
  const { readOnly } = session.status.value;
  const needle = query.trim().toLowerCase();

  useEffect(() => void listing.narrow({ filter: { tags }, name: needle }), [listing, tags, needle]);
  const ticked = useMemo(() => new Set(sources), [sources]);
  const [work, listed] = useMemo(() => {
    const onPage = new Set(page.documents.map(({ source }) => source));
    const matching = jobs
      .filter((job) => !needle || job.source.toLowerCase().includes(needle))
      // A saved file keeps its row until the list of documents has it.
      .filter((job) => !(isSaved(job) && onPage.has(job.source)));
    // A document whose new version failed is still there, so it keeps its row.
    const inHand = new Set(matching.filter((job) => !job.error).map((job) => job.source));
    return [
      [...matching.filter((job) => job.error), ...matching.filter((job) => !job.error)],
      page.documents.filter(({ source }) => !inHand.has(source)),
    ];
  }, [jobs, page]);
  const rows = work.length + page.total - (page.documents.length - listed.length);
  const scanned = useMemo(() => scannedSources(session), [session.counts.value, jobs]);
  const forOcr = useCountForOcr(session, scanned);

  return (
    <div class="documents">
      <div class="documents-head">
        {!readOnly && <AddMenu session={session} />}
        {!readOnly && <LinkedFolders session={session} />}
        {(documents > 8 || query) && (
          <input
            type="search"
            aria-label="Filter documents by name"
            placeholder="Filter by name"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        )}
        {session.tags.value.length > 0 && (
          <Chips
            label="Limit to tags"
            options={session.tags.value.map((tag) => [tag, tag])}
            value={tags ?? []}
            onChange={(chosen) => session.narrow({ tags: chosen })}
          />
        )}
        {scanned.length > 0 && !readOnly && (
          <Button kind="quiet" small icon={ScanText} onClick={() => offerOcr(session, scanned)}>
            Read {forOcr} with OCR
          </Button>
        )}
        {!readOnly && <OutdatedOffer session={session} />}
      </div>
      {documents > 0 && <SelectionBar session={session} />}
      {rows === 0 ? (
        <Empty icon={Files}>
          <p>{documents > 0 ? "No document matches." : "No documents yet."}</p>
        </Empty>
      ) : (
        <VirtualList<Item>
          label="Documents"
          count={rows}
          itemAt={(index) => work[index] ?? listed[index - work.length - page.offset]}
          onScroll={(first, end) => listing.reveal(first - work.length, end - work.length)}
          rowHeight={52}
          keyOf={(item) => `${isJob(item)} ${item.source}`}
        >
          {(item, tabIndex) =>
            isJob(item) ? (
              <JobRow session={session} job={item} tabIndex={tabIndex} />
            ) : (
              <DocumentRow session={session} info={item} ticked={ticked} tabIndex={tabIndex} />
            )
          }
        </VirtualList>
      )}
    </div>
  );
}
