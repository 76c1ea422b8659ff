import type { Table } from "../types/answers.ts";
import { describePlace } from "./places.ts";

/** A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe. */
function cell(text: string): string {
  const inert = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** A row for each document. The text starts with a byte order mark, by which Excel knows UTF-8. */
export function tableToCsv({ question, rows }: Table): string {
  const header = ["Document", "Title", "State", question, "Sources", "Hints"];
  const body = rows.map(({ source, title, state, text, error, citations, checks }) => [
    source,
    title,
    state,
    error?.message ?? text,
    citations
      .map((citation) => {
        const quoted = citation.support ? `: “${citation.support.text}”` : "";
        return `[${citation.id}] ${describePlace(citation)}${quoted}`;
      })
      .join("\n"),
    checks.map((check) => `“${text.slice(check.start, check.end)}” ${check.message}`).join("\n"),
  ]);
  return `\ufeff${[header, ...body].map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
}
