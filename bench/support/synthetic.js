// A corpus of any size, made in the page from real text and real vectors.
//
// A piece is a run of words from a real document, with its MiniLM vector. A chunk is a piece and two
// of its near neighbours, after a serial number that is a word of its own. Its vector is the sum of
// theirs, which is close to what mean pooling would give.

export const WIDTH = 384;
export const CHUNKS_PER_DOCUMENT = 10;
export const NEIGHBOURS = 16;

export async function loadCorpus(name) {
  const { pieces, neighbours, queries } = await (await fetch(`/cache/${name}.json`)).json();
  const all = new Float32Array(await (await fetch(`/cache/${name}.bin`)).arrayBuffer());
  const row = (index) => all.subarray(index * WIDTH, (index + 1) * WIDTH);

  function partsOf(chunk) {
    const [first, round] = [chunk % pieces.length, Math.floor(chunk / pieces.length)];
    const near = (offset) => neighbours[first][(round + offset) % NEIGHBOURS];
    return [
      first,
      near(0),
      near(1 + (((first % 7) + Math.floor(round / NEIGHBOURS)) % (NEIGHBOURS - 1))),
    ];
  }

  return {
    queries,
    queryVector: (query) => row(pieces.length + queries.indexOf(query)),
    text: (chunk) =>
      `ref${chunk} ${partsOf(chunk)
        .map((part) => pieces[part])
        .join(" ")}`,
    vector(chunk) {
      const [a, b, c] = partsOf(chunk).map(row);
      const vector = new Float32Array(WIDTH);
      for (let i = 0; i < WIDTH; i++) vector[i] = 1.2 * a[i] + b[i] + 0.8 * c[i];
      return vector;
    },
  };
}

/** Each query's time, asked once, after other queries have warmed the code up. */
export async function timeQueries(queries, search) {
  const WARM_UP = 10;
  const times = [];
  for (const query of queries) {
    const start = performance.now();
    const found = await search(query);
    times.push(performance.now() - start);
    if (found.length === 0) throw new Error(`Nothing was found for: ${query}`);
  }
  return times.slice(WARM_UP);
}
