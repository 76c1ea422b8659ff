// A corpus of any size, made in the page from real text and real vectors.
//
// A piece is a run of words from a real document, with its MiniLM vector. A document has a piece
// for its topic, and each of its chunks has a neighbour of that for its anchor.

export const WIDTH = 384;
export const CHUNKS_PER_DOCUMENT = 10;
export const NEIGHBOURS = 16;

const WORDS = 104;
/** Of a chunk's runs of words, the share from its anchor and from those near that. Any piece gives the rest. */
const [FROM_ANCHOR, FROM_NEAR] = [0.25, 0.35];
/** Half of the uses of a word this rare go to a new word, from a Zipf tail that has no end. */
const RARE_COUNT = 2;
const [TAIL_START, TAIL_EXPONENT] = [8000, 1.6];
/** The shares of a vector's variance that come from its anchor, its document and itself. */
const [ANCHOR, DOCUMENT, OWN] = [0.5, 0.2, 0.3].map(Math.sqrt);
/** Noise is this many real vectors with random signs, so it is near normal and has their covariance. */
const NOISE_TERMS = 24;

/** Mulberry32. */
function seeded(seed) {
  seed = Math.imul(seed ^ (seed >>> 16), 0x9e3779b1);
  return () => {
    let bits = Math.imul((seed = (seed + 0x6d2b79f5) | 0) ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const pick = (list, random) => list[Math.floor(random() * list.length)];

function textMaker(pieces, neighbours) {
  const words = pieces.map((piece) => piece.split(" "));
  const counts = new Map();
  for (const word of words.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const rare = new Set(
    [...counts.keys()].filter((word) => counts.get(word) <= RARE_COUNT && /^[a-z]+$/.test(word)),
  );
  const stems = [...counts.keys()].filter((word) => /^[a-z]{6,}$/.test(word));
  function newWord(random) {
    const own = seeded(
      Math.min(TAIL_START * (1 - random()) ** (-1 / (TAIL_EXPONENT - 1)), 2 ** 31),
    );
    return pick(stems, own).slice(0, 4 + own() * 2) + pick(stems, own).slice(-4 - own() * 2);
  }
  return (anchor, random) => {
    const text = [];
    while (text.length < WORDS) {
      const draw = random();
      const near = draw < FROM_ANCHOR ? anchor : pick(neighbours[anchor], random);
      const piece = draw < FROM_ANCHOR + FROM_NEAR ? words[near] : pick(words, random);
      const length = 3 + Math.floor(random() * 6);
      const start = Math.floor(random() * (piece.length - length + 1));
      for (const word of piece.slice(start, start + length))
        text.push(rare.has(word) && random() < 0.5 ? newWord(random) : word);
    }
    return text.join(" ");
  };
}

function vectorMaker(rows) {
  const mean = new Float32Array(WIDTH);
  for (const row of rows) row.forEach((value, at) => (mean[at] += value / rows.length));
  const centred = rows.map((row) => row.map((value, at) => value - mean[at]));
  const add = (sum, row, weight) => {
    for (let at = 0; at < WIDTH; at++) sum[at] += weight * row[at];
  };
  function addNoise(sum, weight, random) {
    for (let term = 0; term < NOISE_TERMS; term++)
      add(sum, pick(centred, random), (random() < 0.5 ? weight : -weight) / Math.sqrt(NOISE_TERMS));
    return sum;
  }
  let last = {};
  return (anchor, document, random) => {
    if (last.document !== document)
      last = { document, shared: addNoise(mean.slice(), DOCUMENT, seeded(~document)) };
    const vector = last.shared.slice();
    add(vector, centred[anchor], ANCHOR);
    return addNoise(vector, OWN, random);
  };
}

export async function loadCorpus(name, root = "/") {
  const { pieces, neighbours, queries } = await (await fetch(`${root}cache/${name}.json`)).json();
  const all = new Float32Array(await (await fetch(`${root}cache/${name}.bin`)).arrayBuffer());
  const row = (index) => all.subarray(index * WIDTH, (index + 1) * WIDTH);
  const [text, vector] = [
    textMaker(pieces, neighbours),
    vectorMaker(pieces.map((_, at) => row(at))),
  ];
  const documentOf = (chunk) => Math.floor(chunk / CHUNKS_PER_DOCUMENT);
  function anchored(chunk) {
    const random = seeded(chunk);
    const topic = pick(neighbours, seeded(2 ** 30 + documentOf(chunk)));
    return [pick(topic, random), random];
  }
  return {
    queries,
    queryVector: (query) => row(pieces.length + queries.indexOf(query)),
    /** The serial number is a word of its own, as a reference number is, and leads to the vector. */
    text: (chunk) => `ref${chunk} ${text(...anchored(chunk))}`,
    vector(chunk) {
      const [anchor, random] = anchored(chunk);
      return vector(anchor, documentOf(chunk), random);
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
