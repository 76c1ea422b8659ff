// A stretch of a document, of a size that an agent can take in.

import type { Library } from "../../library/library.ts";
import { newError } from "../../runtime/errors.ts";
import type { Block } from "../../types/documents.ts";

interface Wanted {
  source: string;
  start?: number;
  page?: number;
  length: number;
}

async function startOf(library: Library, { source, start, page }: Wanted): Promise<number> {
  if (page === undefined) return start ?? 0;
  if (start !== undefined) throw newError("invalid-input", "Give a start or a page, not both.");
  const { pages } = await library.outline(source);
  const found = pages.find((one) => one.page === page);
  if (found) return found.start;
  const known = pages.length > 0 ? `Its last page with text is ${pages.at(-1)!.page}.` : "";
  throw newError("invalid-input", `"${source}" has no text on a page ${page}. ${known}`.trim());
}

const MARKS: Partial<Record<Block["kind"], (level: number) => string>> = {
  heading: (level) => `${"#".repeat(level)} `,
  "list-item": (level) => `${"  ".repeat(Math.max(0, level - 1))}- `,
};

/** Never within a surrogate pair. */
const boundary = (text: string, at: number) =>
  at <= 0 ? 0 : Math.min(text.length, at - Number((text.codePointAt(at - 1) ?? 0) > 0xffff));

export async function readStretch(library: Library, wanted: Wanted) {
  const start = await startOf(library, wanted);
  const end = start + wanted.length;
  const { title, blocks, after } = await library.read(wanted.source, { start, end });
  const parts: Block[] = [];
  let [reached, isCut] = [end, false];
  for (const block of blocks) {
    const [from, to] = [start, end].map((at) => boundary(block.text, at - block.start));
    const mark = from === 0 ? (MARKS[block.kind]?.(block.level) ?? "") : "";
    const text = mark + block.text.slice(from, to);
    [reached, isCut] = [block.start + to!, to! < block.text.length];
    const last = parts.at(-1);
    const places = ["page", "slide", "sheet", "chapter"] as const;
    if (!last || places.some((key) => last[key] !== block[key])) {
      parts.push({ ...block, start: block.start + from!, text });
      continue;
    }
    last.text += `\n${text}`;
    for (const key of ["rows", "lines"] as const)
      last[key] &&= [last[key][0], (block[key] ?? last[key])[1]];
  }
  const next = isCut ? reached : after > 0 ? end : undefined;
  return { source: wanted.source, title, parts, next };
}
