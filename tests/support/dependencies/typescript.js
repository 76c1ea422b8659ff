// Which TypeScript files import which, as dependency-cruiser resolves them. Its own rule on folders
// is not used, since it misses the cycle in which `a` imports `b/inner` and `b` imports `a`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { cruise } from "dependency-cruiser";

const namesIn = (file) => file.replace(/(\.d)?\.[jt]sx?$/, "").split("/");

/**
 * The uses that the files under `folders` of the project `root` make of the project's own files.
 * Imports of types count, and so do both targets of an import like `#platform`.
 */
export async function typescriptUses(root, folders) {
  const options = { baseDir: root, tsPreCompilationDeps: true, doNotFollow: "node_modules" };
  const alias = {
    citelet$: join(root, "js/index.ts"),
    "citelet/export$": join(root, "js/export/index.ts"),
  };
  const uses = [];
  for (const platform of ["node", "browser"]) {
    const resolving = { alias, conditionNames: [platform, "import"], exportsFields: ["exports"] };
    const { output } = await cruise(folders, options, resolving);
    for (const { source, dependencies } of output.modules) {
      for (const { module, resolved, coreModule, couldNotResolve } of dependencies) {
        assert.ok(!couldNotResolve, `${source} imports ${module}, which was not found`);
        if (coreModule || resolved.includes("node_modules/")) continue;
        uses.push({ from: namesIn(source), to: namesIn(resolved), by: `${source}: ${module}` });
      }
    }
  }
  return uses;
}

/** The uses within `folder`, named from there. */
export const within = (folder, uses) =>
  uses
    .filter(({ from, to }) => from[0] === folder && to[0] === folder)
    .map(({ from, to, by }) => ({ from: from.slice(1), to: to.slice(1), by }));
