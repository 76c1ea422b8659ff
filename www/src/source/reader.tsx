// A document's text, laid out for reading, a stretch at a time.

import type { Block, Library } from "citelet";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { placeLabel } from "../format.ts";
import { Button, Note } from "../ui/controls.tsx";
import { MarkedText, type Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";
import type { Bookkeeper } from "../state/positions.ts";
import { overlaps, relativeTo } from "./ranges.ts";
import { ZoomButtons } from "./zoom-buttons.tsx";

export interface Highlight {
  passage: Range;
  marks: readonly Range[];
  /** The passage is then one of the marks: the current match of a search. */
  isMatch?: boolean;
}

const STRETCH = 20_000;
const ZOOMS = [0.85, 1, 1.2, 1.5];
const MARGIN = 8;
const CELL_SEPARATOR = " | ";

const endOf = (block: Block) => block.start + block.text.length;
const isTable = (block: Block) => block.kind.startsWith("table");
const sectionOf = ({ page, slide, sheet, chapter }: Block) =>
  placeLabel({ page, slide, sheet, chapter });

/** Runs of blocks that are drawn as one: a table, a list, or a single block. */
function group(blocks: Block[]): [Block, ...Block[]][] {
  const groups: [Block, ...Block[]][] = [];
  for (const block of blocks) {
    const last = groups.at(-1);
    const continues =
      last &&
      sectionOf(last[0]) === sectionOf(block) &&
      (block.kind === "table-row"
        ? isTable(last[0])
        : block.kind === "list-item" && last[0].kind === "list-item");
    if (continues) last.push(block);
    else groups.push([block]);
  }
  return groups;
}

function Group({ blocks, highlight }: { blocks: [Block, ...Block[]]; highlight?: Highlight }) {
  // A search may have thousands, and a table as many cells.
  const marks = (highlight?.marks ?? []).filter(
    ([start, end]) => end > blocks[0].start && start < endOf(blocks.at(-1)!),
  );
  const current = highlight?.isMatch ? [highlight.passage] : [];
  const marked = (text: string, start: number) => (
    <MarkedText
      text={text}
      ranges={relativeTo(start, marks)}
      current={relativeTo(start, current)[0]}
      isCode={blocks[0].kind === "code"}
    />
  );
  const cited = (block: Block) =>
    highlight && !highlight.isMatch && overlaps(block, highlight.passage) ? "cited" : "";

  function cells(row: Block): ComponentChildren {
    const Cell = row.kind === "table-header" ? "th" : "td";
    let start = row.start;
    return row.text.split(CELL_SEPARATOR).map((text) => {
      const cell = (
        <Cell key={start} class={text.length > 24 ? "long" : ""}>
          {marked(text, start)}
        </Cell>
      );
      start += text.length + CELL_SEPARATOR.length;
      return cell;
    });
  }

  const [first] = blocks;
  if (isTable(first)) {
    return (
      <div class="table-scroll" tabIndex={0}>
        <table>
          <tbody>
            {blocks.map((row) => (
              <tr key={row.start} data-start={row.start} class={cited(row)}>
                {first.rows && <td class="row-number">{row.rows?.[0]}</td>}
                {cells(row)}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  }
  if (first.kind === "list-item") {
    return (
      <ul>
        {blocks.map((item) => (
          <li
            key={item.start}
            data-start={item.start}
            class={cited(item)}
            dir="auto"
            style={{ marginInlineStart: `${Math.min(5, Math.max(0, item.level - 1)) * 1.25}em` }}
          >
            {marked(item.text, item.start)}
          </li>
        ))}
      </ul>
    );
  }
  const Tag = first.kind === "heading" ? "h3" : first.kind === "code" ? "pre" : "p";
  return (
    <Tag
      class={`is-${first.kind} level-${first.level} ${cited(first)}`}
      data-start={first.start}
      dir="auto"
    >
      {marked(first.text, first.start)}
    </Tag>
  );
}

/** Centres the highlight in its scrolling box, and moves nothing else on the page. */
export function centre(scroller: HTMLElement, target: Element | null | undefined): void {
  if (!target) return;
  const [box, at] = [scroller.getBoundingClientRect(), target.getBoundingClientRect()];
  scroller.scrollTop += at.top - box.top - Math.max(24, (box.height - at.height) * 0.35);
}

const blocksIn = (box: HTMLElement) => [...box.querySelectorAll<HTMLElement>("[data-start]")];

interface Props {
  library: Library;
  source: string;
  /** The view moves to each new one. With none at first, it is where the document was left. */
  highlight?: Highlight;
  position: Bookkeeper;
}

export function Reader({ library, source, highlight, position }: Props) {
  const [left] = useState(position.left.text ?? 0);
  const around = ([from, to]: Range): Range => [Math.max(0, from - STRETCH / 2), to + STRETCH];
  const [[start, end], setStretch] = useState(around(highlight?.passage ?? [left, left]));
  const { value: text, error } = useAsync(
    async () => ({ ...(await library.read(source, { start, end })), start, end }),
    [start, end],
  );
  const [zoom, setZoom] = useState(ZOOMS.indexOf(1));
  const scroller = useRef<HTMLDivElement>(null);
  const placed = useRef<Highlight | "left" | undefined>(undefined);
  const top = useRef(left);

  function putOnTop(offset: number) {
    const box = scroller.current!;
    const block = blocksIn(box).findLast(({ dataset }) => Number(dataset.start) <= offset);
    if (offset === 0 || !block) return box.scrollTo({ top: 0 });
    box.scrollTop += block.getBoundingClientRect().top - box.getBoundingClientRect().top - MARGIN;
  }

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!text || !box || (highlight ? placed.current === highlight : placed.current)) return;
    const [from, to] = highlight?.passage ?? [left, left];
    if (from < text.start || to > text.end) return setStretch(around([from, to]));
    // The document may have become shorter since it was left.
    if (!highlight && text.blocks.length === 0 && start > 0) return setStretch([0, end]);
    placed.current = highlight ?? "left";
    const mark =
      highlight?.marks.length && box.querySelector(highlight.isMatch ? "mark.current" : "mark");
    if (mark) {
      centre(box, mark);
      mark.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else putOnTop(from);
  }, [text, highlight]);
  useLayoutEffect(() => void (placed.current && putOnTop(top.current)), [zoom]);

  function onScroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    const edge = box.getBoundingClientRect().top + 2 * MARGIN;
    const first = blocksIn(box).find((block) => block.getBoundingClientRect().bottom > edge);
    if (!first || Number(first.dataset.start) === top.current) return;
    position.save({ text: (top.current = Number(first.dataset.start)) });
  }

  const groups = useMemo(() => group(text?.blocks ?? []), [text]);
  return (
    <>
      <div
        class="panel-scroll"
        ref={scroller}
        tabIndex={0}
        role="region"
        aria-label="Document text"
        onScroll={onScroll}
      >
        <div class="reader prose" style={{ zoom: ZOOMS[zoom] }}>
          {error && <Note tone="error">{error.message}</Note>}
          {!!text?.before && (
            <Button small onClick={() => setStretch([Math.max(0, start - STRETCH), end])}>
              Show earlier text
            </Button>
          )}
          {groups.flatMap((blocks, index) => {
            const [first] = blocks;
            const section = sectionOf(first);
            const previous = groups[index - 1]?.[0];
            const isNamed =
              first.kind === "heading" && first.text.toLowerCase() === section.toLowerCase();
            return [
              section && !isNamed && section !== (previous && sectionOf(previous)) && (
                <div key={`at ${first.start}`} class="section-mark">
                  {section}
                </div>
              ),
              <Group key={first.start} blocks={blocks} highlight={highlight} />,
            ];
          })}
          {!!text?.after && (
            <Button small onClick={() => setStretch([start, end + 2 * STRETCH])}>
              Show more
            </Button>
          )}
        </div>
      </div>
      <div class="reader-bar">
        <span class="grow" />
        <ZoomButtons step={zoom} steps={ZOOMS.length} onChange={setZoom} />
      </div>
    </>
  );
}
