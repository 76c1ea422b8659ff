// What a tokenizer's file lists, for the uses that need no model at query time.

import { newError } from "../runtime/errors.ts";
import type { Bytes } from "../runtime/rpc.ts";
import { nameOf, parseObject } from "./manifest.ts";
import type { Impact } from "./protocol.ts";

interface TokenizerFile {
  normalizer?: { lowercase?: boolean };
  model?: { type?: string; vocab?: Record<string, number> | [string, number][] };
}

/** In the order of their ids. */
export function entriesOf(tokenizer: Bytes): string[] {
  const { vocab = [] } = (parseObject(tokenizer) as TokenizerFile | undefined)?.model ?? {};
  const pairs = Array.isArray(vocab) ? vocab : Object.entries(vocab).sort((a, b) => a[1] - b[1]);
  return pairs.map(([entry]) => entry);
}

/** Each entry with its weight in a query: 1, unless the model has a file of `weights`. */
export function queryVocabulary(id: string, tokenizer: Bytes, weights?: Bytes): Impact[] {
  const { normalizer, model } = (parseObject(tokenizer) ?? {}) as TokenizerFile;
  if ((model?.type ?? "WordPiece") !== "WordPiece" || !normalizer?.lowercase) {
    const message = `Cannot use ${nameOf(id)}: a document-only model needs an uncased WordPiece tokenizer.`;
    throw newError("model-unsupported", message);
  }
  const given = new Map(Object.entries(parseObject(weights) ?? {}));
  return entriesOf(tokenizer).map((entry) => [entry, Number(given.get(entry) ?? 1)]);
}
