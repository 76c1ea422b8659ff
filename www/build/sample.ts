// Adds the sample library to the app. A file NAME.pdf.md is typeset as NAME.pdf.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { lexer } from "marked";
import { PDFDocument, StandardFonts, rgb, type PDFFont } from "pdf-lib";
import type { Plugin } from "vite";

const [WIDTH, HEIGHT, MARGIN] = [420, 595, 46];

function wrap(text: string, font: PDFFont, size: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    const fits = lines.length > 0 && font.widthOfTextAtSize(longer, size) <= WIDTH - 2 * MARGIN;
    if (fits) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

async function typeset(markdown: string): Promise<Uint8Array> {
  // Without dates in it, the same text gives the same bytes.
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const body = await pdf.embedFont(StandardFonts.TimesRoman);
  const bold = await pdf.embedFont(StandardFonts.HelveticaBold);
  let page = pdf.addPage([WIDTH, HEIGHT]);
  let y = HEIGHT - MARGIN;

  for (const token of lexer(markdown)) {
    if (token.type !== "heading" && token.type !== "paragraph") continue;
    const isHeading = token.type === "heading";
    const isTitle = isHeading && token.depth === 1;
    if (isTitle) pdf.setTitle(token.text);
    const font = isHeading ? bold : body;
    const size = isTitle ? 22 : isHeading ? 13 : 11.5;
    const color = isHeading ? rgb(0.1, 0.2, 0.35) : rgb(0.1, 0.1, 0.1);
    const lines = wrap(token.text, font, size);
    const leading = size * 1.35;
    // A heading needs room for the paragraph that follows it.
    if (y - lines.length * leading - (isHeading ? 110 : 0) < MARGIN) {
      page = pdf.addPage([WIDTH, HEIGHT]);
      y = HEIGHT - MARGIN;
    }
    if (isHeading) y -= 6;
    for (const line of lines) {
      y -= leading;
      page.drawText(line, { x: MARGIN, y, font, size, color });
    }
    y -= 8;
  }
  return pdf.save();
}

export function sample(folder: string): Plugin {
  return {
    name: "citelet-sample",
    async generateBundle() {
      const names: string[] = [];
      for (const file of (await readdir(folder)).sort()) {
        const bytes = await readFile(join(folder, file));
        const name = file.replace(/\.pdf\.md$/, ".pdf");
        const source = name === file ? bytes : await typeset(bytes.toString());
        // Under a neutral name, since some hosts rewrite or redirect .html and .md files.
        this.emitFile({ type: "asset", fileName: `sample/${name}.bin`, source });
        names.push(name);
      }
      this.emitFile({
        type: "asset",
        fileName: "sample/index.json",
        source: JSON.stringify(names),
      });
    },
  };
}
