import type { Library } from "citelet";
import { useState } from "preact/hooks";
import { Button, Note } from "../ui/controls.tsx";
import { useAsync } from "../ui/use-async.ts";
import type { Bookmark } from "./pdf.ts";

const SHOWN_AT_A_TIME = 300;

interface Props {
  library: Library;
  source: string;
  /** While a PDF's pages are showing. They are preferred to its headings. */
  bookmarks?: Bookmark[];
  onRange(start: number, end: number): void;
  onPage(page: number): void;
}

export function OutlineList({ library, source, bookmarks, onRange, onPage }: Props) {
  const { value: outline, error } = useAsync(() => library.outline(source), []);
  const [limit, setLimit] = useState(SHOWN_AT_A_TIME);
  const pages = bookmarks ? [] : (outline?.pages ?? []);
  const entries = bookmarks?.length
    ? bookmarks.map((mark) => ({ ...mark, go: () => onPage(mark.page) }))
    : outline?.headings.map((heading) => ({
        ...heading,
        go: () => onRange(heading.start, heading.start + heading.text.length),
      }));

  function goToPage(event: SubmitEvent) {
    event.preventDefault();
    const wanted = Number(new FormData(event.target as HTMLFormElement).get("page"));
    const { start } = pages.find(({ page }) => page >= wanted) ?? pages.at(-1)!;
    onRange(start, start);
  }

  return (
    <nav class="outline" aria-label="Outline" id="outline">
      {pages.length > 1 && (
        <form class="row" onSubmit={goToPage}>
          <label class="row">
            Page <input type="number" name="page" min={1} required />
          </label>
          of {pages.at(-1)?.page}
          <Button small type="submit">
            Go
          </Button>
        </form>
      )}
      {error && <Note tone="error">{error.message}</Note>}
      {entries?.length === 0 && <p class="muted">This document has no headings.</p>}
      <ul>
        {entries?.slice(0, limit).map(({ text, depth, page, go }, at) => (
          <li key={at} style={{ paddingInlineStart: `${Math.min(depth, 5)}em` }}>
            <button type="button" onClick={go}>
              <bdi class="clip grow">{text}</bdi>
              {page && <span class="muted">{page}</span>}
            </button>
          </li>
        ))}
      </ul>
      {entries && entries.length > limit && (
        <Button small onClick={() => setLimit(limit + SHOWN_AT_A_TIME)}>
          More headings
        </Button>
      )}
    </nav>
  );
}
