import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

/** What a site's visitor loads for a first search in English, apart from the search box and the index. */
const FILES = ["search.js", "site.js", "wasm/search.wasm"];
const WITH_WORD_VECTORS = ["search.js", "site-meaning.js", "wasm/meaning.wasm"];

// The limits are those that docs/architecture.md states.
test("the search module stays small", (t) => weigh(t, FILES, 130_000));
test("so does the one with word vectors, curation and sorting", (t) =>
  weigh(t, WITH_WORD_VECTORS, 145_000));

async function weigh(t, files, limit) {
  let total = 0;
  for (const file of files) {
    const bytes = await readFile(new URL(`../../pkg/${file}`, import.meta.url));
    const size = gzipSync(bytes, { level: 9 }).length;
    t.diagnostic(`${file}: ${size} bytes, gzipped`);
    total += size;
  }
  assert.ok(total <= limit, `${total} bytes, gzipped, are over the limit of ${limit}`);
}
