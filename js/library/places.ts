import type { Source } from "../types/answers.ts";

/** A source's file and place in words, such as `lease.pdf, page 3`. */
export function describePlace(passage: Source, withDate = false): string {
  const { source, page, slide, sheet, rows, chapter, lines, date } = passage;
  const span = (unit: string, [first, last]: [number, number]) =>
    first === last ? `${unit} ${first}` : `${unit}s ${first}–${last}`;
  const parts = [
    source,
    chapter,
    page && `page ${page}`,
    slide && `slide ${slide}`,
    sheet && `sheet ${sheet}`,
    rows && span("row", rows),
    lines && span("line", lines),
    withDate && date,
  ];
  return parts.filter(Boolean).join(", ");
}
