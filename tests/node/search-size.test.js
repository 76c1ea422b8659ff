import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

/** What a site's visitor loads for a first search in English, apart from the search box and the index. */
const FILES = ["search.js", "site.js", "wasm/search.wasm"];
/** The limit that docs/architecture.md states. */
const MAX_BYTES = 130_000;

test("the search module stays small", async (t) => {
  let total = 0;
  for (const file of FILES) {
    const bytes = await readFile(new URL(`../../pkg/${file}`, import.meta.url));
    const size = gzipSync(bytes, { level: 9 }).length;
    t.diagnostic(`${file}: ${size} bytes, gzipped`);
    total += size;
  }
  assert.ok(total <= MAX_BYTES, `${total} bytes, gzipped, are over the limit of ${MAX_BYTES}`);
});
