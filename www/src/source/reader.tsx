// A document's text, laid out for reading, a stretch at a time.

import type { Block, Library } from "citelet";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { placeLabel } from "../format.ts";
import { Button, Note } from "../ui/controls.tsx";
import { MarkedText, type Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";
import { overlaps, relativeTo } from "./ranges.ts";

export interface Highlight {
  passage: Range;
  marks: readonly Range[];
}

const STRETCH = 20_000;
const CELL_SEPARATOR = " | ";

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
  const marks = highlight?.marks ?? [];
  const marked = (text: string, start: number) => (
    <MarkedText text={text} ranges={relativeTo(start, marks)} isCode={blocks[0].kind === "code"} />
  );
  const cited = (block: Block) => (highlight && overlaps(block, highlight.passage) ? "cited" : "");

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
              <tr key={row.start} class={cited(row)}>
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
    <Tag class={`is-${first.kind} level-${first.level} ${cited(first)}`} dir="auto">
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

export function Reader(props: { library: Library; source: string; highlight?: Highlight }) {
  const { library, source, highlight } = props;
  const [from = 0, to = 0] = highlight?.passage ?? [];
  const [start, setStart] = useState(Math.max(0, from - STRETCH / 2));
  const [end, setEnd] = useState(to + STRETCH);
  const { value: text, error } = useAsync(() => library.read(source, { start, end }), [start, end]);
  const scroller = useRef<HTMLDivElement>(null);
  const isPlaced = useRef(false);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!text || !box || isPlaced.current) return;
    isPlaced.current = true;
    centre(box, box.querySelector("mark") ?? box.querySelector(".cited"));
  }, [text]);

  const groups = group(text?.blocks ?? []);
  return (
    <div class="panel-scroll" ref={scroller} tabIndex={0} role="region" aria-label="Document text">
      <div class="reader prose">
        {error && <Note tone="error">{error.message}</Note>}
        {!!text?.before && (
          <Button small onClick={() => setStart(Math.max(0, start - STRETCH))}>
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
          <Button small onClick={() => setEnd(end + 2 * STRETCH)}>
            Show more
          </Button>
        )}
      </div>
    </div>
  );
}
