// Reads a BEIR folder, or a user's own file of questions.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { newError, toFailure } from "../../runtime/errors.ts";
import { readFailure } from "../../stores/file-errors.ts";
import type { RecordInput } from "../../types/documents.ts";
import type { Turn } from "../../types/search.ts";
import type { Question } from "../../generated/core.ts";

type Row = Record<string, unknown>;

const invalid = (place: string, cause: string) => newError("invalid-dataset", `${place}: ${cause}`);

async function textOf(file: string): Promise<string> {
  try {
    let bytes = await readFile(file);
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = gunzipSync(bytes);
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw readFailure(file, error, "invalid-dataset");
  }
}

/** Each line that is not blank, with its place for errors. */
const linesOf = (text: string, file: string) =>
  text
    .split(/\r\n|\n|\r/)
    .flatMap((line, index) => (line.trim() ? [{ line, place: `${file}, line ${index + 1}` }] : []));

/** From JSON Lines, or from one JSON list. */
async function rowsOf(file: string): Promise<{ row: Row; place: string }[]> {
  const text = await textOf(file);
  const parse = (json: string, place: string): unknown => {
    try {
      return JSON.parse(json);
    } catch (error) {
      throw invalid(place, toFailure(error).message);
    }
  };
  if (text.trimStart().startsWith("[")) {
    return (parse(text, file) as unknown[]).map((row, index) => ({
      row: Object(row) as Row,
      place: `${file}, entry ${index + 1}`,
    }));
  }
  return linesOf(text, file).map(({ line, place }) => ({
    row: Object(parse(line, place)) as Row,
    place,
  }));
}

function field(row: Row, names: string[], place: string): string {
  const value = names.map((name) => row[name]).find((value) => value !== undefined);
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw invalid(place, `"${names[0]}" is missing, or is not text.`);
}

function historyOf({ history = [] }: Row, place: string): Turn[] {
  if (!Array.isArray(history)) throw invalid(place, '"history" must be a list of turns.');
  return history.map((turn: Row) => ({
    role: field(Object(turn), ["role", "speaker"], place) === "user" ? "user" : "assistant",
    content: field(turn, ["content", "text"], place),
  }));
}

function firstOf(folder: string, names: string[]): string {
  const file = names.map((name) => join(folder, name)).find(existsSync);
  if (file) return file;
  throw newError("not-found", `${folder} has no ${names.join(" or ")}.`);
}

async function readGrades(file: string): Promise<Map<string, Record<string, number>>> {
  const grades = new Map<string, Record<string, number>>();
  for (const [index, { line, place }] of linesOf(await textOf(file), file).entries()) {
    const cells = line
      .trim()
      .split(line.includes("\t") ? "\t" : / +/)
      .map((cell) => cell.trim());
    // TREC's form has a fourth, unused column in second place.
    const [query, document, grade] = [cells[0]!, cells.at(-2)!, Number(cells.at(-1))];
    if (index === 0 && cells.length >= 3 && Number.isNaN(grade)) continue;
    if (![3, 4].includes(cells.length) || !Number.isInteger(grade)) {
      throw invalid(
        place,
        "expected a query's id, a document's id and a whole number, with tabs between.",
      );
    }
    if (grade > 0) grades.set(query, { ...grades.get(query), [document]: grade });
  }
  return grades;
}

export async function readBeir(
  folder: string,
): Promise<{ records: RecordInput[]; questions: Question[] }> {
  const grades = await readGrades(firstOf(folder, ["qrels.tsv", "qrels/test.tsv"]));
  const queries = firstOf(folder, ["queries.jsonl", "queries.jsonl.gz"]);
  const questions = (await rowsOf(queries)).flatMap(({ row, place }) => {
    const id = field(row, ["_id", "id"], place);
    const judged = grades.get(id);
    return judged
      ? [{ id, text: field(row, ["text"], place), history: historyOf(row, place), grades: judged }]
      : [];
  });
  const asked = new Set(questions.map(({ id }) => id));
  const missing = [...grades.keys()].find((id) => !asked.has(id));
  if (missing !== undefined) throw invalid(queries, `the judged query "${missing}" is missing.`);
  const records = (await rowsOf(firstOf(folder, ["corpus.jsonl", "corpus.jsonl.gz"]))).map(
    ({ row, place }) => ({
      id: field(row, ["_id", "id"], place),
      title: typeof row.title === "string" ? row.title : "",
      text: field(row, ["text"], place),
    }),
  );
  return { records, questions };
}

/** `known` holds the library's sources: a mistyped one would otherwise count as a miss. */
export async function readQuestions(file: string, known: Set<string>): Promise<Question[]> {
  return (await rowsOf(file)).map(({ row, place }, index) => {
    const listed = row.sources ?? row.source;
    if (listed === undefined)
      throw invalid(place, '"sources" is missing. Give [] if the documents have no answer.');
    const sources = [listed].flat().map(String);
    const unknown = sources.find((source) => !known.has(source));
    if (unknown !== undefined) throw invalid(place, `the library has no document "${unknown}".`);
    return {
      id: row.id === undefined ? String(index + 1) : field(row, ["id"], place),
      text: field(row, ["question"], place),
      history: historyOf(row, place),
      grades: Object.fromEntries(sources.map((source) => [source, 1])),
      answer: row.answer === undefined ? undefined : field(row, ["answer"], place),
      span: row.span as Question["span"],
    };
  });
}
