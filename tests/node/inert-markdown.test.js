// An exported chat, as a Markdown viewer shows it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { marked } from "marked";
import { importInternal } from "../support/models.js";

const { inert, literal, verbatim } = await importInternal("js/export/inert.ts");

const LIVE = [
  "<img src=x>",
  "![](http://a.test/x)",
  "[go](javascript:go())",
  "[1](javascript:go())",
  "![1]",
  "\n\n[1]: http://a.test\n",
  "<http://a.test>",
  "www.a.test",
  "a@a.test",
  "![1]`(http://a.test/x)`",
  "[1]`(javascript:go@1)`",
  "`<img src=x>`",
];
const SYNTAX = [
  "`",
  "``",
  "```",
  "\n```\n",
  "\n~~~\n",
  "\\",
  "\n",
  "\r",
  "\n\n",
  "> ",
  "- ",
  "    ",
  "|",
  "[1]",
  "x",
];

test("no arrangement of markup leaves a tag, an image or a link live", () => {
  const pieces = [...LIVE, ...SYNTAX, ...SYNTAX];
  let seed = 1;
  const pick = () => pieces[(seed = (seed * 48_271) % 2_147_483_647) % pieces.length];
  for (let round = 0; round < 20_000; round++) {
    const text = Array.from({ length: 7 }, pick).join("");
    for (const escape of [inert, literal, verbatim])
      assert.doesNotMatch(
        marked.parse(escape(text)),
        /<(a|img)\b/,
        `${escape.name} ${JSON.stringify(text)}`,
      );
  }
});

test("emphasis, code, citations and figures stay as they are", () => {
  const html = marked.parse(
    inert("**Yes** [1]: `x`, 3~5 or 6~8, $5*3 or 2*4 [2].\n```js\nif (a<b) c[0]();\n```"),
  );
  for (const part of [
    "<strong>Yes</strong> [1]:",
    "<code>x</code>",
    "3~5 or 6~8, $5*3 or 2*4 [2].",
    "if (a&lt;b) c[0]();",
  ])
    assert.ok(html.includes(part), `${part} in ${html}`);
});
