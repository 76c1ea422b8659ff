// The caller's own models, held to what the index expects of vectors and scores.

import { newError, toFailure } from "../runtime/errors.ts";
import type { CustomEmbedder, CustomReranker } from "../types/library.ts";

/** Vectors that come from elsewhere than our workers: the caller's function, or an endpoint. */
export interface OutsideEmbedder {
  id: string;
  embed: CustomEmbedder["embed"];
}

const failure = (name: string, what: string) =>
  newError("embedder-failed", `The embedder ${name} ${what}`);

export function fromFunction(own: CustomEmbedder): OutsideEmbedder {
  async function embed(texts: string[], purpose: "query" | "passage") {
    try {
      return await own.embed(texts, purpose);
    } catch (error) {
      throw failure(own.id, `failed: ${toFailure(error).message}`);
    }
  }
  return { id: `custom:${own.id}`, embed };
}

export async function rerankWith(own: CustomReranker, query: string, passages: string[]) {
  let scores;
  try {
    scores = await own.score(query, passages);
  } catch (error) {
    throw newError("reranker-failed", `The reranker failed: ${toFailure(error).message}`);
  }
  const isNumbers = scores?.length === passages.length && Array.from(scores).every(Number.isFinite);
  if (isNumbers) return Float32Array.from(scores);
  throw newError("reranker-failed", "The reranker must return one number for each passage.");
}

/** Unit vectors, end to end. */
export async function embedWith(
  embedder: OutsideEmbedder,
  purpose: "query" | "passage",
  texts: string[],
): Promise<Float32Array> {
  const vectors = await embedder.embed(texts, purpose);
  const name = embedder.id.replace(/^\w+:/, "");
  if (!Array.isArray(vectors) || vectors.length !== texts.length) {
    throw failure(name, `must return an array of ${texts.length} vectors, one for each text.`);
  }
  const width = vectors[0]?.length ?? 0;
  const joined = new Float32Array(width * texts.length);
  vectors.forEach((vector, index) => {
    if (!width || vector?.length !== width)
      throw failure(name, "returned vectors that are empty or differ in length.");
    const row = joined.subarray(index * width, (index + 1) * width);
    row.set(vector);
    let squares = 0;
    for (let i = 0; i < width; i++) squares += row[i]! * row[i]!;
    if (!Number.isFinite(squares))
      throw failure(name, "returned a value that is not a finite number.");
    const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
    for (let i = 0; i < width; i++) row[i]! *= scale;
  });
  return joined;
}
