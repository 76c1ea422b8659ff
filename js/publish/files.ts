// Finds the documents in a folder.

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { checkFileSize } from "../formats/index.ts";
import { MANIFEST } from "../stores/layout.ts";
import type { FileInput } from "../types/documents.ts";
import { realPathOf } from "./paths.ts";

/** Hidden files, dependencies, and what Windows and Office leave beside documents. */
const CLUTTER = /^(\.|~\$|(node_modules|__MACOSX|thumbs\.db|desktop\.ini)$)/i;

/** The files at `root`, without the folder `out`. Their paths start with `name`, if there is one. */
export async function findFiles(root: string, out: string, name = ""): Promise<FileInput[]> {
  const skip = realPathOf(out);
  const files: FileInput[] = [];
  async function walk(file: string, path: string, above: string[]): Promise<void> {
    try {
      const info = await stat(file);
      if (info.isFile()) {
        const data = async () => (checkFileSize(info.size), readFile(file));
        files.push({ path, data, date: info.mtime.toISOString().slice(0, 10) });
      }
      if (!info.isDirectory()) return;
      const real = await realpath(file);
      const entries = await readdir(file);
      // A link may lead back up, and a library is no document.
      if (above.includes(real)) return;
      if (above.length > 0 && (real === skip || entries.includes(MANIFEST))) return;
      for (const entry of entries.filter((entry) => !CLUTTER.test(entry)).sort())
        await walk(join(file, entry), path ? `${path}/${entry}` : entry, [...above, real]);
    } catch (error) {
      // It then fails alone, as any unreadable file does.
      files.push({ path: path || basename(file), data: () => Promise.reject(error) });
    }
  }
  await walk(root, name, []);
  return files;
}
