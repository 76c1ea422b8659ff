// Citelet as a site uses it: the public API, with its own model.

import { Library } from "/pkg/index.js";

let library;

export async function index(records, options) {
  library = await Library.open("bench", options);
  await library.add(records);
  await library.idle();
  const documents = await library.list();
  if (documents.some(({ chunks, embedded }) => embedded !== chunks))
    throw new Error("Not all was embedded.");
}

/** The texts that Citelet embeds for these records, so that a peer can be given the same. */
export async function chunksOf(records) {
  const chunks = [];
  const embed = async (texts) => (chunks.push(...texts), texts.map((text) => [1, text.length]));
  await index(records, { embedder: { id: "recorder", embed } });
  return chunks;
}

export async function search(query) {
  return (await library.search(query, { mode: "hybrid", rerank: false })).hits.length;
}
