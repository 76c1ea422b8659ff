// Makes a folder hold a set of files, and replaces or deletes none of anyone else's. Synchronous,
// since a library is thousands of small files, and a build has nothing else to do.

import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { newError } from "../runtime/errors.ts";
import { renameWhenFreeSync } from "../runtime/platform/rename.ts";
import { pathsIn } from "./paths.ts";

/** Lists what was written, so that a later run can tell it from the files of others. */
export const RECORD = ".citelet-published.json";

export interface OutputFile {
  /** Relative, with forward slashes. */
  path: string;
  read(): Uint8Array;
  /** It may replace an edited copy: the edits are merged into it, or can only be damage. */
  overridesEdits?: boolean;
}

/** The hashes of what was written at each path. A run that was cut short leaves several. */
type Written = Map<string, string[]>;

const hashOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex").slice(0, 32);

export const readIfThere = (file: string) =>
  fs.statSync(file, { throwIfNoEntry: false }) && fs.readFileSync(file);

export function writeWhole(file: string, bytes: Uint8Array | string): void {
  const draft = join(dirname(file), `.citelet-${randomUUID()}.part`);
  fs.mkdirSync(dirname(file), { recursive: true });
  try {
    fs.writeFileSync(draft, bytes);
    renameWhenFreeSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function readRecord(folder: string): Written {
  const file = join(folder, RECORD);
  const bytes = readIfThere(file);
  const isSound = ([path, hashes]: [string, unknown]) =>
    Array.isArray(hashes) && !path.split(/[\\/]/).includes("..");
  try {
    const entries = Object.entries<string[]>(bytes ? JSON.parse(String(bytes)).files : {});
    if (entries.every(isSound)) return new Map(entries);
  } catch {
    // Reported below.
  }
  throw newError("output-conflict", `${file} is damaged. Publish into an empty folder.`);
}

function writeRecord(folder: string, written: Written): void {
  const files = Object.fromEntries([...written].sort(([a], [b]) => (a < b ? -1 : 1)));
  writeWhole(join(folder, RECORD), `${JSON.stringify({ files })}\n`);
}

function removeWithEmptyFolders(folder: string, path: string): void {
  fs.rmSync(join(folder, path));
  try {
    for (let above = dirname(path); above !== "."; above = dirname(above))
      fs.rmdirSync(join(folder, above));
  } catch {
    // It holds other files.
  }
}

/**
 * Writes the files that differ, in the order given, and then deletes those of an earlier run. An
 * unchanged file keeps its date, which some deployment tools go by.
 *
 * `ownNames` is for a folder that is set aside for us, and so needs no record: there, `files`
 * replace whatever they meet, and any other path that matches is an earlier run's.
 */
export function writeOutput(folder: string, files: OutputFile[], ownNames?: RegExp) {
  const before: Written = ownNames
    ? new Map(pathsIn(folder).flatMap((path) => (ownNames.test(path) ? [[path, []]] : [])))
    : readRecord(folder);
  const isOurs = (path: string, present: Buffer) =>
    ownNames !== undefined || before.get(path)?.includes(hashOf(present));
  const after: Written = new Map();
  const changed: OutputFile[] = [];
  const inTheWay: string[] = [];
  let bytes = 0;
  for (const file of files) {
    const { path, overridesEdits } = file;
    const [wanted, present] = [file.read(), readIfThere(join(folder, path))];
    bytes += wanted.length;
    if (!present?.equals(wanted)) {
      const isFree = !present || (overridesEdits && before.has(path)) || isOurs(path, present);
      if (isFree) changed.push(file);
      else inTheWay.push(path);
    } else if (!before.has(path)) continue;
    after.set(path, [hashOf(wanted)]);
  }
  if (inTheWay.length > 0) {
    throw newError(
      "output-conflict",
      `${folder} holds files that publish did not write, or that were edited since: ` +
        `${inTheWay.slice(0, 5).join(", ")}${inTheWay.length > 5 ? " and more" : ""}. ` +
        "Move them, or publish into another folder. Nothing was changed.",
    );
  }

  // First, so that a run that is cut short leaves no file unaccounted for.
  const both = new Map(before);
  for (const [path, hashes] of after) both.set(path, [...(before.get(path) ?? []), ...hashes]);
  if (!ownNames) writeRecord(folder, both);
  for (const file of changed) writeWhole(join(folder, file.path), file.read());

  const kept: string[] = [];
  let deleted = 0;
  for (const path of before.keys()) {
    const present = !after.has(path) && readIfThere(join(folder, path));
    if (!present) continue;
    if (isOurs(path, present)) {
      removeWithEmptyFolders(folder, path);
      deleted++;
    } else kept.push(path);
  }
  if (!ownNames) writeRecord(folder, after);
  const written = changed.length;
  return { written, unchanged: files.length - written, deleted, bytes, kept };
}
