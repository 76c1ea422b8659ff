import type { ComponentChildren } from "preact";

export type Range = readonly [start: number, end: number];

/** The readers write a footnote's mark as `[^3]`. */
export function withFootnotes(text: string): ComponentChildren {
  if (!text.includes("[^")) return text;
  return text
    .split(/ ?\[\^(\d{1,4}|[ivx]{1,5}|[*†‡])\]/)
    .map((part, at) => (at % 2 === 0 ? part : <sup key={at}>{part}</sup>));
}

/** The readers write struck-out text as `~~30~~`. `draw` gets each part, and where it starts. */
export function withStrikes(
  text: string,
  draw: (part: string, start: number) => ComponentChildren,
): ComponentChildren {
  let next = 0;
  return text.split(/~~([^\s~](?:[^~\n]*[^\s~])?)~~/).map((part, at) => {
    const drawn = draw(part, next);
    next += part.length + "~~".length;
    return at % 2 === 0 ? drawn : <del key={at}>{drawn}</del>;
  });
}

/** `text`, with the given ranges in `<mark>`. They are in order, and may reach outside it. */
export function MarkedText(props: {
  text: string;
  ranges: readonly Range[];
  isCode?: boolean;
  current?: Range;
}) {
  const { text, ranges, isCode, current } = props;
  const withMarks = (part: string, offset: number) => {
    const draw = (from: number, to?: number) =>
      isCode ? part.slice(from, to) : withFootnotes(part.slice(from, to));
    const pieces: ComponentChildren[] = [];
    let at = 0;
    for (const range of ranges) {
      const start = Math.max(at, range[0] - offset);
      const end = Math.min(part.length, range[1] - offset);
      if (end <= start) continue;
      pieces.push(
        draw(at, start),
        <mark class={range[0] === current?.[0] ? "current" : undefined}>{draw(start, end)}</mark>,
      );
      at = end;
    }
    return [...pieces, draw(at)];
  };
  return <>{isCode ? withMarks(text, 0) : withStrikes(text, withMarks)}</>;
}
