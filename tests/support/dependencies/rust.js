// Which modules of a Rust crate use which, read from its source. cargo-modules knows this too, but
// takes longer to compile than the whole project. Only paths are seen: a method call is no use of
// the module that holds its `impl`.

import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

/** Comments, strings and characters come first, since they may hold anything. */
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^\\"])*"|'(?:\\.\w*(?:\{\w+\})?|[^\\'])'|::|\w+|\S/gu;
const DEFINES = /^(const|enum|fn|static|struct|trait|type|union)$/;

/** Each token is a string, and each pair of brackets an array that starts with the opening one. */
function tokenTrees(source) {
  const open = [[]];
  for (const [token] of source.matchAll(TOKEN)) {
    if (/^[([{]/.test(token)) open.push([token]);
    else if (/^[)\]}]/.test(token)) open.at(-2).push(open.pop());
    else if (!/^\/[/*]/.test(token)) open.at(-1).push(token);
  }
  return open[0];
}

const isBlock = (tree) => Array.isArray(tree) && tree[0] === "{";
const isName = (tree) => typeof tree === "string" && /^\w+$/.test(tree);

/** Drops each item that has `#[cfg(test)]` or `#[test]`. */
function withoutTests(trees) {
  let isInTest = false;
  return trees.filter((tree, at) => {
    isInTest ||= tree === "#" && /^\[(cfg\(test|test)$/.test([trees[at + 1]].flat(3).join(""));
    const isKept = !isInTest;
    if (tree === ";" || isBlock(tree)) isInTest = false;
    return isKept;
  });
}

/** The leaves of a `use` tree: each path, and the name that it is given. */
function useLeaves(trees, prefix = []) {
  const comma = trees.indexOf(",");
  if (comma >= 0) {
    return [trees.slice(0, comma), trees.slice(comma + 1)].flatMap((part) =>
      useLeaves(part, prefix),
    );
  }
  if (trees.length === 0) return [];
  const alias = trees.at(-2) === "as" ? trees.at(-1) : undefined;
  const path = [...prefix, ...trees.slice(0, alias && -2).filter(isName)];
  if (isBlock(trees.at(-1))) return useLeaves(trees.at(-1).slice(1), path);
  if (path.at(-1) === "self") path.pop();
  return [{ path, name: trees.at(-1) === "*" ? "*" : (alias ?? path.at(-1)) }];
}

class Module {
  children = new Map();
  imports = [];
  defined = new Set();
  /** Every path that the module's own code names. */
  paths = [];

  constructor(parent, name, folder, file, trees = tokenTrees(readFileSync(file, "utf8"))) {
    Object.assign(this, { parent, name, folder, file });
    this.lineage = [...(parent?.lineage ?? []), this];
    this.read(trees, true);
  }

  read(all, isTopLevel) {
    const trees = withoutTests(all);
    for (let at = 0; at < trees.length; at++) {
      const [tree, next] = [trees[at], trees[at + 1]];
      if (Array.isArray(tree)) {
        this.read(tree, false);
      } else if (tree === "mod") {
        this.declare(next, trees[(at += 2)]);
      } else if (tree === "use" && next !== "<") {
        const leaves = useLeaves(trees.slice(at + 1, (at = trees.indexOf(";", at))));
        this.imports.push(...leaves);
        this.paths.push(...leaves.map(({ path }) => path));
      } else if (isName(tree) && next === "::") {
        const path = [tree];
        while (trees[at + 1] === "::" && isName(trees[at + 2])) path.push(trees[(at += 2)]);
        this.paths.push(path);
      } else if (isTopLevel && DEFINES.test(tree)) {
        this.defined.add(next);
      }
    }
  }

  declare(name, body) {
    const folder = join(this.folder, name);
    const ownFile = existsSync(`${folder}.rs`) ? `${folder}.rs` : join(folder, "mod.rs");
    const source = isBlock(body) ? [this.file, body] : [ownFile];
    this.children.set(name, new Module(this, name, folder, ...source));
  }

  /** The modules that a path leads through, with re-exports followed to the definition. */
  resolve([name, ...rest], seen = []) {
    const known = { crate: this.lineage[0], super: this.parent, self: this };
    const module = Object.hasOwn(known, name) ? known[name] : this.children.get(name);
    if (module) return [module, ...(rest.length > 0 ? module.resolve(rest, seen) : [])];
    if (this.defined.has(name)) return [this];
    const fresh = this.imports.filter((leaf) => !seen.includes(leaf));
    const named = fresh.filter((leaf) => leaf.name === name);
    if (named.length > 0)
      return named.flatMap((leaf) => this.resolve([...leaf.path, ...rest], [...seen, leaf]));
    return fresh
      .filter((leaf) => leaf.name === "*")
      .flatMap((leaf) => {
        const from = this.resolve(leaf.path, [...seen, ...fresh.filter((x) => x.name === "*")]);
        return from.at(-1)?.resolve([name, ...rest], [...seen, leaf]) ?? [];
      });
  }

  /** A module written inside another's file is part of that file. */
  get owner() {
    return this.file === this.parent?.file ? this.parent.owner : this;
  }

  get descendants() {
    return [...this.children.values()].flatMap((child) => [child, ...child.descendants]);
  }
}

/** The uses between the modules of the crate whose lib.rs is in `folder`. */
export function rustUses(folder) {
  const root = new Module(undefined, "", folder, join(folder, "lib.rs"));
  const pathOf = ({ owner }) => owner.lineage.slice(1).map(({ name }) => name);
  return root.descendants.flatMap((module) =>
    module.paths.flatMap((path) =>
      module.resolve(path).map((used) => ({
        from: pathOf(module),
        to: pathOf(used),
        by: `${relative(folder, module.file)}: ${path.join("::")}`,
      })),
    ),
  );
}
