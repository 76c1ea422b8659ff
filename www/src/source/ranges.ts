import type { Block, TextBox } from "citelet";
import type { Range } from "../ui/marked-text.tsx";

export const overlaps = (block: Block, [start, end]: Range) =>
  block.start < end && block.start + block.text.length > start;

/** Ranges of the document's text, as ranges of a piece of it that begins at `start`. */
export const relativeTo = (start: number, ranges: readonly Range[]): Range[] =>
  ranges.map(([from, to]) => [from - start, to - start]);

export type Rectangle = Pick<TextBox, "x" | "y" | "width" | "height">;

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Rough widths of letters in a proportional font, by which a range is placed within its line. */
function advance(text: string): number {
  let width = 0;
  for (const letter of text) {
    if (/[ ilfjtrI.,;:'’()|!-]/.test(letter)) width += 0.29;
    else if (/[mwA-Z]/.test(letter)) width += 0.71;
    else width += letter >= "\u2e80" ? 1 : 0.49;
  }
  return width;
}

/** Where a range of the document's text stands on the block's page. */
export function rectangles(block: Block, range: Range): Rectangle[] {
  const [from, to] = [range[0] - block.start, range[1] - block.start];
  return block.boxes
    .filter((box) => box.start < to && box.end > from)
    .map(({ start, end, x, y, width, height }) => {
      const line = block.text.slice(start, end);
      const whole = advance(line) || 1;
      const before = advance(block.text.slice(start, Math.max(start, from))) / whole;
      const after = advance(block.text.slice(Math.min(end, to), end)) / whole;
      const share = 1 - before - after;
      const isVertical = line.length > 2 && height > width * 1.5;
      if (isVertical) return { x, width, y: y + height * before, height: height * share };
      const left = RIGHT_TO_LEFT.test(line) ? after : before;
      return { y, height, x: x + width * left, width: width * share };
    });
}
