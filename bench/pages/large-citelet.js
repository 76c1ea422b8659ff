// A large library through the public API, with an embedder that looks its vectors up.

import { Library } from "/pkg/index.js";
import { CHUNKS_PER_DOCUMENT, loadCorpus, timeQueries } from "../support/synthetic.js";

let corpus, library;

export async function prepare(name) {
  corpus = await loadCorpus(name);
}

/** The rare chunk that was split has no serial number in its second half. */
const serialOf = (text) =>
  Number(
    /\bref(\d+)/.exec(text)?.[1] ??
      [...text].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 1e7, 0),
  );

async function open() {
  const embed = async (texts, purpose) =>
    texts.map((text) =>
      purpose === "query" ? corpus.queryVector(text) : corpus.vector(serialOf(text)),
    );
  library ??= await Library.open("large", { embedder: { id: "synthetic", embed } });
}

function record(index) {
  const paragraphs = Array.from({ length: CHUNKS_PER_DOCUMENT }, (_, i) =>
    corpus.text(index * CHUNKS_PER_DOCUMENT + i),
  );
  return { id: `document-${index}`, title: "", text: paragraphs.join("\n\n") };
}

/** Adds the documents that hold these chunks, and waits for vectors, merges and graphs. */
export async function grow(from, to) {
  await open();
  const [first, end] = [from, to].map((chunks) => Math.ceil(chunks / CHUNKS_PER_DOCUMENT));
  for (let start = first; start < end; start += 500) {
    await library.add(
      Array.from({ length: Math.min(500, end - start) }, (_, i) => record(start + i)),
    );
  }
  await library.idle();
  return (await library.list()).reduce((sum, { embedded }) => sum + embedded, 0);
}

/** The time to add one more file and embed it, for each of several files from this chunk on. */
export async function addSingly(from) {
  await open();
  const times = [];
  for (let file = 0; file < 9; file++) {
    const start = performance.now();
    await library.add([record(from / CHUNKS_PER_DOCUMENT + file)]);
    await library.idle();
    times.push(performance.now() - start);
  }
  return times;
}

const search = async (query, options) =>
  (await library.search(query, { limit: 10, rerank: false, ...options })).hits;

export async function reopen() {
  const start = performance.now();
  await open();
  const { hits, notices } = await library.search(corpus.queries[0], {
    mode: "hybrid",
    rerank: false,
  });
  if (hits.length === 0 || notices.length > 0)
    throw new Error(`No full result: ${JSON.stringify(notices)}`);
  return performance.now() - start;
}

export async function queries(mode) {
  await open();
  return timeQueries(corpus.queries, (query) => search(query, { mode }));
}

/** The share of an exact scan's top ten that the default search finds. */
export async function recall(mode) {
  let [found, wanted] = [0, 0];
  for (const query of corpus.queries) {
    const exact = new Set((await search(query, { mode, exact: true })).map(({ id }) => id));
    found += (await search(query, { mode })).filter(({ id }) => exact.has(id)).length;
    wanted += exact.size;
  }
  return found / wanted;
}

export const close = () => library.close();
