// Where a saved passage is now. Its document may have been edited or read again since.

import type { Block, Library, Place } from "citelet";
import type { Passage } from "../state/view.ts";
import type { Range } from "../ui/marked-text.tsx";
import type { Highlight } from "./reader.tsx";

export interface Finding {
  blocks: Block[];
  highlight: Highlight;
  place: Place;
  isReworded?: boolean;
}

function holds(blocks: Block[], { text, lead, start, end }: Passage): boolean {
  const now = blocks.map((b) => b.text.slice(Math.max(0, start - b.start), end - b.start)).join("");
  return now.replace(/\s/g, "") === text.slice(lead).replace(/\s/g, "");
}

/** Nothing, if the document no longer has the passage or anything much like it. */
export async function findPassage(
  library: Library,
  source: string,
  passage: Passage,
  marks: Range[],
): Promise<Finding | undefined> {
  const { start, end, lead, text } = passage;
  const { blocks } = await library.read(source, { start, end });
  if (holds(blocks, passage))
    return { blocks, place: passage, highlight: { passage: [start, end], marks } };
  const now = await library.locate({ source, text, lead, start });
  if (!now) return undefined;

  const shift = now.start - start;
  const follow = async ([from, to]: Range): Promise<Range[]> => {
    if (now.exact && now.end - end === shift) return [[from + shift, to + shift]];
    const marked = text.slice(lead + from - start, lead + to - start);
    const at = await library.locate({ source, text: marked, start: Math.max(0, from + shift) });
    return at && at.start < now.end && at.end > now.start ? [[at.start, at.end]] : [];
  };
  const found = (await library.read(source, now)).blocks;
  return {
    blocks: found,
    // One block's rows and lines are not those of the passage.
    place: { ...found[0], rows: undefined, lines: undefined },
    highlight: {
      passage: [now.start, now.end],
      marks: (await Promise.all(marks.map(follow))).flat(),
    },
    isReworded: !now.exact,
  };
}
