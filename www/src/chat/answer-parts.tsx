// The pieces that a draft and a finished answer are made of.

import type { Answer, Citation, CitedText, Evidence, ResearchStep, Row, Source } from "citelet";
import {
  BookOpen,
  CircleCheck,
  CircleDashed,
  CircleOff,
  Search,
  TriangleAlert,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { count, joined, nameOf, placeLabel } from "../format.ts";
import { isOpenedBy, openSource } from "../state/view.ts";
import { useFirst } from "../ui/show-more.tsx";
import { CitedMarkdown, openCitation } from "./cited-text.tsx";

const SOURCES_SHOWN = 6;
const ROWS_SHOWN = 50;

export function Reasoning({ text }: { text: string }) {
  if (!text) return null;
  return (
    <details class="aside">
      <summary>The model's reasoning</summary>
      <p class="verbatim">{text.trim()}</p>
    </details>
  );
}

export function Steps({ steps }: { steps: ResearchStep[] }) {
  if (steps.length === 0) return null;
  return (
    <ol class="steps" aria-label="Research steps">
      {steps.map(({ action, input, found }, index) => (
        <li key={index}>
          {action === "search" ? <Search /> : <BookOpen />}
          <span>
            {action === "search" ? `Searched for “${input}”` : `Read on in ${input}`} ·{" "}
            {count(found.length, "new passage")}
          </span>
        </li>
      ))}
    </ol>
  );
}

const ROW_STATES = { silent: "Does not say", failed: "Failed", pending: "Not read yet" };

export function RowTable({ rows, name }: { rows: Row[]; name: string }) {
  const [shown, more] = useFirst(rows, ROWS_SHOWN);
  if (rows.length === 0) return null;
  return (
    <>
      <div class="table-scroll row-table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>Document</th>
              <th>What it says</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr key={`${row.library} ${row.source}`}>
                <th scope="row">
                  <button type="button" class="link" onClick={() => openSource(row)}>
                    {row.source}
                  </button>
                </th>
                <td>
                  {row.state === "answered" ? (
                    <CitedMarkdown cited={row} name={`${name} ${row.source}`} />
                  ) : (
                    <span class="muted">{joined(ROW_STATES[row.state], row.error?.message)}</span>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}

export function SourceCards({ citations, name }: { citations: Citation[]; name: string }) {
  const [showAll, setShowAll] = useState(false);
  if (citations.length === 0) return null;
  const shown = showAll ? citations : citations.slice(0, SOURCES_SHOWN);
  return (
    <ul class="source-cards" aria-label="Sources">
      {shown.map((citation) => {
        const opener = `${name} source ${citation.id}`;
        const place = citation.page || citation.slide || !citation.headings.length;
        const where = place ? placeLabel(citation) : citation.headings.at(-1);
        return (
          <li key={citation.id}>
            <button
              type="button"
              aria-current={isOpenedBy(opener)}
              title={citation.source}
              onClick={() => openCitation(citation, citation.support, opener)}
            >
              <span class="cite">{citation.id}</span>
              <bdi class="clip">{nameOf(citation)}</bdi>
              {where !== nameOf(citation) && <span class="clip muted">{where}</span>}
            </button>
          </li>
        );
      })}
      {shown.length < citations.length && (
        <li>
          <button type="button" onClick={() => setShowAll(true)}>
            {citations.length - shown.length} more
          </button>
        </li>
      )}
    </ul>
  );
}

/** Answers that an earlier release saved have none. */
export function Nearest({ passages = [], name }: { passages?: Source[]; name: string }) {
  if (passages.length === 0) return null;
  return (
    <section class="nearest">
      <h3 class="eyebrow">Nearest passages</h3>
      {passages.map((passage) => {
        const opener = `${name} nearest ${passage.id}`;
        return (
          <button
            key={passage.id}
            type="button"
            aria-current={isOpenedBy(opener)}
            onClick={() => openCitation(passage, undefined, opener)}
          >
            <bdi class="clip">{joined(nameOf(passage), placeLabel(passage))}</bdi>
            <bdi class="clip muted">{passage.text.slice(passage.lead)}</bdi>
          </button>
        );
      })}
    </section>
  );
}

const VERDICTS = {
  strong: [CircleCheck, "Strong evidence"],
  weak: [CircleDashed, "Weak evidence"],
  none: [CircleOff, "No evidence"],
} as const;

export const BASES = {
  reranker: "the reranker's score for the best passage",
  similarity: "how close the best passage is in meaning",
  keywords: "how many of the question's words were found",
};

export function Verdict({ evidence }: { evidence: Evidence }) {
  const [Icon, label] = VERDICTS[evidence.verdict];
  return (
    <span
      class={`verdict ${evidence.verdict}`}
      title={`Judged mainly by ${BASES[evidence.basis]}.`}
    >
      <Icon /> {label}
    </span>
  );
}

const withoutMarkup = (markdown: string) =>
  markdown.replace(/\*\*|`|^\| *| *\|$/g, "").replaceAll(" | ", " · ");

const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" });

/** A doubtful number says little by itself, so it is shown in its sentence, with the other doubts. */
function byClaim({ text, checks }: CitedText): [claim: string, messages: string[]][] {
  const claims = new Map<string, string[]>();
  const segments = sentences.segment(text);
  for (const { start, end, message } of checks) {
    const [first, last] = [segments.containing(start), segments.containing(end - 1)];
    const around = text.slice(first?.index ?? start, last ? last.index + last.segment.length : end);
    const claim = withoutMarkup(around.trim());
    claims.set(claim, [...(claims.get(claim) ?? []), message]);
  }
  return [...claims];
}

export function Checks({ answer }: { answer: CitedText & Pick<Answer, "table"> }) {
  const found = [answer, ...(answer.table?.rows ?? [])].flatMap(byClaim);
  if (found.length === 0) return null;
  return (
    <details class="aside checks">
      <summary>
        <TriangleAlert /> {count(found.length, "point")} worth checking
      </summary>
      <ul>
        {found.map(([claim, messages], index) => (
          <li key={index}>
            <q dir="auto">{claim}</q> {[...new Set(messages)].join(" ")}
          </li>
        ))}
      </ul>
      <p class="hint">These are hints from comparing the answer with its sources, not proof.</p>
    </details>
  );
}
