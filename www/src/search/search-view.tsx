import { signal } from "@preact/signals";
import type { FacetChoice, SearchOptions, SearchResult, Sort } from "citelet";
import { ArrowDownUp, MessageSquare, NotebookText, Search, SearchX } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { askQuestion } from "../chat/asking.ts";
import { ScopeButton } from "../chat/scope.tsx";
import { RepairOffer } from "../documents/repair.tsx";
import { correctionLabel, count, duration, joined } from "../format.ts";
import { embeddingUrl, openAll } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { notesQuery, showView } from "../state/view.ts";
import { Button, Empty, Note, Segments } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { useAsync } from "../ui/use-async.ts";
import { Facets } from "./facets.tsx";
import { ResultGroup } from "./result-group.tsx";

const DOCUMENTS_A_PAGE = 10;
const PASSAGES_A_DOCUMENT = 2;
const SORTS = { relevance: "Best first", newest: "Newest first", oldest: "Oldest first" };
const TYPING_PAUSE = 70;
const PATIENCE = 250;

/** Outside the component, so that the search is still there after a look at the chat. */
const query = signal("");
const mode = signal<"best" | "keyword" | "semantic">("best");
const sort = signal<Sort>("relevance");

/** Passages like `text`. The space says that its last word is whole. */
export function searchFor(text: string): void {
  [query.value, mode.value] = [`${text} `, "best"];
  showView("search");
}

function Summary({ result: { totals, corrections, trace, evidence } }: { result: SearchResult }) {
  const { passages = 0, documents = 0 } = totals ?? {};
  return joined(
    `${count(passages, "passage")} in ${count(documents, "document")}`,
    duration(trace.stages.reduce((sum, stage) => sum + stage.milliseconds, 0)),
    ...corrections.map(correctionLabel),
    passages > 0 && evidence.verdict === "none" && "none is a close match",
  );
}

function SortMenu() {
  const items = (Object.keys(SORTS) as Sort[]).map((value) => ({
    label: SORTS[value],
    checked: value === sort.value,
    run: () => (sort.value = value),
  }));
  return (
    <Menu class="pill" items={items}>
      <ArrowDownUp /> <span class="visually-hidden">Order: </span>
      {SORTS[sort.value]}
    </Menu>
  );
}

/** Notes are no sources, so they are only pointed to. */
function InNotes({ session, text }: { session: Session; text: string }) {
  const { notes } = session.status.value;
  const { value: found = 0 } = useAsync(
    async () => (notes ? (await session.library.notebook.list(text)).length : 0),
    [text, notes],
  );
  function show() {
    notesQuery.value = text;
    showView("notes");
  }
  if (found === 0) return null;
  return (
    <Button kind="quiet" small icon={NotebookText} onClick={show}>
      {count(found, "note")}
    </Button>
  );
}

function Pager({
  page,
  pages,
  onChange,
}: {
  page: number;
  pages: number;
  onChange(page: number): void;
}) {
  if (pages <= 1 && page === 0) return null;
  return (
    <nav class="row pager" aria-label="Pages of results">
      <Button disabled={page === 0} onClick={() => onChange(page - 1)}>
        Previous
      </Button>
      <span class="hint">
        Page {page + 1} of {pages}
      </span>
      <Button disabled={page + 1 >= pages} onClick={() => onChange(page + 1)}>
        Next
      </Button>
    </nav>
  );
}

export function SearchView({ session }: { session: Session }) {
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const [facets, setFacets] = useState<FacetChoice>({});
  const text = query.value;
  const filter = session.scope.value;
  const { pending, download } = session.status.value;
  // Any other search starts at its first page.
  const asked = JSON.stringify([text, mode.value, sort.value, filter, session.also.value, facets]);
  const [turned, setTurned] = useState({ asked, page: 0 });
  const page = turned.asked === asked ? turned.page : 0;

  const search = async (options: SearchOptions) =>
    session.library.search(text, {
      mode: mode.value === "best" ? undefined : mode.value,
      typos: settings.value.answers.typos,
      prefix: !/\s$/.test(text),
      embedBudget: 0,
      filter,
      also: await openAll(session.also.value),
      ...options,
    });
  const {
    value: result,
    error,
    loading,
  } = useAsync<SearchResult | undefined>(
    async (cancelled, showMeanwhile) => {
      if (!text.trim()) return undefined;
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      cancelled.throwIfAborted();
      const paging = {
        facets,
        sort: sort.value,
        offset: page * DOCUMENTS_A_PAGE,
        limit: DOCUMENTS_A_PAGE,
        perDocument: PASSAGES_A_DOCUMENT,
      };
      if (mode.value !== "best") return search(paging);
      // While the model loads, or is busy indexing, matches by word come first.
      const byWord = () => search({ ...paging, mode: "keyword" }).then(showMeanwhile, () => {});
      const timer = setTimeout(byWord, PATIENCE);
      return search(paging).finally(() => clearTimeout(timer));
    },
    [asked, page, session.revision.value, pending === 0, !download],
  );
  const groups = useMemo(
    () =>
      (result?.totals?.listed ?? []).map((listed) => ({
        listed,
        hits: result!.hits.filter(
          (hit) => hit.source === listed.source && hit.library === listed.library,
        ),
        async loadMore(limit: number) {
          const { hits } = await search({
            facets: { sources: [listed.source] },
            perDocument: limit,
          });
          return hits.filter(({ library }) => library === listed.library);
        },
      })),
    [result],
  );
  useEffect(() => input.current?.focus(), []);

  function turnTo(next: number) {
    setTurned({ asked, page: next });
    list.current?.focus({ preventScroll: true });
    list.current?.closest(".scroll")?.scrollTo({ top: 0 });
  }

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
            onInput={(event) => (query.value = event.currentTarget.value)}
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
          {result && <SortMenu />}
        </div>
        {result?.totals && <Facets totals={result.totals} choice={facets} onChange={setFacets} />}
        <div class="row">
          <p class="hint grow" role="status" aria-busy={loading}>
            {result && <Summary result={result} />}
          </p>
          {result && <InNotes session={session} text={text} />}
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
        {groups.length > 0 && (
          <ol class="results" aria-label="Results" ref={list} tabIndex={-1}>
            {groups.map((group) => (
              <ResultGroup
                key={`${group.listed.library} ${group.listed.source}`}
                session={session}
                {...group}
              />
            ))}
          </ol>
        )}
        <Pager
          page={page}
          pages={Math.ceil((result?.totals?.documents ?? 0) / DOCUMENTS_A_PAGE)}
          onChange={turnTo}
        />
      </div>
    </div>
  );
}
