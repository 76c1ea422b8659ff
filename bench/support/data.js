import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";

async function readLines(path) {
  const bytes = existsSync(path) ? await readFile(path) : gunzipSync(await readFile(`${path}.gz`));
  return String(bytes)
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

/** Stand-in documents of an abstract's length: overlapping stretches of the manual. */
async function fromDocs() {
  const folder = new URL("../../docs/", import.meta.url);
  const pages = (await readdir(folder)).filter((name) => name.endsWith(".md"));
  const text = (
    await Promise.all(pages.map((name) => readFile(new URL(name, folder), "utf8")))
  ).join(" ");
  const words = text.match(/\b[A-Za-z][a-z']*\b[,.]?/g);
  const stretch = (index, length) => {
    const start = (index * 7919) % (words.length - length);
    return words.slice(start, start + length).join(" ");
  };
  return {
    name: "the project's docs (give --data for a real corpus)",
    documents: Array.from({ length: 2000 }, (_, i) => ({
      id: `${i}`,
      title: stretch(i, 8),
      text: stretch(i, 220),
    })),
    queries: Array.from({ length: 100 }, (_, i) => stretch(i + 5000, 10)),
  };
}

/** `{ name, documents: [{ id, title, text }], queries: [text] }` */
export async function loadData(folder) {
  if (!folder) return fromDocs();
  const corpus = await readLines(join(folder, "corpus.jsonl"));
  return {
    name: basename(resolve(folder)),
    documents: corpus
      .filter(({ text }) => text.trim())
      .map(({ _id, title, text }) => ({ id: _id, title, text })),
    queries: (await readLines(join(folder, "queries.jsonl"))).map(({ text }) => text),
  };
}
