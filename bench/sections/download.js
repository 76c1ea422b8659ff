// All the code that a page fetches to index a few records and search them, gzipped.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { compare, sum } from "../support/report.js";

export async function run({ browsers, data, site, log }) {
  const records = data.documents.slice(0, 3);
  const kilobytes = (script, ...args) =>
    browsers.with({ script }, async (session) => {
      site.served.clear();
      await session.call("index", ...args);
      assert.ok((await session.call("search", records[0].title)) > 0);
      const code = [...site.served].filter(([path]) => /\.(m?js|wasm)$/.test(path));
      const sizes = code.map(([, body]) => gzipSync(body, { level: 9 }).length / 1000);
      code.forEach(([path], index) => log(`${path}: ${sizes[index].toFixed(0)} KB`));
      return sum(sizes);
    });
  const ours = await kilobytes("citelet", records);
  const peer = await kilobytes(
    "transformers-orama",
    records.map(({ text }) => text),
    1,
  );
  return [
    compare("Code for hybrid search, gzipped", "KB", ours, "transformers.js + Orama", peer, 2),
  ];
}
