import { Download, ExternalLink, Info, Pin } from "lucide-preact";
import { useState } from "preact/hooks";
import { downloadOriginal, hasOriginal } from "../documents/document-dialogs.tsx";
import { showDetails } from "../documents/details-dialog.tsx";
import { canPin, pin } from "../pins/pin-dialog.tsx";
import { joined, placeLabel } from "../format.ts";
import { RepairOffer } from "../documents/repair.tsx";
import { libraries, sessionOf, sessions } from "../state/libraries.ts";
import type { SourceTarget } from "../state/view.ts";
import { IconButton, Note, Segments } from "../ui/controls.tsx";
import { MarkedText } from "../ui/marked-text.tsx";
import { Panel } from "../panel.tsx";
import { useAsync } from "../ui/use-async.ts";
import { CitationSteps } from "./citation-steps.tsx";
import { DocumentView } from "./document-view.tsx";
import { findPassage } from "./finding.ts";
import { positionOf } from "../state/positions.ts";
import { relativeTo } from "./ranges.ts";

async function load({ library, source, passage, marks = [] }: SourceTarget) {
  const id = sessions.value.find((open) => open.library.name === library)?.id ?? library;
  if (!libraries.value.some((record) => record.id === id)) return "removed";
  const session = await sessionOf(id);
  const [info] = await session.library.list({ sources: [source] });
  if (!info) return "removed";
  const finding = passage && (await findPassage(session.library, source, passage, marks));
  if (passage && !finding) return "changed";
  const file = info.format === "pdf" ? await session.library.original(source) : undefined;
  const starts = file && session.library.outline(source).then(({ pages }) => pages);
  const position = await positionOf(id, source, starts);
  return { session, info, file, position, blocks: [], ...finding };
}

/** Only a web address: a library may come from anyone. */
function webLink(url: string | undefined, anchor: string | undefined): string | undefined {
  if (!url || !URL.canParse(url, document.baseURI)) return undefined;
  const link = new URL(url, document.baseURI);
  if (anchor) link.hash = anchor;
  return /^https?:$/.test(link.protocol) ? link.href : undefined;
}

export function SourcePanel({ target }: { target: SourceTarget }) {
  const { source, title, passage, marks = [] } = target;
  const [mode, setMode] = useState<"pages" | "text">("pages");
  const { value, error } = useAsync(() => load(target), []);
  const found = typeof value === "object" ? value : undefined;
  const place = found?.place ?? passage;
  const link = webLink(found?.info.url, place?.anchor);
  const asCited = passage && (
    <blockquote class="saved-passage" dir="auto">
      <MarkedText text={passage.text} ranges={relativeTo(passage.start - passage.lead, marks)} />
    </blockquote>
  );

  const actions = found && (
    <>
      {found.file && (
        <Segments
          label="Show as"
          value={mode}
          onChange={setMode}
          options={[
            ["pages", "Pages"],
            ["text", "Text"],
          ]}
        />
      )}
      {passage && canPin(target.library) && (
        <IconButton
          icon={Pin}
          label="Pin this passage"
          onClick={() => pin(found.session, { passage: { ...passage, source } })}
        />
      )}
      <IconButton
        icon={Info}
        label="About this document"
        onClick={() => showDetails(found.session, found.info)}
      />
      {link ? (
        <a
          class="icon-button"
          href={link}
          target="_blank"
          rel="noreferrer"
          title={link}
          aria-label="Open the web page"
        >
          <ExternalLink />
        </a>
      ) : (
        hasOriginal(found.session, found.info) && (
          <IconButton
            icon={Download}
            label="Download the original"
            onClick={() => downloadOriginal(found.session, source)}
          />
        )
      )}
    </>
  );

  return (
    <Panel
      label="Source"
      title={title}
      subtitle={joined(place && placeLabel(place), source)}
      actions={actions}
    >
      <CitationSteps target={target} />
      {found?.isReworded && (
        <details class="aside reworded">
          <summary>This passage has changed. Show it as it was cited</summary>
          {asCited}
        </details>
      )}
      {found ? (
        <DocumentView {...found} source={source} pdf={mode === "pages" ? found.file : undefined} />
      ) : (
        (value || error) && (
          <div class="panel-scroll padded stack">
            <Note tone="warning">
              {error?.message ??
                `This document has ${value === "removed" ? "been removed" : "changed since"}.`}{" "}
              {passage && "This is the passage as it was cited."}
            </Note>
            <RepairOffer error={error} />
            {asCited}
          </div>
        )
      )}
    </Panel>
  );
}
