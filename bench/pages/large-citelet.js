// A large library through the public API, with an embedder that looks its vectors up.

import { Library } from "/pkg/index.js";
import { CHUNKS_PER_DOCUMENT, loadCorpus, timeQueries } from "../support/synthetic.js";

const DOCUMENTS_A_CALL = 500;
/** One in so many documents has each tag. */
const TAGS = 10;
const FILTER = { tags: ["tag-3"] };

let corpus, library;
/** Spent on making texts and vectors. */
let corpusMilliseconds = 0;

export async function prepare(name) {
  corpus = await loadCorpus(name);
}

function madeBy(make) {
  const start = performance.now();
  const made = make();
  corpusMilliseconds += performance.now() - start;
  return made;
}

/** The rare chunk that was split has no serial number in its second half. */
const serialOf = (text) =>
  Number(
    /\bref(\d+)/.exec(text)?.[1] ??
      [...text].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 1e7, 1e7) + 1e7,
  );

export async function open(options) {
  const vectorOf = (text, purpose) =>
    purpose === "query" ? corpus.queryVector(text) : corpus.vector(serialOf(text));
  const embed = async (texts, purpose) => madeBy(() => texts.map((it) => vectorOf(it, purpose)));
  library ??= await Library.open("large", { embedder: { id: "synthetic", embed }, ...options });
}

function record(index) {
  const paragraphs = Array.from({ length: CHUNKS_PER_DOCUMENT }, (_, i) =>
    corpus.text(index * CHUNKS_PER_DOCUMENT + i),
  );
  return {
    id: `document-${index}`,
    title: "",
    text: paragraphs.join("\n\n"),
    tags: [`tag-${index % TAGS}`],
  };
}

/** Adds the documents that hold these chunks, and waits for vectors, merges and graphs. */
export async function grow(from, to) {
  await open();
  const [first, end] = [from, to].map((chunks) => Math.ceil(chunks / CHUNKS_PER_DOCUMENT));
  let refused = [];
  for (let start = first; start < end && refused.length === 0; start += DOCUMENTS_A_CALL) {
    const length = Math.min(DOCUMENTS_A_CALL, end - start);
    const records = madeBy(() => Array.from({ length }, (_, i) => record(start + i)));
    refused = (await library.add(records)).failed;
  }
  await library.idle();
  const other = refused.find(({ error }) => error.code !== "library-full");
  if (other) throw new Error(other.error.message);
  const { chunks } = library.status;
  return {
    chunks,
    files: (await library.files()).length,
    corpusSeconds: corpusMilliseconds / 1000,
  };
}

/** The time of each of several changes, to the end of the work that follows, and the bytes put. */
export async function changes(kind, documents) {
  await open({ assets: "/pkg/counted/" });
  await library.idle();
  let bytes = 0;
  new BroadcastChannel("puts").addEventListener("message", ({ data }) => (bytes += data));
  const measured = [];
  for (let turn = 1; turn <= (kind === "remove" ? 1 : 21); turn++) {
    const old = record((turn * 7919) % documents);
    const change = {
      edit: () => library.add([{ ...old, text: old.text.replace(/ \S+/, " amended") }]),
      tag: () => library.tag(old.id, [...old.tags, "seen"]),
      remove: () => library.remove(old.id),
    }[kind];
    const [start, before] = [performance.now(), bytes];
    await change();
    await library.idle();
    const milliseconds = performance.now() - start;
    // The counts come by another channel.
    await new Promise((resolve) => setTimeout(resolve, 50));
    measured.push({ milliseconds, bytes: bytes - before });
  }
  return measured;
}

/** What a library of these records stores for each byte of text, with no vectors and no originals. */
export async function storedShare(given) {
  const own = await Library.open(crypto.randomUUID(), { keywordOnly: true });
  const count = given.length ?? given / CHUNKS_PER_DOCUMENT;
  await own.add(given.length ? given : Array.from({ length: count }, (_, at) => record(at)));
  await own.idle();
  const text = (await own.list()).reduce((sum, { textBytes }) => sum + textBytes, 0);
  let stored = 0;
  for await (const part of own.exportStream()) stored += part.length;
  await own.close();
  return stored / text;
}

/** How many different words so many chunks have, apart from the serial numbers, and how many in all. */
export function vocabulary(chunks) {
  const [different, all] = [new Set(), { words: 0 }];
  for (let chunk = 0; chunk < chunks; chunk++) {
    const words = corpus
      .text(chunk)
      .toLowerCase()
      .match(/[a-z]+\b/g);
    all.words += words.length;
    for (const word of words) different.add(word);
  }
  return { ...all, different: different.size };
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

/** The time until a library that has just been opened has read ahead all that it will. */
export async function warm() {
  const start = performance.now();
  await open();
  await library.warm();
  return performance.now() - start;
}

export async function queries(mode, isFiltered) {
  await open();
  const filter = isFiltered ? FILTER : undefined;
  return timeQueries(corpus.queries, (query) => search(query, { mode, filter }));
}

/** Each query's longest word: as it is, cut to a prefix, or with two letters swapped. */
export async function lookups(kind) {
  await open();
  const longest = (query) =>
    query
      .toLowerCase()
      .match(/[a-z]+/g)
      .reduce((a, b) => (b.length > a.length ? b : a));
  const typed = {
    plain: (word) => word,
    prefix: (word) => `${word.slice(0, 4)}*`,
    typo: (word) => word.slice(0, 4) + word[5] + word[4] + word.slice(6),
    references: (_, at) => (at % 2 ? "ref*" : "re*"),
  }[kind];
  const times = [];
  for (const [at, word] of [...new Set(corpus.queries.map(longest))].entries()) {
    const start = performance.now();
    const found = await search(typed(word, at), { mode: "keyword" });
    if (found.length > 0) times.push(performance.now() - start);
  }
  return times;
}

/** The share of an exact scan's top ten that the default search finds. */
export async function recall(mode, isFiltered) {
  const filter = isFiltered ? FILTER : undefined;
  let [found, wanted] = [0, 0];
  for (const query of corpus.queries) {
    const exact = new Set((await search(query, { mode, filter, exact: true })).map(({ id }) => id));
    found += (await search(query, { mode, filter })).filter(({ id }) => exact.has(id)).length;
    wanted += exact.size;
  }
  return found / wanted;
}

export const close = () => library.close();
