// A program written against a release keeps working: what a release offered is still there.
// tests/core/released.rs does the same for Rust.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { observe, refusalOf, sourceText } from "../support/surface/index.js";

const root = fileURLToPath(new URL("../../", import.meta.url));
const read = (name) => readFileSync(join(root, "tests/fixtures/releases", name), "utf8");
const versions = readdirSync(join(root, "tests/fixtures/releases")).flatMap(
  (name) => name.match(/^(.*)\.txt$/)?.[1] ?? [],
);
assert.ok(versions.includes("0.1.0"));

for (const version of versions) {
  const { flags, codes, attributes } = JSON.parse(read(`${version}.json`));

  test(`the exports, types and JSON fields of ${version} are still there`, async () => {
    const now = new Set(await observe(root, { everywhere: true }));
    const released = read(`${version}.txt`).trim().split("\n");
    assert.deepEqual(
      released.filter((line) => !now.has(line)),
      [],
    );
  });

  test(`the commands take the flags of ${version}`, async () => {
    assert.match(await refusalOf(root, "index", ["--no-such-flag"]), /no-such-flag/);
    for (const [command, list] of Object.entries(flags))
      assert.equal(await refusalOf(root, command, list.split(" ")), undefined);
  });

  test(`the error codes and the element's attributes of ${version} are still used`, async () => {
    const absent = (list, text) => list.split(" ").filter((name) => !text.includes(`"${name}"`));
    assert.deepEqual(absent(codes, await sourceText(root, ["src", "crates", "js"])), []);
    assert.deepEqual(absent(attributes, readFileSync(join(root, "pkg/widget.js"), "utf8")), []);
  });
}
