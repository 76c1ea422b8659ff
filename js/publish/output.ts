// Makes a folder hold a set of files. A record there lists what was written, and nothing else is
// ever replaced or deleted.

import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CiteletError, toFailure } from "../runtime/errors.ts";

const RECORD = ".citelet-published.json";

export interface OutputFile {
  /** Relative, with forward slashes. */
  path: string;
  read(): Promise<Uint8Array>;
  /** It may replace an edited copy: the edits are merged into it, or can only be damage. */
  overridesEdits?: boolean;
}

/** The hashes of what was written at each path. A run that was cut short leaves several. */
type Written = Map<string, string[]>;

export interface Changes {
  written: number;
  unchanged: number;
  deleted: number;
  /** Of all the files, changed or not. */
  bytes: number;
  /** No longer published, but changed by someone else, and so still there. */
  kept: string[];
}

export const isPublication = (folder: string) => existsSync(join(folder, RECORD));

const hashOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex").slice(0, 32);

async function readIfThere(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

async function writeWhole(file: string, bytes: Uint8Array | string): Promise<void> {
  const draft = join(dirname(file), `.citelet-${randomUUID()}.part`);
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, bytes);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function readRecord(folder: string): Promise<Written> {
  const file = join(folder, RECORD);
  const bytes = await readIfThere(file);
  const isSound = ([path, hashes]: [string, unknown]) =>
    Array.isArray(hashes) && !path.split(/[\\/]/).includes("..");
  try {
    const entries = Object.entries<string[]>(bytes ? JSON.parse(String(bytes)).files : {});
    if (entries.every(isSound)) return new Map(entries);
  } catch {
    // Reported below.
  }
  throw new CiteletError("output-conflict", `${file} is damaged. Publish into an empty folder.`);
}

function writeRecord(folder: string, written: Written): Promise<void> {
  const files = Object.fromEntries([...written].sort(([a], [b]) => (a < b ? -1 : 1)));
  return writeWhole(join(folder, RECORD), `${JSON.stringify({ files })}\n`);
}

async function removeWithEmptyFolders(folder: string, path: string): Promise<void> {
  await rm(join(folder, path));
  for (let above = dirname(path); above !== "."; above = dirname(above)) {
    if (await rmdir(join(folder, above)).catch(() => true)) return;
  }
}

async function mirror(folder: string, files: OutputFile[]): Promise<Changes> {
  const before = await readRecord(folder);
  const after: Written = new Map();
  const changed: OutputFile[] = [];
  const inTheWay: string[] = [];
  let bytes = 0;
  for (const file of files) {
    const [wanted, present] = [await file.read(), await readIfThere(join(folder, file.path))];
    const earlier = before.get(file.path);
    bytes += wanted.length;
    if (!present?.equals(wanted)) {
      const isOurs =
        !present || (earlier && (file.overridesEdits || earlier.includes(hashOf(present))));
      if (isOurs) changed.push(file);
      else inTheWay.push(file.path);
    } else if (!earlier) continue;
    after.set(file.path, [hashOf(wanted)]);
  }
  if (inTheWay.length > 0) {
    throw new CiteletError(
      "output-conflict",
      `${folder} holds files that publish did not write, or that were edited since: ` +
        `${inTheWay.slice(0, 5).join(", ")}${inTheWay.length > 5 ? " and more" : ""}. ` +
        "Move them, or publish into another folder. Nothing was changed.",
    );
  }

  // First, so that a run that is cut short leaves no file unaccounted for.
  const both = new Map(before);
  for (const [path, hashes] of after) both.set(path, [...(before.get(path) ?? []), ...hashes]);
  await writeRecord(folder, both);
  for (const file of changed) await writeWhole(join(folder, file.path), await file.read());

  const kept: string[] = [];
  let deleted = 0;
  for (const [path, hashes] of before) {
    const present = !after.has(path) && (await readIfThere(join(folder, path)));
    if (!present) continue;
    if (hashes.includes(hashOf(present))) {
      await removeWithEmptyFolders(folder, path);
      deleted++;
    } else kept.push(path);
  }
  await writeRecord(folder, after);
  return {
    written: changed.length,
    unchanged: files.length - changed.length,
    deleted,
    bytes,
    kept,
  };
}

/** Writes the files that differ, in the order given, and then deletes those of an earlier run. */
export function writeOutput(folder: string, files: OutputFile[]): Promise<Changes> {
  return mirror(folder, files).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof CiteletError) throw error;
    const code = ["ENOSPC", "EDQUOT"].includes(error.code ?? "")
      ? "storage-full"
      : "storage-failed";
    throw new CiteletError(code, `Could not write ${folder}: ${toFailure(error).message}`);
  });
}
