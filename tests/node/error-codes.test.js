// Every code that an error, a warning or a notice can have is explained in the manual.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/package.js";
import { sourceText } from "../support/surface/index.js";

const found = (text, pattern) => Array.from(text.matchAll(pattern), ([, match]) => match);

const source = await sourceText(ROOT, ["src", "crates", "js"]);
const constants = new Map(
  Array.from(source.matchAll(/const (\w+): &str = "([a-z-]+)";/g), ([, name, code]) => [
    name,
    code,
  ]),
);
const ofEnums = found(source, /=>\s+("[a-z-]+"|[A-Z_]+):\s/g).map(
  (code) => constants.get(code) ?? JSON.parse(code),
);
const ofHosts = found(readFileSync(join(ROOT, "js/runtime/errors.ts"), "utf8"), /\| "([a-z-]+)"/g);
/** What the shells call a failure of JavaScript's that brings no code. */
const fallbacks = found(source, /\b(?:settle|from_js)\(.*, "([a-z-]+)"\)/g);

test("each code has a row in the manual", () => {
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const manual = pages.map((name) => readFileSync(join(ROOT, "docs", name), "utf8")).join("\n");
  const firstCells = found(manual, /^\|([^|]*)\|/gm).join();
  const codes = new Set([...ofEnums, ...ofHosts, ...fallbacks]);
  for (const known of ["blob-missing", "endpoint-needed", "unwritable-file", "model-failed"])
    assert.ok(codes.has(known), `the scan missed ${known}`);
  assert.deepEqual(
    [...codes].filter((code) => !firstCells.includes(`\`${code}\``)),
    [],
  );
});

test("Rust makes no error from a loose code", async () => {
  assert.deepEqual(found(source, /(?:Error|Notice)::new\(\s*("[a-z-]+")/g), []);
});
