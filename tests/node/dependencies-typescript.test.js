// Dependencies between TypeScript files and folders point one way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scratchFolder } from "../support/cli.js";
import { assertNone, cycles, floorViolations } from "../support/dependencies/rules.js";
import { typescriptUses, within } from "../support/dependencies/typescript.js";
import { ROOT } from "../support/package.js";

/** Top first. A folder may use its own floor and those below. */
const JS_FLOORS = [
  ["cli"],
  ["publish", "widget", "export"],
  ["index"],
  ["library"],
  ["engine", "formats", "models"],
  ["stores"],
  ["options"],
  ["runtime"],
  ["types", "generated"],
];

/** The app's imports from outside itself, other than of the package by its name. */
const pastTheEntry = (uses) => [
  ...new Set(
    uses
      .filter(
        ({ from, to, by }) =>
          from[0] === "www" && to[0] !== "www" && !/: citelet(\/export)?$/.test(by),
      )
      .map(({ by }) => by),
  ),
];

const project = await typescriptUses(ROOT, ["js", "www"]);

test("js/ and www/ have no cycle between files or folders", () => {
  assertNone(cycles(project));
});

test("no folder of js/ uses a floor above its own", () => {
  assertNone(floorViolations(within("js", project), JS_FLOORS));
});

test("the app imports only the package's entry", () => {
  assertNone(pastTheEntry(project));
});

test("the checks find what they forbid, however it is imported", async (t) => {
  const imports = { "#host": { node: "./js/b/node.ts", default: "./js/c/browser.ts" } };
  const root = await scratchFolder(t, {
    "package.json": JSON.stringify({ imports }),
    "js/index.ts": 'export * from "./a/one.ts";',
    "js/a/one.ts": 'import "#host"; export const load = () => import("../d/inner/deep.ts");',
    "js/a/two.ts": "export type Two = 2;",
    "js/b/node.ts": "",
    "js/b/other.ts": 'import type { Two } from "../a/two.ts";',
    "js/c/browser.ts": "",
    "js/c/other.ts": 'export type { Two } from "../a/two.ts";',
    "js/d/inner/deep.ts": "",
    "js/d/other.ts": 'type Two = import("../a/two.ts").Two;',
    "www/app.tsx": 'import "citelet"; import "../js/a/two.ts";',
  });
  const uses = await typescriptUses(root, ["js", "www"]);
  const pairs = (lines) => lines.map((line) => line.split(" (")[0]);
  assert.deepEqual(pairs(cycles(within("js", uses))), [
    "a -> b",
    "a -> c",
    "a -> d",
    "b -> a",
    "c -> a",
    "d -> a",
  ]);
  assert.deepEqual(pairs(floorViolations(within("js", uses), [["a", "b", "c"], ["d"]])), [
    "index has no floor",
    "d -> a",
  ]);
  assert.deepEqual(pastTheEntry(uses), ["www/app.tsx: ../js/a/two.ts"]);
});
