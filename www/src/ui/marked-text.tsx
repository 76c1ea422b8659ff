import type { ComponentChildren } from "preact";

export type Range = readonly [start: number, end: number];

/** The readers write a footnote's mark as `[^3]`. */
export function withFootnotes(text: string): ComponentChildren {
  if (!text.includes("[^")) return text;
  return text
    .split(/ ?\[\^(\d{1,4}|[ivx]{1,5}|[*†‡])\]/)
    .map((part, at) => (at % 2 === 0 ? part : <sup key={at}>{part}</sup>));
}

/** `text`, with the given ranges in `<mark>`. They are in order, and may reach outside it. */
export function MarkedText(props: { text: string; ranges: readonly Range[]; isCode?: boolean }) {
  const { text, ranges, isCode } = props;
  const draw = (from: number, to?: number) =>
    isCode ? text.slice(from, to) : withFootnotes(text.slice(from, to));
  const parts: ComponentChildren[] = [];
  let at = 0;
  for (const range of ranges) {
    const start = Math.max(at, range[0]);
    const end = Math.min(text.length, range[1]);
    if (end <= start) continue;
    parts.push(draw(at, start), <mark>{draw(start, end)}</mark>);
    at = end;
  }
  return (
    <>
      {parts}
      {draw(at)}
    </>
  );
}
