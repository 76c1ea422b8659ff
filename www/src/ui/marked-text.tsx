import type { ComponentChildren } from "preact";

export type Range = readonly [start: number, end: number];

/** `text`, with the given ranges in `<mark>`. They are in order, and may reach outside it. */
export function MarkedText({ text, ranges }: { text: string; ranges: readonly Range[] }) {
  const parts: ComponentChildren[] = [];
  let at = 0;
  for (const range of ranges) {
    const start = Math.max(at, range[0]);
    const end = Math.min(text.length, range[1]);
    if (end <= start) continue;
    parts.push(text.slice(at, start), <mark>{text.slice(start, end)}</mark>);
    at = end;
  }
  return (
    <>
      {parts}
      {text.slice(at)}
    </>
  );
}
