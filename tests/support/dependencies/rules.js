// The rules on dependencies, for any language. A use is `{ from, to, by }`: two modules, each as the
// list of names that leads to it, and the line of code that joins them. Each rule returns what
// breaks it, as lines to print.

import assert from "node:assert/strict";

export const assertNone = (lines) => assert.ok(lines.length === 0, `\n${lines.join("\n")}`);

/**
 * Each use, as one between the two siblings, files or folders, that hold its ends. A module and its
 * own children are no siblings, and may use each other.
 */
function betweenSiblings(uses) {
  return uses.flatMap(({ from, to, by }) => {
    const fork = from.findIndex((name, depth) => name !== to[depth]);
    if (fork < 0 || fork === to.length) return [];
    return { from: from.slice(0, fork + 1).join("/"), to: to.slice(0, fork + 1).join("/"), by };
  });
}

/** One line for each pair of modules. */
function describe(uses) {
  const pairs = new Map();
  for (const { from, to, by } of uses) {
    const pair = `${from} -> ${to}`;
    pairs.set(pair, (pairs.get(pair) ?? new Set()).add(by));
  }
  const line = ([pair, [first, ...others]]) =>
    `${pair} (${first}${others.length > 0 ? `, and ${others.length} more` : ""})`;
  return [...pairs].map(line).sort();
}

/** The uses that lie on a cycle between siblings, at any depth. */
export function cycles(uses) {
  const edges = betweenSiblings(uses);
  const next = new Map();
  for (const { from, to } of edges) next.set(from, (next.get(from) ?? new Set()).add(to));
  const reaches = (start, goal) => {
    const reached = new Set([start]);
    for (const module of reached) next.get(module)?.forEach((used) => reached.add(used));
    return reached.has(goal);
  };
  return describe(edges.filter(({ from, to }) => reaches(to, from)));
}

/** The top-level modules that are on none of `floors` (top first), and the uses of a higher one. */
export function floorViolations(uses, floors) {
  const floorOf = (module) => floors.findIndex((floor) => floor.includes(module));
  const edges = betweenSiblings(uses).filter(({ from }) => !from.includes("/"));
  const modules = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  return [
    ...modules.filter((module) => floorOf(module) < 0).map((module) => `${module} has no floor`),
    ...describe(edges.filter(({ from, to }) => floorOf(to) >= 0 && floorOf(to) < floorOf(from))),
  ];
}
