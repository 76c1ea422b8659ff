// The libraries that earlier versions wrote; see tests/fixtures/libraries/make.js.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../fixtures/libraries/", import.meta.url));

export const FIXTURES = readdirSync(root)
  .filter((name) => /^\d+$/.test(name))
  .map((version) => ({
    version,
    folder: join(root, version, "folder"),
    zip: readFileSync(join(root, version, "export.zip")),
    database: JSON.parse(readFileSync(join(root, version, "indexeddb.json"))),
    contents: JSON.parse(readFileSync(join(root, version, "contents.json"))),
  }));
assert.ok(FIXTURES.length > 0);

/** Queries that reach each kind of blob, with the document that each must find first. */
export const QUERIES = Object.entries({
  '"written notice"': "contracts/lease.pdf",
  garrage: "handbook.md",
  "K-42": "keys.csv",
  Kündigung: "frist",
  新幹線: "train",
  xyzzy: undefined,
});

/** A later version may say more of a document, but nothing else. */
export function assertIncludes(found, wanted, path = "contents") {
  if (typeof wanted !== "object" || wanted === null) return assert.equal(found, wanted, path);
  if (Array.isArray(wanted)) assert.equal(found?.length, wanted.length, path);
  for (const key of Object.keys(wanted))
    assertIncludes(found?.[key], wanted[key], `${path}.${key}`);
}
