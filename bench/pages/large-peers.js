// Orama and MiniSearch on the same chunks, set up for speed: no stop words, sorting or fuzziness.

import { create, insert, load, save, search } from "@orama/orama";
import { stopwords } from "@orama/stopwords/english";
import MiniSearch from "minisearch";
import { loadCorpus, timeQueries, WIDTH } from "../support/synthetic.js";

let corpus, database;

export async function prepare(name) {
  corpus = await loadCorpus(name);
}

export function miniSearchQueries(chunks) {
  const ignored = new Set(stopwords);
  const processTerm = (term) => (ignored.has(term.toLowerCase()) ? null : term.toLowerCase());
  const index = new MiniSearch({ fields: ["text"], processTerm });
  for (let id = 0; id < chunks; id++) index.add({ id, text: corpus.text(id) });
  return timeQueries(corpus.queries, (query) => index.search(query).slice(0, 10));
}

const createOrama = () =>
  create({
    schema: { text: "string", embedding: `vector[${WIDTH}]` },
    sort: { enabled: false },
    components: { tokenizer: { stopWords: stopwords } },
  });

export function buildOrama(chunks) {
  database = createOrama();
  for (let id = 0; id < chunks; id++) {
    const document = {
      id: `${id}`,
      text: corpus.text(id),
      embedding: Array.from(corpus.vector(id)),
    };
    insert(database, document);
    // The index has its own copy.
    document.embedding = null;
  }
}

/** The threshold spares it sorting distant vectors. Its default, 0.8, would leave next to none. */
function hybrid(term) {
  const vector = { value: corpus.queryVector(term), property: "embedding" };
  return search(database, { mode: "hybrid", term, vector, similarity: 0.3, limit: 10 }).hits;
}

export const oramaQueries = () => timeQueries(corpus.queries, hybrid);

async function transact(mode, act) {
  const opening = indexedDB.open("orama");
  opening.onupgradeneeded = () => opening.result.createObjectStore("saved");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const transaction = opening.result.transaction("saved", mode);
  const request = act(transaction.objectStore("saved"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return request.result;
}

// The first is what Orama's persistence plugin does. Its binary format goes through hexadecimal
// text, and its seqproto drops the vectors. The second has IndexedDB clone the same data.
const FORMATS = {
  json: {
    encode: (data) => new Blob([JSON.stringify(data)]),
    decode: async (blob) => JSON.parse(await blob.text()),
  },
  clone: { encode: (data) => data, decode: (data) => data },
};

export async function saveOrama(format) {
  const value = FORMATS[format].encode(save(database));
  await transact("readwrite", (store) => store.put(value, format));
}

export async function restoreOrama(format) {
  const start = performance.now();
  database = createOrama();
  load(
    database,
    await FORMATS[format].decode(await transact("readonly", (store) => store.get(format))),
  );
  if (hybrid(corpus.queries[0]).length === 0) throw new Error("Nothing was found.");
  return performance.now() - start;
}
