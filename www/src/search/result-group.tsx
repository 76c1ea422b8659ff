// One document among the results, with its passages.

import type { Hit, Listed } from "citelet";
import { Pin } from "lucide-preact";
import { useState } from "preact/hooks";
import { FileIcon } from "../documents/file-icon.tsx";
import { count, joined, placeLabel } from "../format.ts";
import { canPin, pin } from "../pins/pin-dialog.tsx";
import type { Session } from "../state/session.ts";
import { isOpenedBy, openSource } from "../state/view.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { MarkedText, type Range } from "../ui/marked-text.tsx";

const EXCERPT = 300;
const EXCERPT_LINES = 7;
const MORE_PASSAGES = 20;

/** The stretch of a hit with the most matches. */
function excerpt({ text, highlights }: Hit): { text: string; ranges: Range[] } {
  const within = (from: number) =>
    highlights.filter(([start, end]) => start >= from && end <= from + EXCERPT - 60).length;
  const best = highlights.reduce((a, [start]) => (within(start) > within(a) ? start : a), 0);
  const start = best < 80 ? 0 : text.lastIndexOf(" ", best - 50) + 1 || best;
  const space = text.indexOf(" ", start + EXCERPT);
  const end = space < 0 ? text.length : space;
  const lead = start > 0 ? "… " : "";
  // Rows and paragraphs keep their lines, unless they are many. Every offset stays as it is.
  const lines = text.slice(start, end).replace(/\s(?=\s*\n)/g, " ");
  const body = lines.split("\n").length > EXCERPT_LINES ? lines.replaceAll("\n", " ") : lines;
  const shift = lead.length - start;
  return {
    text: lead + body + (end < text.length ? " …" : ""),
    ranges: highlights
      .filter(([from, to]) => from >= start && to <= end)
      .map(([from, to]) => [from + shift, to + shift]),
  };
}

function Passage({ session, hit }: { session: Session; hit: Hit }) {
  const { library, source, title, start, lead } = hit;
  const opener = `hit ${library} ${hit.id}`;
  const marks = hit.highlights
    .filter(([from]) => from >= lead)
    .map(([from, to]): Range => [start + from - lead, start + to - lead]);
  const place = joined(hit.headings.at(-1) !== title && hit.headings.at(-1), placeLabel(hit));
  return (
    <div class="row tight top">
      <button
        type="button"
        class="result"
        aria-current={isOpenedBy(opener)}
        onClick={() => openSource({ library, source, title, passage: hit, marks, opener })}
      >
        {place && <bdi class="hint clip">{place}</bdi>}
        <span class="result-text" dir="auto">
          <MarkedText {...excerpt(hit)} />
        </span>
      </button>
      {canPin(library) && (
        <IconButton
          icon={Pin}
          label="Pin this passage"
          onClick={() => pin(session, { passage: hit })}
        />
      )}
    </div>
  );
}

interface Props {
  session: Session;
  listed: Listed;
  hits: Hit[];
  /** So many of the document's best passages. */
  loadMore(limit: number): Promise<Hit[]>;
}

export function ResultGroup({ session, listed, hits, loadMore }: Props) {
  const [loaded, setLoaded] = useState<{ beyond: Hit[]; hits: Hit[] }>();
  const shown = loaded?.beyond === hits ? loaded.hits : hits;
  const more = async () =>
    setLoaded({ beyond: hits, hits: await loadMore(shown.length + MORE_PASSAGES) });
  return (
    <li class="result-group">
      <h2 class="result-title">
        <FileIcon format={listed.format} />
        <bdi class="clip">{hits[0]?.title || listed.source}</bdi>
      </h2>
      <p class="hint clip">{joined(listed.source, hits[0]?.date)}</p>
      {shown.map((hit) => (
        <Passage key={hit.id} session={session} hit={hit} />
      ))}
      {listed.passages > shown.length && (
        <Button small kind="quiet" onClick={more}>
          {count(listed.passages - shown.length, "more passage")}
        </Button>
      )}
    </li>
  );
}
