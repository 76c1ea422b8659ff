// The caller's own embedder, held to what the index expects of vectors.

import { newError, toFailure } from "../runtime/errors.ts";
import type { CustomEmbedder } from "../types/library.ts";

export const customId = (embedder: CustomEmbedder) => `custom:${embedder.id}`;

/** Unit vectors, end to end. */
export async function embedWith(
  embedder: CustomEmbedder,
  purpose: "query" | "passage",
  texts: string[],
): Promise<Float32Array> {
  const failure = (what: string) =>
    newError("embedder-failed", `The embedder ${embedder.id} ${what}`);
  let vectors;
  try {
    vectors = await embedder.embed(texts, purpose);
  } catch (error) {
    throw failure(`failed: ${toFailure(error).message}`);
  }
  if (!Array.isArray(vectors) || vectors.length !== texts.length) {
    throw failure(`must return an array of ${texts.length} vectors, one for each text.`);
  }
  const width = vectors[0]?.length ?? 0;
  const joined = new Float32Array(width * texts.length);
  vectors.forEach((vector, index) => {
    if (!width || vector?.length !== width)
      throw failure("returned vectors that are empty or differ in length.");
    const row = joined.subarray(index * width, (index + 1) * width);
    row.set(vector);
    let squares = 0;
    for (let i = 0; i < width; i++) squares += row[i]! * row[i]!;
    if (!Number.isFinite(squares)) throw failure("returned a value that is not a finite number.");
    const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
    for (let i = 0; i < width; i++) row[i]! *= scale;
  });
  return joined;
}
