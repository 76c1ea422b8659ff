// Embeds the pieces that synthetic.js builds on, once, and keeps them in the cache.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { NEIGHBOURS, WIDTH } from "./synthetic.js";

const [PIECES, WORDS, QUERIES, CANDIDATES] = [8000, 36, 70, 500];

function cut(documents) {
  const byDocument = documents.map(({ text }) => {
    const words = text.split(/\s+/);
    const count = Math.floor(words.length / WORDS);
    return Array.from({ length: count }, (_, i) =>
      words.slice(i * WORDS, (i + 1) * WORDS).join(" "),
    );
  });
  // Every document's first piece, then every second one, and so on: as many topics as there are.
  const ranked = byDocument.flatMap((pieces) => pieces.map((text, rank) => ({ text, rank })));
  return [...new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ text }) => text))].slice(
    0,
    PIECES,
  );
}

/** The nearest of a spread of candidates: related in topic, without being near-duplicates. */
function findNeighbours(vectors, count) {
  return Array.from({ length: count }, (_, piece) => {
    const candidates = Array.from({ length: CANDIDATES }, (_, step) => {
      const other = (piece + 1 + ((piece * 31 + step * 7919) % (count - 1))) % count;
      let score = 0;
      for (let i = 0; i < WIDTH; i++)
        score += vectors[piece * WIDTH + i] * vectors[other * WIDTH + i];
      return { other, score };
    });
    return candidates
      .sort((a, b) => b.score - a.score)
      .slice(0, NEIGHBOURS)
      .map(({ other }) => other);
  });
}

/** Returns the name under which `loadCorpus` finds them. */
export async function preparePieces({ browsers, data, site, log }) {
  const [pieces, queries] = [cut(data.documents), data.queries.slice(0, QUERIES)];
  const name = `pieces-${createHash("sha256")
    .update(JSON.stringify([pieces, queries]))
    .digest("hex")
    .slice(0, 12)}`;
  if (existsSync(join(site.cache, `${name}.json`))) return name;
  log(`embedding ${pieces.length} pieces, once`);
  const texts = [...pieces, ...queries];
  const vectors = new Float32Array(texts.length * WIDTH);
  await browsers.with({ script: "encoders" }, async (session) => {
    for (let start = 0; start < texts.length; start += 500) {
      const batch = await session.call("vectors", texts.slice(start, start + 500));
      batch.forEach((vector, index) => vectors.set(vector, (start + index) * WIDTH));
    }
  });
  await writeFile(join(site.cache, `${name}.bin`), vectors);
  const neighbours = findNeighbours(vectors, pieces.length);
  await writeFile(
    join(site.cache, `${name}.json`),
    JSON.stringify({ pieces, neighbours, queries }),
  );
  return name;
}
