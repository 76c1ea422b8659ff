// An answer's text, with a button for each citation.

import type { CitedText, Marker, Source, Support } from "citelet";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { joined, placeLabel } from "../format.ts";
import { isOpenedBy, openSource, type SourceTarget } from "../state/view.ts";
import { withFootnotes, withStrikes } from "../ui/marked-text.tsx";
import { drawMarkdown, type DrawText } from "./markdown.tsx";

function targetOf(source: Source, support: Support | undefined, opener: string): SourceTarget {
  const { library, title } = source;
  const { start, end } = support ?? source;
  return { library, title, source: source.source, passage: source, marks: [[start, end]], opener };
}

export function openCitation(
  source: Source,
  support: Support | undefined,
  opener: string,
  series?: SourceTarget[],
): void {
  openSource({ ...targetOf(source, support, opener), series });
}

interface CiteProps {
  id: number;
  source: Source | undefined;
  support?: Support;
  /** What the checks found about the claim. */
  doubts?: string[];
  opener: string;
  series?: SourceTarget[];
}

function Cite({ id, source, support, doubts = [], opener, series }: CiteProps) {
  if (!source) {
    return (
      <span class="cite unknown" title="The model cited a source that it was not given.">
        {id}
        <span class="visually-hidden"> (no such source)</span>
      </span>
    );
  }
  const place = joined(source.source, placeLabel(source));
  return (
    <button
      type="button"
      class={doubts.length > 0 ? "cite doubted" : "cite"}
      aria-label={`Source ${id}: ${place}${doubts.length > 0 ? " (worth checking)" : ""}`}
      aria-current={isOpenedBy(opener)}
      title={[place, support && `“${support.text}”`, ...doubts].filter(Boolean).join("\n\n")}
      onClick={() => openCitation(source, support, opener, series)}
    >
      {id}
    </button>
  );
}

// Markers go through the Markdown lexer as numbers between these, which count as punctuation.
const [OPEN, CLOSE] = ["⸤", "⸥"];
const STAND_IN = /( ?⸤\d+⸥)/;
/** Citations, with the letter before and the stop after them, which no line break may part. */
const CLUSTER = /([^\s⸤⸥\]]?(?: ?⸤\d+⸥){1,6}[.,;:]?)/u;
/** Highlights go the same way, between these. */
const [MARK, UNMARK] = ["⸢", "⸣"];
const DISARMED: Record<string, string> = { [OPEN]: "⌊", [CLOSE]: "⌋", [MARK]: "⌈", [UNMARK]: "⌉" };
const disarm = (text: string) => text.replace(/[⸢-⸥]/g, (sign) => DISARMED[sign]!);

function withStandIns({ text, markers, highlights = [] }: CitedText): string {
  const changes = [
    ...markers.map(({ start, end }, index) => ({ start, end, by: OPEN + index + CLOSE })),
    ...highlights.map(([start, end]) => ({
      start,
      end,
      by: MARK + disarm(text.slice(start, end)) + UNMARK,
    })),
  ];
  let result = "";
  let at = 0;
  for (const { start, end, by } of changes.sort((a, b) => a.start - b.start)) {
    result += disarm(text.slice(at, Math.max(at, start))) + by;
    at = end;
  }
  return result + disarm(text.slice(at));
}

/** Each check goes to the first marker of each of its sources that ends after the check's start. */
function doubtsByMarker({ checks, markers }: CitedText): Map<Marker, string[]> {
  const doubts = new Map<Marker, string[]>();
  const waiting = new Map<number, string[]>();
  const unplaced = checks.toSorted((a, b) => b.start - a.start);
  for (const marker of markers) {
    while ((unplaced.at(-1)?.start ?? Infinity) < marker.end) {
      const { ids, message } = unplaced.pop()!;
      for (const id of ids) waiting.set(id, [...(waiting.get(id) ?? []), message]);
    }
    doubts.set(marker, waiting.get(marker.id) ?? []);
    waiting.delete(marker.id);
  }
  return doubts;
}

/** `name` sets its citations apart from those of other answers. */
export function CitedMarkdown(props: { cited: CitedText; name: string; quotations?: boolean }) {
  const { cited, name, quotations } = props;
  const content = useMemo(() => {
    const allDoubts = doubtsByMarker(cited);
    const series = cited.markers.flatMap(({ id, support }, index) => {
      const source = cited.citations.find((citation) => citation.id === id);
      return source ? [targetOf(source, support, `${name} ${index}`)] : [];
    });
    const drawMarkers: DrawText = (text, isCode) =>
      text.split(STAND_IN).map((part, at) => {
        const index = at % 2 === 1 ? Number(part.trim().slice(1, -1)) : -1;
        const marker = cited.markers[index];
        if (!marker) return part;
        if (isCode) return part.replace(/⸤\d+⸥/, `[${marker.id}]`);
        const source = cited.citations.find(({ id }) => id === marker.id);
        const doubts = allDoubts.get(marker);
        return (
          <Cite
            key={at}
            {...marker}
            source={source}
            doubts={doubts}
            series={series}
            opener={`${name} ${index}`}
          />
        );
      });
    const draw: DrawText = (text, isCode) =>
      text.split(CLUSTER).map((part, at) =>
        at % 2 === 0 ? (
          isCode ? (
            part
          ) : (
            withFootnotes(part)
          )
        ) : (
          <span key={at} class="unbroken">
            {drawMarkers(part, isCode)}
          </span>
        ),
      );
    const text = withStandIns(cited);
    return quotations ? drawQuotations(text, draw) : drawMarkdown(text, draw);
  }, [cited]);
  return <div class="prose">{content}</div>;
}

/** Quotations are a document's own words, so nothing in them is Markdown. */
function drawQuotations(text: string, draw: DrawText): ComponentChildren {
  return text.split(/\n{2,}/).map((paragraph, index) => {
    const Tag = paragraph.includes(OPEN) ? "blockquote" : "p";
    return (
      <Tag key={index} class="verbatim" dir="auto">
        {paragraph
          .split(/⸢([^⸣]*)⸣/)
          .map((part, at) =>
            at % 2 === 0 ? (
              withStrikes(part, (own) => draw(own, false))
            ) : (
              <mark key={at}>{withStrikes(part, withFootnotes)}</mark>
            ),
          )}
      </Tag>
    );
  });
}

/** Until the answer is whole and its markers are resolved, brackets with known numbers will do. */
export function DraftMarkdown({ text, sources }: { text: string; sources: Source[] }) {
  const draw: DrawText = (run, isCode) =>
    isCode
      ? run
      : run.split(/( ?\[\d+(?:, ?\d+)*\])/).map((part, at) => {
          const ids = at % 2 === 1 ? (part.match(/\d+/g) ?? []).map(Number) : [];
          const found = ids.flatMap((id) => sources.find((source) => source.id === id) ?? []);
          if (found.length === 0 || found.length < ids.length) return withFootnotes(part);
          return found.map((source, index) => (
            <Cite key={index} id={source.id} source={source} opener={`draft ${source.id}`} />
          ));
        });
  return <div class="prose">{drawMarkdown(text, draw)}</div>;
}
