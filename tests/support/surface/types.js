// The package's declarations as lines such as `Hit.page: number`, which do not depend on how a type
// is spelt: an interface and an alias of the same shape give the same lines.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const MAX_DEPTH = 6;
const CONTAINERS = ["Promise", "AsyncIterable", "Iterable", "Array", "ReadonlyArray"];

/** With `everywhere`, a named type is spelt out at each use too, so it may once have had no name. */
export function typeLines(root, { everywhere = false } = {}) {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const entries = Object.entries(exports).filter(([, { types }]) => types);
  const program = ts.createProgram(
    entries.map(([, { types }]) => join(root, types)),
    { strict: true, target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve, types: [] },
  );
  const checker = program.getTypeChecker();
  const lines = new Set();
  const named = new Set();
  const isOurs = (symbol) =>
    symbol.declarations?.some((node) => !program.isSourceFileDefaultLibrary(node.getSourceFile()));
  const isPrivate = ({ valueDeclaration }) =>
    valueDeclaration && ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Private;

  function describe(path, type, depth) {
    if (depth > MAX_DEPTH || type.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void)) return;
    if (depth > 0 && !everywhere && named.has(type)) return;
    if (type.isUnion()) return type.types.forEach((member) => describeMember(path, member, depth));
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
      return void lines.add(`${path}: ${checker.typeToString(type)}`);
    if (checker.isTupleType(type) || CONTAINERS.includes(type.symbol?.name))
      return checker.getTypeArguments(type).forEach((one) => describe(`${path}[]`, one, depth + 1));
    if (type.symbol && type.symbol.name !== "__type" && !isOurs(type.symbol))
      return void lines.add(`${path}: ${type.symbol.name}`);
    for (const signature of type.getCallSignatures()) {
      signature.parameters.forEach((parameter, index) =>
        describe(`${path}(${index})`, checker.getTypeOfSymbol(parameter), depth + 1),
      );
      describe(`${path}()`, signature.getReturnType(), depth + 1);
    }
    for (const field of type.getProperties().filter((one) => isOurs(one) && !isPrivate(one))) {
      const presence = field.flags & ts.SymbolFlags.Optional ? "optional" : "required";
      lines.add(`${path}.${field.name}: ${presence}`);
      describe(`${path}.${field.name}`, checker.getTypeOfSymbol(field), depth + 1);
    }
  }

  /** An event goes by its `type`. */
  function describeMember(path, member, depth) {
    const tag = member.getProperty("type");
    const literal = tag && checker.getTypeOfSymbol(tag);
    describe(literal?.isStringLiteral() ? `${path}<${literal.value}>` : path, member, depth + 1);
  }

  const roots = entries.flatMap(([entry, { types }]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, types)));
    return checker.getExportsOfModule(module).flatMap((exported) => {
      const isAlias = exported.flags & ts.SymbolFlags.Alias;
      const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
      const name = `citelet${entry.slice(1)} ${exported.name}`;
      return [
        symbol.flags & ts.SymbolFlags.Type && [name, checker.getDeclaredTypeOfSymbol(symbol)],
        symbol.flags & ts.SymbolFlags.Value && [`${name} value`, checker.getTypeOfSymbol(symbol)],
      ].filter(Boolean);
    });
  });
  for (const [, type] of roots) if (!type.isUnion()) named.add(type);
  for (const [name, type] of roots) {
    lines.add(`${name}: exported`);
    describe(name, type, 0);
  }
  return [...lines];
}
