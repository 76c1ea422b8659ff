// Dependencies between Rust modules point one way. Between crates, cargo sees to that.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/cli.js";
import { assertNone, cycles, floorViolations } from "../support/dependencies/rules.js";
import { rustUses } from "../support/dependencies/rust.js";
import { ROOT } from "../support/package.js";

/** Top first. A module may use its own floor and those below. */
const CORE_FLOORS = [
  ["eval"],
  ["library"],
  ["answer"],
  ["study"],
  ["context", "cite", "llm"],
  ["retrieval"],
  ["question"],
  ["index", "table"],
  ["chunk", "storage", "text", "trace", "host", "join", "sort", "site_module"],
];

const crates = readdirSync(join(ROOT, "crates"), { recursive: true })
  .filter((path) => path.endsWith(join("src", "lib.rs")))
  .map((path) => join("crates", dirname(path)));

for (const folder of ["src", ...crates]) {
  test(`${folder} has no cycle between modules`, () => {
    assertNone(cycles(rustUses(join(ROOT, folder))));
  });
}

test("no module of the core uses a floor above its own", () => {
  assertNone(floorViolations(rustUses(join(ROOT, "src")), CORE_FLOORS));
});

/** A crate in which `b` uses `a`, and `a` has the code given. */
async function crateWith(t, code, more = {}) {
  const files = {
    "lib.rs":
      "mod a; mod b; pub use b::B as Named; pub use b::*; pub mod facade { pub use crate::b::B; }",
    "a.rs": `pub struct A; ${code}`,
    "b/mod.rs": "mod inner; pub use inner::B;",
    "b/inner.rs": "use crate::a::A; pub struct B(A);",
  };
  return rustUses(await scratchFolder(t, { ...files, ...more }));
}

test("the check finds a cycle, however it is spelt", async (t) => {
  for (const code of [
    "use crate::b::B;",
    "use crate::{a::{self}, b::{self as other},};",
    "use super::b::*;",
    "fn f() { let _ = vec![super::b::B::new()]; }",
    "fn f<'a>(_: &'a str) { ('\"', '\\'', '{'); use crate::b; }",
    "use crate::Named;",
    "use crate::B;",
    "use crate::facade::B;",
    "use super::*; fn f() { b::g() }",
    "mod inline { use super::super::b::B; }",
    "#[cfg(test)] mod tests; #[cfg(not(test))] use crate::b::B;",
  ]) {
    const pairs = cycles(await crateWith(t, code)).map((line) => line.split(" (")[0]);
    assert.deepEqual(pairs, ["a -> b", "b -> a"], code);
  }
});

test("the check finds a long cycle among the files of a folder", async (t) => {
  const uses = await crateWith(t, "mod x; mod y; mod z; mod leaf; use z::Z;", {
    "a/x.rs": "use super::{y::Y, leaf::Leaf, A};",
    "a/y.rs": "use super::Z;",
    "a/z.rs": "pub struct Z(crate::a::x::X);",
    "a/leaf.rs": "",
  });
  assert.deepEqual(cycles(uses), [
    "a/x -> a/y (a/x.rs: super::y::Y)",
    "a/y -> a/z (a/y.rs: super::Z)",
    "a/z -> a/x (a/z.rs: crate::a::x::X)",
  ]);
});

test("the check passes over tests, comments, strings and other crates", async (t) => {
  for (const code of [
    "#[cfg(test)] mod tests { use crate::b::B; }",
    "#[cfg(test)] use crate::{b::B};",
    "#[test] fn f() { crate::b::g() }",
    "/// See [`crate::b::B`].\n/* use crate::b; */",
    'const S: [&str; 2] = ["\\" crate::b::B", r#"" crate::b::B"#];',
    "use other::b::B; fn f() { B::new() }",
  ]) {
    assert.deepEqual(cycles(await crateWith(t, code)), [], code);
  }
});

test("the check finds a use of a higher floor, and a module with no floor", async (t) => {
  const uses = await crateWith(t, "");
  assert.deepEqual(floorViolations(uses, [["b"], ["a"]]), []);
  assert.deepEqual(floorViolations(uses, [["a"], ["b"]]), ["b -> a (b/inner.rs: crate::a::A)"]);
  assert.deepEqual(floorViolations(uses, [["b"]]), ["a has no floor"]);
});
