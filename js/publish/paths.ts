import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { newError, type ErrorCode } from "../runtime/errors.ts";

/** With links resolved, as far as the path exists. */
export function realPathOf(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync.native(full);
  return dirname(full) === full ? full : join(realPathOf(dirname(full)), basename(full));
}

/** The path from `outer` to `inner`, with forward slashes, if that lies in it or is it. */
export function pathWithin(outer: string, inner: string): string | undefined {
  const way = relative(realPathOf(outer), realPathOf(inner));
  return way.split(sep)[0] === ".." || isAbsolute(way) ? undefined : way.replaceAll(sep, "/");
}

/** The files under a folder, if there is one: relative, with forward slashes, and sorted. */
export function pathsIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath ?? entry.path, entry.name)))
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
}

/** `codeForFile` is the error if something else is there. */
export function expectFolder(path: string, codeForFile: ErrorCode): void {
  if (typeof path !== "string")
    throw newError("invalid-input", "The folder must be a path, as a string.");
  if (!existsSync(path)) throw newError("not-found", `There is no folder ${resolve(path)}.`);
  if (!statSync(path).isDirectory()) throw newError(codeForFile, `${path} is not a folder.`);
}
