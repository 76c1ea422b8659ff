// The manual's links and the files that it names exist.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/package.js";

const read = (page) => readFileSync(join(ROOT, page), "utf8").replace(/^```.*?^```/gms, "");
const docs = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

for (const page of ["README.md", ...docs.map((name) => `docs/${name}`)]) {
  test(`${page} points to nothing that is gone`, () => {
    const text = read(page);
    const paths = text.matchAll(
      /`((?:src|crates|js|www|tests|bench|scripts|examples)\/[\w./-]*)`/g,
    );
    const gone = Array.from(paths, ([, path]) => path).filter((at) => !existsSync(join(ROOT, at)));
    for (const [link, file, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      const isThere = existsSync(join(ROOT, target));
      if (!isThere || (anchor && !anchorsOf(target).includes(anchor))) gone.push(link);
    }
    assert.deepEqual(gone, []);
  });
}
