// Metadata through the package and the commands, records on standard input, and `--watch`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { zipSync } from "fflate";
import { Library } from "../../pkg/node/index.js";
import { citelet, CLI, scratchFolder } from "../support/cli.js";
import { until } from "../support/until.js";

const sourcesOf = (all) => all.map(({ source }) => source);

test("metadata of any kind comes back, and is filtered by", async (t) => {
  const library = await Library.open(await scratchFolder(t), { keywordOnly: true });
  t.after(() => library.close());
  const at = new Date("2024-03-05T10:00:00Z");
  const metadata = { kind: "faq", views: 0.1 + 0.2, live: false, teams: ["a", 2], at };
  const file = { path: "b.txt", data: Buffer.from("A refund takes a week.") };
  const { failed } = await library.add([
    { id: "a", text: "Ask for a refund.", date: at, metadata },
    { id: "c", text: "No refund.", metadata: { nested: { x: 1 } } },
    file,
  ]);
  assert.match(failed[0].error.message, /^metadata.nested must be a string, a finite number/);

  const stored = { ...metadata, at: "2024-03-05T10:00:00.000Z" };
  const filter = {
    from: at,
    metadata: { at: { lte: at }, teams: [2] },
    not: { metadata: { live: true } },
  };
  const { hits } = await library.search("refund", { filter });
  assert.deepEqual(
    hits.map((hit) => [hit.date, hit.metadata]),
    [["2024-03-05", stored]],
  );
  assert.deepEqual((await library.page({ filter })).documents[0].metadata, stored);

  const states = [];
  const onProgress = ({ state }) => states.push(state);
  const again = { ...file, metadata: { views: 3 } };
  const { updated, unchanged } = await library.add([again, again], { onProgress });
  assert.deepEqual(
    [updated, unchanged, states.includes("indexing")],
    [["b.txt"], ["b.txt"], false],
  );
  await library.update("a", { metadata: { views: 9 } });
  assert.deepEqual(
    (await library.list()).map((it) => it.metadata),
    [{ views: 9 }, { views: 3 }],
  );

  const circle = {};
  circle.not = circle;
  const conditions = [undefined, null, {}, { gte: undefined }, { from: 1 }, NaN, new Date("x")];
  for (const wrong of [
    ...conditions.map((views) => ({ metadata: { views } })),
    circle,
    { any: [undefined] },
    { all: [{ tag: "x" }] },
  ])
    await assert.rejects(library.search("refund", { filter: wrong }), { code: "invalid-filter" });
});

test("index mirrors records by id, and a broken stream removes none", async (t) => {
  const root = await scratchFolder(t, { "docs/own.txt": "A file about refunds." });
  const out = join(root, "library");
  const index = async (input, ...flags) => {
    const { status, json } = await citelet(
      ["index", "-", "--out", out, "--keyword-only", ...flags],
      { input },
    );
    return json.error?.code ?? [status, json.added, json.updated, json.removed, json.failed];
  };
  const line = (id, year, text = `Refund\u2028number ${id}.`) =>
    `${JSON.stringify({ id, text, url: null, date: `${year}-01-02 10:00:00+01`, metadata: { year } })}\r\n`;
  const files = () => citelet(["index", join(root, "docs"), "--out", out, "--keyword-only"]);
  await files();
  assert.deepEqual(
    await index(`\ufeff${line(1, 2019)}\n${line(2, 2021)}${line(3, 2022)}`),
    [0, 3, 0, 0, 0],
  );
  assert.equal((await files()).json.removed, 0);

  const search = async (...flags) =>
    sourcesOf((await citelet(["search", out, "refund", ...flags])).json.hits);
  assert.deepEqual(await search("--where", "year >= 2020", "--sort", "oldest"), ["2", "3"]);
  assert.deepEqual(await search("--where", "year<2022", "--sort", "newest", "--offset", "1"), [
    "1",
  ]);
  const list = async (...flags) => (await citelet(["list", out, ...flags])).json;
  const some = await list(
    "--where",
    "year!=2021",
    "--where",
    '{"formats":["record"]}',
    "--limit",
    "1",
  );
  assert.deepEqual([sourcesOf(some.documents), some.total], [["1"], 2]);
  assert.equal((await list("--where", "year")).error.code, "invalid-filter");

  assert.equal(await index(""), "empty-source");
  assert.equal(await index(Buffer.from(`\ufeff${line(1, 2019)}`, "utf16le")), "invalid-input");
  assert.deepEqual(
    await index(line(1, 2018) + line(1, 2017) + line(2, 2021).slice(0, 20)),
    [2, 0, 1, 0, 2],
  );
  assert.deepEqual(await index(line(1, 2018) + line(2, 2021, null)), [2, 0, 0, 2, 1]);
  assert.deepEqual(await index("", "--allow-empty"), [0, 0, 0, 1, 0]);
  assert.deepEqual(sourcesOf((await list()).documents), ["own.txt"]);
});

test("index --watch follows the files, and outlives a failure", async (t) => {
  const docs = join(await scratchFolder(t, { ".hidden/docs/a.txt": "Apples." }), ".hidden/docs");
  const args = [
    "index",
    docs,
    "--out",
    join(docs, "library"),
    "--keyword-only",
    "--watch",
    "--json",
  ];
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => (child.kill(), once(child, "exit")));
  const runs = [];
  createInterface({ input: child.stdout }).on("line", (line) => runs.push(JSON.parse(line)));
  const next = (what, check) => until(what, () => runs.splice(0).some(check));

  await next("the first run", ({ added }) => added === 1);
  await rm(join(docs, "a.txt"));
  await next("an empty folder", ({ error }) => error?.code === "empty-source");
  await mkdir(join(docs, "new"));
  await writeFile(join(docs, "new/b.txt"), "Pears.");
  await next("a new folder", ({ added, removed }) => added === 1 && removed === 1);
  await writeFile(join(docs, "new/b.txt"), "Plums.");
  await next("an edit", ({ updated }) => updated === 1);
});

test("an export's pages get their titles and dates, and curation and similar passages work from outside", async (t) => {
  const id = "0123456789abcdef".repeat(2);
  const root = await scratchFolder(t, {
    "docs/notion.zip": zipSync({
      [`Leave ${id}.md`]: Buffer.from(
        "# Leave\n\nCreated: May 7, 2022 9:00 AM\n\nStaff have annual leave.",
      ),
      [`Desks ${id}.md`]: Buffer.from("# Desks\n\nStaff book a desk."),
    }),
    "curation.json": JSON.stringify({ synonyms: [["pto", "annual leave"]] }),
  });
  const out = join(root, "out");
  await citelet(["index", join(root, "docs"), "--out", out, "--keyword-only"]);
  assert.equal(
    (
      await citelet([
        "index",
        "--out",
        out,
        "--keyword-only",
        "--curation",
        join(root, "curation.json"),
      ])
    ).status,
    0,
  );
  const library = await Library.open(out, { keywordOnly: true });
  t.after(() => library.close());
  const [hit] = (await library.search("PTO")).hits;
  assert.deepEqual(
    [hit.source, hit.title, hit.date],
    ["notion.zip/Leave.md", "Leave", "2022-05-07"],
  );
  assert.deepEqual(
    (await library.similar(hit)).map(({ title }) => title),
    ["Desks"],
  );
  for (const wrong of [{ synonyms: ["pto"] }, { synonym: [] }])
    await assert.rejects(library.curate(wrong), { code: "invalid-input" });
  const copy = await Library.import(join(root, "copy"), await library.export(), {
    keywordOnly: true,
  });
  t.after(() => copy.close());
  assert.deepEqual(await copy.curation(), { synonyms: [["pto", "annual leave"]], pins: [] });
});
