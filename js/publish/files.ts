// Finds the documents in a folder.

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { checkFileSize } from "../formats/index.ts";
import { readFailure } from "../stores/file-errors.ts";
import { MANIFEST } from "../stores/layout.ts";
import type { FileInput } from "../types/documents.ts";
import { realPathOf } from "./paths.ts";

/** Hidden files, dependencies, and what Windows and Office leave beside documents. */
const CLUTTER = /^(\.|~\$|(node_modules|__MACOSX|thumbs\.db|desktop\.ini)$)/i;
export const isClutter = (name: string) => CLUTTER.test(name);

/**
 * The files at `root`, without the folder `out`. Their paths start with `name`, if there is one. A
 * folder is read once, however many links lead to it, and under its own path if it has one there.
 */
export async function findFiles(root: string, out: string, name = ""): Promise<FileInput[]> {
  const skip = realPathOf(out);
  const files: FileInput[] = [];
  const seen = new Set<string>();
  const links: [file: string, path: string][] = [];
  async function walk(file: string, path: string): Promise<void> {
    try {
      const info = await stat(file);
      if (info.isFile()) {
        const data = async () => (checkFileSize(info.size), readFile(file));
        files.push({ path, data, date: info.mtime.toISOString().slice(0, 10) });
      }
      if (!info.isDirectory()) return;
      const real = await realpath(file);
      if (seen.has(real)) return;
      const entries = await readdir(file, { withFileTypes: true });
      seen.add(real);
      // A library is no document.
      if (file !== root && (real === skip || entries.some((one) => one.name === MANIFEST))) return;
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        if (isClutter(entry.name)) continue;
        const [inner, innerPath] = [
          join(file, entry.name),
          path ? `${path}/${entry.name}` : entry.name,
        ];
        if (entry.isSymbolicLink()) links.push([inner, innerPath]);
        else await walk(inner, innerPath);
      }
    } catch (error) {
      if (!path) throw readFailure(root, error);
      // It then fails alone, as any unreadable file does.
      files.push({ path, data: () => Promise.reject(error) });
    }
  }
  await walk(root, name);
  for (const link of links) await walk(...link);
  return files;
}
