// `citelet index -`: mirrors records that come as JSON Lines.

import type { Library } from "../library/library.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import type { AddOptions, AddResult, RecordInput } from "../types/documents.ts";
import type { Share } from "./shard.ts";
import { report, reportFailure } from "./terminal.ts";

const ADDED_BY = "index-records";
/** A judgement: few enough commits, and a large export is never held whole. */
const BATCH_CHARACTERS = 16e6;
const MAX_LINE_CHARACTERS = 64e6;

/** Not `readline`, which also breaks at U+2028, and JSON may have that within a string. */
async function* linesOf(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (bytes?: Uint8Array) => {
    try {
      return decoder.decode(bytes, { stream: Boolean(bytes) });
    } catch {
      throw newError("invalid-input", "The records must be in UTF-8. Nothing was removed.");
    }
  };
  let open = "";
  for await (const bytes of input) {
    const [first, ...rest] = decode(bytes).split("\n");
    const lines = [open + first, ...rest];
    open = lines.pop()!;
    yield* lines;
    if (open.length > MAX_LINE_CHARACTERS)
      throw newError("too-large", `A line can have ${MAX_LINE_CHARACTERS} characters at most.`);
  }
  yield open + decode();
}

function recordOf(line: string): RecordInput {
  const parsed = JSON.parse(line);
  if (Array.isArray(parsed)) throw new Error("It is an array. Write one object on each line.");
  const { id, text, title, url, date, tags, metadata, format } = Object(parsed);
  // A larger number has lost digits, and might pass for another row's id.
  if (typeof id !== "string" && !Number.isSafeInteger(id))
    throw new Error('It needs an "id": a string, or a whole number of up to 15 digits.');
  if (typeof text !== "string" && text !== null) throw new Error('It needs a string as "text".');
  return { id: String(id), text: text ?? "", title, url, date, tags, metadata, format };
}

/** Unless every line names its record, nothing is removed: the stream may have broken off. */
export async function mirrorRecords(
  library: Library,
  input: AsyncIterable<Uint8Array>,
  { allowEmpty, ...options }: AddOptions & { allowEmpty?: boolean },
  share: Share,
): Promise<AddResult & { removed: string[] }> {
  const earlier = (await library.list()).filter(
    ({ addedBy, source }) => addedBy === ADDED_BY && share(source),
  );
  const [results, seen] = [[] as AddResult[], new Set<string>()];
  const refused: AddResult["failed"] = [];
  let [batch, characters, number] = [[] as RecordInput[], 0, 0];

  async function save() {
    const result = await library.add(batch, { ...options, addedBy: ADDED_BY });
    result.failed.forEach(reportFailure);
    results.push(result);
    [batch, characters] = [[], 0];
  }

  for await (const line of linesOf(input)) {
    number++;
    if (!line.trim()) continue;
    try {
      const record = recordOf(line);
      if (seen.has(record.id)) throw new Error(`An earlier line has the id "${record.id}".`);
      seen.add(record.id);
      if (!share(record.id)) continue;
      batch.push(record);
      characters += line.length;
    } catch (thrown) {
      const error = { code: "invalid-input", message: toFailure(thrown).message };
      refused.push({ source: `line ${number}`, error });
      reportFailure(refused.at(-1)!);
    }
    if (characters >= BATCH_CHARACTERS) await save();
  }
  await save();
  if (seen.size + refused.length === 0 && !allowEmpty)
    throw newError(
      "empty-source",
      "No records came, so nothing was changed. Check the command that writes them, or add --allow-empty.",
    );

  const failed = [...refused, ...results.flatMap((result) => result.failed)];
  // A record that has been emptied must not go on saying what it said.
  for (const { source, error } of failed) if (error.code === "no-text") seen.delete(source);
  const gone = earlier.map(({ source }) => source).filter((source) => !seen.has(source));
  if (refused.length > 0 && gone.length > 0) report("Nothing was removed, since lines failed.");
  return {
    added: results.flatMap((result) => result.added),
    updated: results.flatMap((result) => result.updated),
    unchanged: results.flatMap((result) => result.unchanged),
    removed: refused.length > 0 ? [] : await library.remove(gone),
    failed,
  };
}
