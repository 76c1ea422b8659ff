// A Word document, in which each citation is a footnote.

import * as docx from "docx";
import { lexer, type MarkedToken, type Token } from "marked";
import { describePlace } from "../library/places.ts";
import type { CitedText } from "../types/answers.ts";
import { inert } from "./inert.ts";
import { evidenceOf, type Body, type Section } from "./sections.ts";

type Block = docx.Paragraph | docx.Table;

/** A marker goes through the lexer as its footnote's number between two signs that are punctuation. */
const STAND_INS = /((?: ?⸤\d+⸥)+)/;
/** What XML cannot hold. */
const NOT_XML = /[^\P{Cc}\t\n]|[\ufffe\uffff]|\p{Cs}/gu;
const INDENT = 400;

const runs = (text: string, style: docx.IRunOptions = {}) =>
  text
    .replace(NOT_XML, "")
    .split("\n")
    .map((line, at) => new docx.TextRun({ ...style, text: line, break: at > 0 ? 1 : undefined }));

const paragraph = (children: docx.ParagraphChild[], options?: docx.IParagraphOptions) =>
  new docx.Paragraph({ ...options, children });

function table(rows: docx.ParagraphChild[][][]): Block[] {
  const row = (cells: docx.ParagraphChild[][], at: number) =>
    new docx.TableRow({
      tableHeader: at === 0 || undefined,
      children: cells.map((cell) => new docx.TableCell({ children: [paragraph(cell)] })),
    });
  const columnWidths = rows[0]!.map((_, __, all) => Math.floor(9000 / all.length));
  const width = { size: 100, type: docx.WidthType.PERCENTAGE };
  return [new docx.Table({ rows: rows.map(row), width, columnWidths }), paragraph([])];
}

function withFootnotes(text: string, style: docx.IRunOptions = {}): docx.ParagraphChild[] {
  return text
    .split(STAND_INS)
    .flatMap((part, at) =>
      at % 2 === 0
        ? runs(part, style)
        : part
            .match(/\d+/g)!
            .flatMap((id, index) => [
              ...(index > 0 ? runs(",", { superScript: true }) : []),
              new docx.FootnoteReferenceRun(Number(id)),
            ]),
    );
}

function inline(tokens: Token[] = [], style: docx.IRunOptions = {}): docx.ParagraphChild[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type === "strong") return inline(token.tokens, { ...style, bold: true });
    if (token.type === "em") return inline(token.tokens, { ...style, italics: true });
    if (token.type === "codespan") return withFootnotes(token.text, { ...style, font: "Consolas" });
    if (token.type === "br") return runs("\n");
    if (token.type === "escape") return runs(token.text, style);
    if ("tokens" in token && token.tokens) return inline(token.tokens, style);
    return withFootnotes(token.raw, style);
  });
}

function blocks(tokens: Token[], depth = 0): Block[] {
  const indent = { left: INDENT * depth };
  return (tokens as MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case "space":
      case "hr":
        return [];
      case "heading":
        return paragraph(inline(token.tokens), { heading: docx.HeadingLevel.HEADING_2 });
      case "blockquote":
        return blocks(token.tokens, depth + 1);
      case "code":
        return paragraph(withFootnotes(token.text, { font: "Consolas" }), { indent });
      case "table":
        return table(
          [token.header, ...token.rows].map((cells, at) =>
            cells.map((cell) => inline(cell.tokens, { bold: at === 0 })),
          ),
        );
      case "list":
        return token.items.flatMap(({ raw, tokens: [first, ...rest] }, at) => {
          const isText = first?.type === "text" || first?.type === "paragraph";
          const text = isText ? inline([first]) : [];
          // An item keeps its number, which may be a year or a clause. Only a run of 1 is counted up.
          const label = runs(`${parseInt(raw) === 1 ? at + 1 : parseInt(raw)}. `);
          const item = token.ordered
            ? paragraph([...label, ...text], { indent: { left: indent.left + INDENT } })
            : paragraph(text, { bullet: { level: Math.min(depth, 8) } });
          return [item, ...blocks(isText || !first ? rest : [first, ...rest], depth + 1)];
        });
      default:
        return paragraph(inline([token]), { indent });
    }
  });
}

class Writer {
  readonly footnotes: Record<number, { children: docx.Paragraph[] }> = {};
  #count = 0;

  /** The text, with a stand-in for each marker that has a source. */
  #mark({ text, markers, citations }: CitedText, body: Body): string {
    const plain = text.replace(/[⸤⸥]/g, "'");
    let [marked, at] = ["", 0];
    for (const { id, start, end, support } of markers) {
      const citation = citations.find((one) => one.id === id);
      marked +=
        plain.slice(at, Math.max(at, start)) + (citation ? `⸤${++this.#count}⸥` : `[${id}]`);
      at = end;
      if (!citation) continue;
      const note = ` ${describePlace(citation, true)}${evidenceOf(body, citation, support)}`;
      this.footnotes[this.#count] = {
        children: [paragraph(runs(note.replace(/\s+/g, " ")), { style: "FootnoteText" })],
      };
    }
    return marked + plain.slice(at);
  }

  #body(body: Body): Block[] {
    const { cited, isMarkdown, remark, rows } = body;
    const text = this.#mark(cited, body);
    const cells = rows.map((row) => [
      runs(row.source),
      withFootnotes(this.#mark(row, body) || row.state),
    ]);
    const header = ["Document", "Answer"].map((name) => runs(name, { bold: true }));
    return [
      ...(isMarkdown
        ? blocks(lexer(inert(text), { breaks: true }))
        : text
            .split(/\n{2,}/)
            .map((own) => paragraph(withFootnotes(own), { indent: { left: INDENT } }))),
      ...(rows.length > 0 ? table([header, ...cells]) : []),
      ...(remark ? [paragraph(runs(remark, { italics: true }))] : []),
    ];
  }

  section({ heading, body, comment }: Section): Block[] {
    return [
      paragraph(runs(heading.replace(/\s+/g, " ")), { heading: docx.HeadingLevel.HEADING_1 }),
      ...(body ? this.#body(body) : []),
      ...(comment ? comment.split(/\n{2,}/).map((own) => paragraph(runs(own))) : []),
    ];
  }
}

export function writeDocx(title: string, sections: Section[]): Promise<Blob> {
  const writer = new Writer();
  const children = [
    paragraph(runs(title), { heading: docx.HeadingLevel.TITLE }),
    ...sections.flatMap((section) => writer.section(section)),
  ];
  const spacing = { before: 280, after: 100 };
  const styles = {
    document: { run: { font: "Calibri", size: 22 }, paragraph: { spacing: { after: 120 } } },
    heading1: { run: { size: 30, bold: true }, paragraph: { spacing, keepNext: true } },
    heading2: { run: { size: 24, bold: true }, paragraph: { spacing, keepNext: true } },
  };
  return docx.Packer.toBlob(
    new docx.Document({
      title: title.replace(NOT_XML, ""),
      creator: "Citelet",
      lastModifiedBy: "Citelet",
      styles: { default: styles },
      footnotes: writer.footnotes,
      sections: [{ children }],
    }),
  );
}
