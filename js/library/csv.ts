import type { CitedText, Table } from "../types/answers.ts";
import { describePlace } from "./places.ts";

/** A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe. */
function cell(text: string): string {
  const inert = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** The text starts with a byte order mark, by which Excel knows UTF-8. */
export const csvOf = (rows: string[][]) =>
  `\ufeff${rows.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;

export const sourcesOf = ({ citations }: CitedText) =>
  citations
    .map((citation) => {
      const quoted = citation.support ? `: “${citation.support.text}”` : "";
      return `[${citation.id}] ${describePlace(citation)}${quoted}`;
    })
    .join("\n");

export const hintsOf = ({ text, checks }: CitedText) =>
  checks.map((check) => `“${text.slice(check.start, check.end)}” ${check.message}`).join("\n");

/** A row for each document. */
export function tableToCsv({ question, rows }: Table): string {
  const header = ["Document", "Title", "State", question, "Sources", "Hints"];
  const body = rows.map((row) => {
    const { source, title, state, text, error } = row;
    return [source, title, state, error?.message ?? text, sourcesOf(row), hintsOf(row)];
  });
  return csvOf([header, ...body]);
}
