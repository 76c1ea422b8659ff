// A review as a spreadsheet: a row for each document, and for each question its answer and sources.

import { csvOf, hintsOf, sourcesOf } from "../library/csv.ts";
import type { Row } from "../types/answers.ts";
import type { Review } from "../types/study.ts";

type Columns = Pick<Review, "columns">;

const STATES = { silent: "(Does not say)", pending: "(Not asked yet)" };
/** Excel refuses a workbook with a longer cell. */
const MAX_CELL_LENGTH = 32_767;

function cells(row: Row | undefined): string[] {
  if (row?.state === "failed") return [`(Failed: ${row.error?.message})`, ""];
  if (row?.state !== "answered") return [STATES[row?.state ?? "pending"], ""];
  return [row.text, [sourcesOf(row), hintsOf(row)].filter(Boolean).join("\n")];
}

function grid({ columns }: Columns): string[][] {
  const bySource = columns.map(({ rows }) => new Map(rows.map((row) => [row.source, row])));
  const documents = new Map(bySource.flatMap((rows) => [...rows]));
  return [
    ["Document", "Title", ...columns.flatMap(({ question }) => [question, `Sources: ${question}`])],
    ...[...documents.values()].map(({ source, title }) => [
      source,
      title,
      ...bySource.flatMap((rows) => cells(rows.get(source))),
    ]),
  ];
}

export const reviewToCsv = (review: Columns): string => csvOf(grid(review));

/** Every cell is text, so none is run as a formula. */
export async function reviewToXlsx(review: Columns): Promise<Blob> {
  const { writeXlsx } = await import("./xlsx.ts");
  return writeXlsx(grid(review).map((row) => row.map((cell) => cell.slice(0, MAX_CELL_LENGTH))));
}
