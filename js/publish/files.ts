// Finds the files under the paths given to a command.

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { CiteletError, toFailure } from "../runtime/errors.ts";
import { checkFileSize } from "../formats/index.ts";
import { MANIFEST } from "../stores/layout.ts";
import type { FileInput } from "../types/documents.ts";

/** Hidden files, dependencies, and what Windows and Office leave beside documents. */
const CLUTTER = /^(\.|~\$|(node_modules|__MACOSX|thumbs\.db|desktop\.ini)$)/i;

async function* walk(
  file: string,
  path: string,
  above: string[],
  skip?: string,
): AsyncGenerator<FileInput> {
  try {
    const info = await stat(file);
    if (info.isFile()) {
      const data = async () => (checkFileSize(info.size), readFile(file));
      yield { path, data, date: info.mtime.toISOString().slice(0, 10) };
    }
    if (!info.isDirectory()) return;
    const real = await realpath(file);
    const names = await readdir(file);
    // A link may lead back up, and a library is no document.
    if (above.includes(real) || (above.length > 0 && (real === skip || names.includes(MANIFEST))))
      return;
    for (const name of names.filter((name) => !CLUTTER.test(name)).sort()) {
      yield* walk(join(file, name), path ? `${path}/${name}` : name, [...above, real], skip);
    }
  } catch (error) {
    // It then fails alone, as any unreadable file does.
    yield { path: path || basename(file), data: () => Promise.reject(error) };
  }
}

/** Fails unless the paths can be indexed together. Returns each with the name its files start with. */
export async function checkPaths(paths: string[], out: string): Promise<[string, string][]> {
  const skip = await realpath(out).catch(() => undefined);
  const roots = [...new Set(paths.map((path) => resolve(path)))];
  const named: [string, string][] = [];
  for (const root of roots) {
    const info = await stat(root).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ENOENT")
        throw new CiteletError("not-found", `There is no file or folder ${root}.`);
      throw new CiteletError(
        "unreadable-file",
        `Could not read ${root}: ${toFailure(error).message}`,
      );
    });
    if (info.isDirectory() && (await realpath(root)) === resolve(skip ?? out)) {
      throw new CiteletError("usage", "--out must be another folder than the one that is indexed.");
    }
    const twin = roots.find((other) => other !== root && basename(other) === basename(root));
    if (twin)
      throw new CiteletError(
        "duplicate-source",
        `${root} and ${twin} have the same name. Index a folder that holds both.`,
      );
    named.push([root, roots.length > 1 || !info.isDirectory() ? basename(root) : ""]);
  }
  return named;
}

/** A file's path is relative to its folder; with several `paths`, it starts with that one's name. */
export async function findFiles(paths: string[], out: string): Promise<FileInput[]> {
  const skip = await realpath(out).catch(() => undefined);
  const files: FileInput[] = [];
  for (const [root, name] of await checkPaths(paths, out)) {
    for await (const file of walk(root, name, [], skip)) files.push(file);
  }
  return files;
}
