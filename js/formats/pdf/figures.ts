// The alternative text of a tagged PDF's figures.

import type { PDFPageProxy } from "pdfjs-dist";
import type { Overlay } from "../protocol.ts";
import { union, type Box } from "./matrix.ts";

interface Tag {
  role?: string;
  alt?: string;
  /** Of marked content, such as `p12R_mc3`. */
  id?: string;
  children?: Tag[];
}

/** `drawn` has the box of each stretch of marked content that draws more than text. */
export async function figuresOf(page: PDFPageProxy, drawn: Map<number, Box>): Promise<Overlay[]> {
  const boxesOf = ({ id, children = [] }: Tag): Box[] => {
    const own = drawn.get(Number(id?.split("_mc")[1]));
    return own ? [own] : children.flatMap(boxesOf);
  };
  const figures = (tag: Tag): Overlay[] => {
    const boxes = tag.alt && /^(Figure|Formula)$/.test(tag.role ?? "") ? boxesOf(tag) : [];
    if (boxes.length === 0) return tag.children?.flatMap(figures) ?? [];
    return [{ kind: "figure", text: tag.alt!, rect: boxes.reduce(union) }];
  };
  const tree = drawn.size > 0 ? await page.getStructTree().catch(() => null) : null;
  return tree ? figures(tree as Tag) : [];
}
