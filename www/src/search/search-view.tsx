import { signal } from "@preact/signals";
import type { Hit, SearchResult } from "citelet";
import { MessageSquare, Search, SearchX } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { askQuestion } from "../chat/asking.ts";
import { ScopeButton } from "../chat/scope.tsx";
import { FileIcon } from "../documents/file-icon.tsx";
import { correctionLabel, count, duration, joined, placeLabel } from "../format.ts";
import { RepairOffer } from "../documents/repair.tsx";
import { useDocuments } from "../documents/use-documents.ts";
import { embeddingUrl, openAll } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { isOpenedBy, openSource, showView } from "../state/view.ts";
import { Button, Empty, Note, Segments } from "../ui/controls.tsx";
import { MarkedText, type Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";

const PAGE = 20;
const EXCERPT = 300;
const EXCERPT_LINES = 7;
const TYPING_PAUSE = 70;
const PATIENCE = 250;

/** Outside the component, so that the search is still there after a look at the chat. */
const query = signal("");
const mode = signal<"best" | "keyword" | "semantic">("best");

/** Passages like `text`. The space says that its last word is whole. */
export function searchFor(text: string): void {
  [query.value, mode.value] = [`${text} `, "best"];
  showView("search");
}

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

function Result({ hit, format }: { hit: Hit; format: string }) {
  const { library, source, title, start, lead } = hit;
  const opener = `hit ${library} ${hit.id}`;
  const marks = hit.highlights
    .filter(([from]) => from >= lead)
    .map(([from, to]): Range => [start + from - lead, start + to - lead]);

  return (
    <li>
      <button
        type="button"
        class="result"
        aria-current={isOpenedBy(opener)}
        onClick={() => openSource({ library, source, title, passage: hit, marks, opener })}
      >
        <span class="result-title">
          <FileIcon format={format} />
          <bdi class="clip">{hit.headings.at(-1) ?? title}</bdi>
        </span>
        <span class="result-text" dir="auto">
          <MarkedText {...excerpt(hit)} />
        </span>
        <span class="hint clip">{joined(source, placeLabel(hit), hit.date)}</span>
      </button>
    </li>
  );
}

function Summary({ result, limit }: { result: SearchResult; limit: number }) {
  const { hits, corrections, trace } = result;
  const time = trace.stages.reduce((sum, stage) => sum + stage.milliseconds, 0);
  return joined(
    `${hits.length === limit ? "Best " : ""}${count(hits.length, "passage")}`,
    duration(time),
    ...corrections.map(correctionLabel),
    hits.length > 0 && result.evidence.verdict === "none" && "none is a close match",
  );
}

export function SearchView({ session }: { session: Session }) {
  const input = useRef<HTMLInputElement>(null);
  const [limit, setLimit] = useState(PAGE);
  const text = query.value;
  const filter = session.scope.value;
  const { pending } = session.status.value;

  const {
    value: result,
    error,
    loading,
  } = useAsync<SearchResult | undefined>(
    async (cancelled, showMeanwhile) => {
      if (!text.trim()) return undefined;
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      const also = await openAll(session.also.value);
      cancelled.throwIfAborted();
      const { typos } = settings.value.answers;
      const search = (by?: "keyword" | "semantic") =>
        session.library.search(text, {
          mode: by,
          typos,
          prefix: !/\s$/.test(text),
          embedBudget: 0,
          filter,
          also,
          limit,
        });
      if (mode.value !== "best") return search(mode.value);
      // While the model loads, or is busy indexing, matches by word come first.
      const timer = setTimeout(() => search("keyword").then(showMeanwhile, () => {}), PATIENCE);
      return search().finally(() => clearTimeout(timer));
    },
    [text, mode.value, filter, session.also.value, limit, session.revision.value, pending === 0],
  );
  const found = useDocuments(session, result?.hits.map(({ source }) => source) ?? []);
  useEffect(() => input.current?.focus(), []);

  function askInstead() {
    showView("chat");
    void askQuestion(session, text);
  }

  return (
    <div class="scroll">
      <div class="column search" role="search">
        <div class="search-box">
          <Search />
          <input
            ref={input}
            type="search"
            aria-label="Search the documents"
            placeholder="Words, a “quoted phrase” or a question"
            value={text}
            onInput={(event) => {
              query.value = event.currentTarget.value;
              setLimit(PAGE);
            }}
          />
        </div>
        <div class="row wrap">
          <Segments
            label="Match"
            value={mode.value}
            onChange={(chosen) => (mode.value = chosen)}
            options={[
              ["best", "Best"],
              ["keyword", "Words"],
              ["semantic", "Meaning"],
            ]}
          />
          <ScopeButton session={session} />
        </div>
        <div class="row">
          <p class="hint grow" role="status" aria-busy={loading}>
            {result && <Summary result={result} limit={limit} />}
          </p>
          {result && (
            <Button kind="quiet" small icon={MessageSquare} onClick={askInstead}>
              Ask this
            </Button>
          )}
        </div>
        {error && (
          <Note tone="error">
            <p>{error.message}</p>
            <RepairOffer error={error} />
          </Note>
        )}
        {result?.notices.map(({ code, message }) => (
          <Note key={code}>{message}</Note>
        ))}
        {!text.trim() && (
          <Empty icon={Search}>
            <p>
              Results appear as you type.{" "}
              {embeddingUrl.value
                ? `What you type goes to ${embeddingUrl.value.host}.`
                : "Searching never leaves this device."}
            </p>
          </Empty>
        )}
        {result?.hits.length === 0 && !loading && (
          <Empty icon={SearchX}>
            <p>
              Nothing matches. Try other words
              {Object.keys(filter).length > 0 && ", or a wider scope"}.
            </p>
          </Empty>
        )}
        {!!result?.hits.length && (
          <ol class="results" aria-label="Results">
            {result.hits.map((hit) => (
              <Result
                key={`${hit.library} ${hit.id}`}
                hit={hit}
                format={found?.get(hit.source)?.format ?? ""}
              />
            ))}
          </ol>
        )}
        {result?.hits.length === limit && (
          <Button onClick={() => setLimit(limit + PAGE)}>More results</Button>
        )}
      </div>
    </div>
  );
}
