// The three ways to search one batch of vectors, with everything in memory.

import init, { Batch } from "/cache/vectors.js";
import { loadCorpus, WIDTH } from "../support/synthetic.js";

const METHODS = ["exact", "graph", "codes"];
const ROUNDS = 3;

let corpus;

export async function prepare(name) {
  await init({ module_or_path: fetch("/cache/vectors_bg.wasm").then((it) => it.arrayBuffer()) });
  corpus = await loadCorpus(name);
}

function timed(work) {
  const start = performance.now();
  return [work(), performance.now() - start];
}

/** For each method: each query's time, its recall@10, and the time to build it. */
function compare(all, dimensions, queries) {
  const batch = new Batch(all, dimensions);
  const found = Object.fromEntries(METHODS.map((method) => [method, { times: [], recall: 0 }]));
  found.graph.build = timed(() => batch.buildGraph())[1];
  found.codes.build = timed(() => batch.buildCodes())[1];
  for (let round = 1; round <= ROUNDS; round++) {
    for (const query of queries) {
      const results = METHODS.map((method) => timed(() => batch[method](query)));
      // The earlier rounds warm the code up.
      for (const [at, [rows, time]] of round === ROUNDS ? results.entries() : []) {
        const agreeing = rows.filter((row) => results[0][0].includes(row)).length;
        found[METHODS[at]].times.push(time);
        found[METHODS[at]].recall += agreeing / rows.length / queries.length;
      }
    }
  }
  batch.free();
  return found;
}

/** Vectors of other sizes are the corpus's, cut short or repeated. */
export function synthetic(rows, dimensions) {
  const resized = (vector) =>
    Float32Array.from({ length: dimensions }, (_, at) => vector[at % WIDTH]);
  const all = new Float32Array(rows * dimensions);
  for (let row = 0; row < rows; row++) all.set(resized(corpus.vector(row)), row * dimensions);
  return compare(
    all,
    dimensions,
    corpus.queries.map((query) => resized(corpus.queryVector(query))),
  );
}

/** The file has int8 vectors, one after the other. */
export async function real(file, queries) {
  const all = Float32Array.from(new Int8Array(await (await fetch(`/cache/${file}`)).arrayBuffer()));
  return compare(
    all,
    WIDTH,
    queries.map((query) => Float32Array.from(query)),
  );
}
