import assert from "node:assert/strict";
import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { citelet, scratchFolder } from "../support/cli.js";
import { lines, pdf } from "../support/pdf.js";
import { ASSETS, importReader } from "../support/reader.js";

const { createReader, readAll } = await importReader();
const reader = createReader(ASSETS);
after(() => reader.close());

const summary = (results) =>
  results.map(({ path, error, blocks }) => [path, error?.code ?? blocks[0].text]);
const SAMPLE = pdf([
  lines(["Either party may end the agreement", "with sixty days of notice."], 72, 200),
]);

/** A reader whose worker hangs or dies on files named so, as a faulty parser would. */
async function faultyReader(t) {
  const worker = `
    import { parentPort } from "node:worker_threads";
    parentPort.on("message", ({ args }) => {
      while (args?.[1] === "hang.txt");
      if (args?.[1] === "crash.txt") process.exit(1);
    });
    import ${JSON.stringify(new URL("node/formats-worker.js", ASSETS).href)};`;
  const folder = await scratchFolder(t, {
    "package.json": '{"type":"module"}',
    "node/formats-worker.js": worker,
  });
  await symlink(new URL("wasm", ASSETS), join(folder, "wasm"));
  const assets = pathToFileURL(`${folder}/`).href;
  const faulty = createReader(assets);
  t.after(() => faulty.close());
  return { ...faulty, assets };
}

test("a zip gives each of its files, and a bad one fails alone", async () => {
  const inner = zipSync({ "deep.md": strToU8("# Deep") });
  const zip = zipSync({
    "a/terms.pdf": SAMPLE,
    "bad.pdf": strToU8("%PDF-1.4 cut"),
    "inner.zip": inner,
    ".DS_Store": strToU8("x"),
  });
  assert.deepEqual(summary(await readAll(reader, "all.zip", zip)), [
    ["all.zip/a/terms.pdf", "Either party may end the agreement with sixty days of notice."],
    ["all.zip/bad.pdf", "damaged-file"],
    ["all.zip/inner.zip/deep.md", "Deep"],
  ]);
});

test("zips may be nested four deep", async () => {
  const nested = (depth) => (depth === 0 ? strToU8("Core") : zipSync({ x: nested(depth - 1) }));
  assert.deepEqual(summary(await readAll(reader, "x", nested(4))), [["x/x/x/x/x", "Core"]]);
  assert.deepEqual(summary(await readAll(reader, "x", nested(5))), [["x/x/x/x/x", "too-deep"]]);
});

test("a file past the size limit is refused", async () => {
  const { value } = await reader.parse("huge.txt", new Uint8Array(513 * 2 ** 20), {}).next();
  assert.equal(value.error.code, "too-large");
});

test("files read at the same time keep their own text and bytes", async () => {
  const read = async (_, index) => {
    const bytes = new Uint8Array(
      index % 2 ? pdf([lines([`File ${index}.`], 72, 200)]) : strToU8(`File ${index}.`),
    );
    const { value } = await reader.parse(`${index}`, bytes, {}).next();
    assert.ok(value.original === bytes && bytes.length > 0);
    assert.ok(Buffer.from(value.document).includes(`File ${index}.`));
  };
  await Promise.all(Array.from({ length: 12 }, read));
});

test("a crash fails that file alone", async (t) => {
  const faulty = await faultyReader(t);
  const results = await Promise.all(
    ["a.txt", "crash.txt", "b.txt"].map((path) => readAll(faulty, path, "Text")),
  );
  assert.deepEqual(summary(results.flat()), [
    ["a.txt", "Text"],
    ["crash.txt", "reader-crashed"],
    ["b.txt", "Text"],
  ]);
});

test("a hang is stopped at the time limit, and the next file is read", async (t) => {
  const faulty = await faultyReader(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const hanging = readAll(faulty, "hang.txt", "Text");
  await new Promise(setImmediate);
  t.mock.timers.tick(60_000);
  assert.deepEqual(summary(await hanging), [["hang.txt", "timeout"]]);
  assert.deepEqual(summary(await readAll(faulty, "a.txt", "Text")), [["a.txt", "Text"]]);
});

test("a signal or closing cancels running and waiting files", async (t) => {
  const faulty = await faultyReader(t);
  const controller = new AbortController();
  const start = (options) =>
    Array.from({ length: 6 }, () =>
      assert.rejects(readAll(faulty, "hang.txt", "Text", options), { code: "cancelled" }),
    );
  const signalled = start({ signal: controller.signal });
  await new Promise(setImmediate);
  controller.abort();
  await Promise.all(signalled);
  const closed = start({});
  await new Promise(setImmediate);
  faulty.close();
  await Promise.all(closed);
});

test("closing a reader frees the workers that it held, and spares another's files", async (t) => {
  const faulty = await faultyReader(t);
  const other = createReader(faulty.assets);
  t.after(() => other.close());
  const hanging = Array.from({ length: 4 }, () =>
    assert.rejects(readAll(faulty, "hang.txt", "Text"), { code: "cancelled" }),
  );
  const waiting = readAll(other, "a.txt", "Text");
  await new Promise(setImmediate);
  faulty.close();
  await Promise.all(hanging);
  assert.deepEqual(summary(await waiting), [["a.txt", "Text"]]);
});

test("a missing asset is named, not blamed on the file", async (t) => {
  const [{ error }] = await readAll(await faultyReader(t), "a.pdf", SAMPLE);
  assert.equal(error.code, "asset-missing");
  assert.match(error.message, /pdfjs\/reader\.js/);
});

test("mutated PDFs give a document or a known error, and never stop the reader", async () => {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const outcomes = new Set();
  for (let seed = 0; seed < 150; seed++) {
    const bytes = Buffer.from(SAMPLE);
    for (let count = below(12); count >= 0; count--) bytes[below(bytes.length)] = below(256);
    const kept = seed % 5 ? bytes : bytes.subarray(0, below(bytes.length));
    const [{ error }] = await readAll(reader, "a.pdf", kept);
    outcomes.add(error?.code ?? "read");
  }
  assert.deepEqual([...outcomes].sort(), ["damaged-file", "no-text-layer", "read"]);
  assert.equal((await readAll(reader, "a.pdf", SAMPLE))[0].blocks.length, 1);
});

test("extract prints the document, or an error with status 1", async (t) => {
  const folder = await scratchFolder(t, {
    "a.md": "# Terms\n\nSixty days.",
    "locked.pdf": pdf([lines(["Locked text."], 72, 200)], { password: "open" }),
    "all.zip": zipSync({ "a.txt": strToU8("Text"), "b.bin": new Uint8Array([0, 1, 2, 3, 4]) }),
  });
  const extract = (name, ...flags) => citelet(["extract", join(folder, name), ...flags]);
  assert.deepEqual((await extract("a.md")).json, {
    title: "Terms",
    format: "markdown",
    blocks: [
      { kind: "heading", level: 1, text: "Terms", lines: [1, 1] },
      { kind: "paragraph", text: "Sixty days.", lines: [3, 3] },
    ],
    warnings: [],
  });
  const unlocked = await extract("locked.pdf", "--password", "open");
  assert.deepEqual(unlocked.json.blocks, [{ kind: "paragraph", text: "Locked text.", page: 1 }]);
  const { blocks, warnings } = (await extract("all.zip")).json;
  assert.deepEqual([blocks[0].source, warnings[0].source], ["all.zip/a.txt", "all.zip/b.bin"]);
  for (const [name, code] of [
    ["locked.pdf", "needs-password"],
    ["none.txt", "not-found"],
  ]) {
    const { status, json } = await extract(name);
    assert.deepEqual([status, json.error.code], [1, code]);
  }
});

test("deep LaTeX is read or refused, and never overflows the stack", async () => {
  const codeOf = async (source) => (await readAll(reader, "a.tex", source))[0].error?.code;
  for (const opener of ["\\textbf{", "\\footnote{", "\\begin{tabular}{l}", "\\section{"])
    assert.equal(await codeOf(opener.repeat(1000)), "too-deep", opener);
  for (const [opener, closer = ""] of [["\\sqrt"], ["\\frac1"], ["x^{", "}"]]) {
    const formula = (depth) => `$${opener.repeat(depth)} x${closer.repeat(depth)}$`;
    assert.equal(await codeOf([47, 95, 1000].map(formula).join("\n\n")), undefined, opener);
  }
});
