// A library's folder: damage, other writers, other people's files, and crashed workers.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { Library } from "../../pkg/node/index.js";
import { citelet, CLI, scratchFolder } from "../support/cli.js";
import { startWithFault } from "../support/faults/disk.js";
import { embedder } from "../support/faults/library.js";
import { dumpFolder, storedText, textIn } from "../support/faults/scenarios.js";
import { until } from "../support/until.js";

const API = new URL("../../pkg/node/index.js", import.meta.url).href;
const FILES = {
  "docs/lease.md": "# Lease\n\nGive sixty days of notice.",
  "docs/pets.txt": "Cats are welcome.",
};

async function open(t, folder, options = { keywordOnly: true }) {
  const library = await Library.open(folder, options);
  t.after(() => library.close());
  return library;
}

const sourcesIn = async (t, folder) =>
  (await (await open(t, folder, { readOnly: true })).list()).map(({ source }) => source);

async function indexed(t, files = FILES) {
  const root = await scratchFolder(t, files);
  const out = join(root, "out");
  const args = (folder = "docs") => ["index", join(root, folder), "--out", out, "--keyword-only"];
  assert.equal((await citelet(args())).status, 0);
  return { root, out, args };
}

/** The paths of the blobs for which `isWanted` holds, given their bytes as text. */
async function blobsWhere(out, isWanted) {
  const { blobs } = await dumpFolder(out);
  return Object.keys(blobs)
    .filter((id) => isWanted(textIn([Buffer.from(blobs[id], "base64")])))
    .map((id) => join(out, "blobs", `${id}.citelet`));
}

const script = (code) => ["--input-type=module", "-e", `import { Library } from "${API}"; ${code}`];

test("index heals a damaged library, whatever is left of it", async (t) => {
  const { out, args } = await indexed(t);
  const search = () => citelet(["search", out, "sixty cats"]);
  const expected = (await search()).json.hits;
  const damages = {
    "blob-damaged": async () => {
      for (const path of await blobsWhere(out, (text) => text.includes("sixty")))
        await writeFile(path, "Rot.");
    },
    "manifest-missing": () => rm(join(out, "manifest.citelet")),
    "blob-missing": () => rm(join(out, "blobs"), { recursive: true }),
  };
  for (const [code, damage] of Object.entries(damages)) {
    await damage();
    assert.equal((await search()).status, 1);
    const { status, json, stderr } = await citelet(args());
    assert.deepEqual([status, json.repaired[0].code, json.documents], [0, code, 2]);
    assert.ok(stderr.includes(json.repaired[0].message));
    assert.deepEqual((await search()).json.hits, expected);
  }
  assert.deepEqual((await citelet(args())).json.repaired, []);
});

test("a repair reads lost text from the stored file, and an open library goes on", async (t) => {
  const out = await scratchFolder(t);
  const library = await open(t, out, { embedder });
  // Large enough for the file to be a blob of its own.
  const text = `# Barn\n\nThe needle.\n\n${"Hay and more hay.\n\n".repeat(8000)}`;
  await library.add([new File([text], "barn.md")]);
  await library.idle();
  const lost = await blobsWhere(out, (blob) => blob.includes("The needle") && blob !== text);
  await Promise.all(lost.map((path) => rm(path)));
  await assert.rejects(library.read("barn.md"), { code: "blob-missing" });

  const { damaged, ...documents } = await Library.repair(out);
  assert.deepEqual([damaged.length, documents], [lost.length, { incomplete: [], lost: [] }]);
  assert.equal((await library.read("barn.md")).blocks[1].text, "The needle.");
  await assert.rejects(Library.repair(join(out, "nowhere")), { code: "library-not-found" });
  assert.ok(!existsSync(join(out, "nowhere")));
});

test("index deletes no file that it did not write, and leaves a newer or foreign library untouched", async (t) => {
  const theirs = [
    "out/notes.txt",
    "out/manifest.json",
    "out/.citelet-lock",
    "out/blobs/photo.citelet",
    "out/blobs/draft.part",
    `out/blobs/${"a".repeat(32)}`,
  ];
  const { root, out, args } = await indexed(t, {
    ...FILES,
    ...Object.fromEntries(theirs.map((path) => [path, "Mine."])),
  });
  const manifest = await readFile(join(out, "manifest.citelet"));
  await writeFile(join(out, "manifest.citelet"), Buffer.from(manifest).fill(99, 7, 8));
  const before = await dumpFolder(out);
  assert.equal((await citelet(args())).json.error.code, "library-too-new");
  assert.deepEqual(await dumpFolder(out), before);

  await writeFile(join(out, "manifest.citelet"), manifest);
  await rm(join(root, "docs/pets.txt"));
  assert.equal((await citelet(args())).json.removed, 1);
  await Library.delete(out);
  const left = (await readdir(out, { recursive: true })).map((path) => `out/${path}`);
  assert.deepEqual(left.sort(), [...theirs, "out/blobs"].sort());

  await writeFile(join(out, "manifest.citelet"), "Mine.");
  assert.equal((await citelet(args())).json.error.code, "not-a-library");
  assert.equal(await readFile(join(out, "manifest.citelet"), "utf8"), "Mine.");
});

test("two runs of index take turns, and neither removes what a program adds meanwhile", async (t) => {
  const { root, out, args } = await indexed(t, {
    ...FILES,
    "other/roses.txt": "Prune them in spring.",
  });
  await writeFile(join(root, "docs/bikes.txt"), "Bicycles go in the cellar.");
  // Stopped in its first commit, with its removals still to come.
  const first = startWithFault([CLI, ...args(), "--json"], out, {
    kind: "commit",
    count: 1,
    cause: "SIGSTOP",
  });
  t.after(() => first.child.kill("SIGKILL"));
  await until("the first run to be stopped", () => first.writes().includes("struck"));
  const second = startWithFault([CLI, ...args("other"), "--json"], out);
  await until("the second run to ask for the lock", () => second.writes().length > 2);
  first.child.kill("SIGCONT");

  const [one, other] = await Promise.all([first.ended, second.ended]);
  const counts = ({ stdout }) =>
    ["added", "removed", "documents"].map((name) => JSON.parse(stdout)[name]);
  assert.deepEqual(
    [counts(one), counts(other)],
    [
      [1, 0, 3],
      [1, 3, 1],
    ],
  );
  assert.match(other.stderr, /^waiting for another run/);

  const third = startWithFault([CLI, ...args(), "--json"], out, {
    kind: "commit",
    count: 1,
    cause: "SIGSTOP",
  });
  t.after(() => third.child.kill("SIGKILL"));
  const library = await open(t, out);
  await until("the third run to be stopped", () => third.writes().includes("struck"));
  const adding = library.add([{ id: "memo", text: "From a program." }]);
  third.child.kill("SIGCONT");
  await Promise.all([adding, third.ended]);
  assert.deepEqual(await sourcesIn(t, out), ["bikes.txt", "lease.md", "memo", "pets.txt"]);
});

test("a writer that was suspended until it lost its lock commits nothing", async (t) => {
  const { root, out, args } = await indexed(t);
  await writeFile(join(root, "docs/bikes.txt"), "Bicycles go in the cellar.");
  const sleeper = startWithFault([CLI, ...args(), "--json"], out, {
    kind: "flush",
    count: 1,
    cause: "SIGSTOP",
  });
  t.after(() => sleeper.child.kill("SIGKILL"));
  await until("the writer to be stopped", () => sleeper.writes().includes("struck"));
  for (const name of await readdir(out)) await utimes(join(out, name), 0, 0);
  // This sweeps up the blobs that the sleeper is about to name.
  await (await open(t, out)).idle();
  sleeper.child.kill("SIGCONT");
  assert.equal(JSON.parse((await sleeper.ended).stdout).failures[0].error.code, "write-conflict");
  assert.deepEqual((await Library.repair(out)).damaged, []);
});

test(
  "a killed run holds nobody up, even if no parent collects it",
  { skip: process.platform !== "linux" },
  async (t) => {
    const { out, args } = await indexed(t);
    // The shell becomes a program that never waits for its child.
    const parent = spawn("sh", ["-c", "sleep 0.1 & echo $!; exec sleep 100"]);
    t.after(() => parent.kill());
    const [pid] = await once(parent.stdout, "data");
    const status = `/proc/${Number(pid)}/status`;
    await until("the child to be a zombie", async () =>
      /^State:\s+Z/m.test(await readFile(status, "utf8")),
    );
    const machine = Buffer.from(hostname()).toString("hex").slice(-40);
    await writeFile(join(out, `.citelet-run-${machine}-${Number(pid)}-killed`), "");
    assert.doesNotMatch((await citelet(args())).stderr, /waiting/);
    assert.deepEqual((await readdir(out)).sort(), ["blobs", "manifest.citelet"]);
  },
);

test("an import or a deletion that is killed half way leaves no library, and can be done again", async (t) => {
  const { root, out } = await indexed(t);
  const [zip, copy] = [await (await open(t, out)).export(), join(root, "copy")];
  await writeFile(join(root, "export.zip"), Buffer.from(await zip.arrayBuffer()));
  const read = `(await import("node:fs")).readFileSync(${JSON.stringify(join(root, "export.zip"))})`;
  const cuts = [
    [
      `await Library.import(${JSON.stringify(copy)}, new Blob([${read}]));`,
      { kind: "commit", count: 2 },
    ],
    [`await Library.delete(${JSON.stringify(copy)});`, { kind: "delete", count: 3 }],
  ];
  for (const [code, point] of cuts) {
    const { signal } = await startWithFault(script(code), copy, { ...point, cause: "SIGKILL" })
      .ended;
    assert.equal(signal, "SIGKILL");
    assert.ok((await readdir(join(copy, "blobs"))).length > 0);
    await assert.rejects(Library.open(copy, { readOnly: true }), { code: "library-not-found" });
    await (await Library.import(copy, zip, { keywordOnly: true })).close();
    assert.deepEqual(await dumpFolder(copy), await dumpFolder(out));
  }
});

test("a zip that is damaged, or claims a huge file, is refused before anything is written", async (t) => {
  const { root, out } = await indexed(t);
  const files = unzipSync(
    new Uint8Array(await (await (await open(t, out)).export()).arrayBuffer()),
  );
  const [blob] = Object.keys(files);
  const huge = Buffer.from(zipSync(files));
  huge.writeUInt32LE(2 ** 30, huge.indexOf("PK\x01\x02") + 24);
  const zips = {
    "not-a-library": huge,
    "blob-damaged": zipSync({ ...files, [blob]: Uint8Array.of(1) }),
  };
  for (const [code, bytes] of Object.entries(zips)) {
    await assert.rejects(Library.import(join(root, "copy"), new Blob([bytes])), { code });
  }
  const extra = Array.from({ length: 9 }, (_, at) => `${"0".repeat(31)}${at}.citelet`);
  const crowd = Buffer.from(
    zipSync({ ...files, ...Object.fromEntries(extra.map((name) => [name, Uint8Array.of(1)])) }),
  );
  // A name is 46 bytes into its entry in the directory, and the size 24.
  for (const name of extra) crowd.writeUInt32LE(250 * 2 ** 20, crowd.lastIndexOf(name) - 22);
  await assert.rejects(Library.import(join(root, "copy"), new Blob([crowd])), /too large/);
  const climbing = zipSync({ ...files, "../outside.txt": Uint8Array.of(1) });
  await (
    await Library.import(join(root, "copy"), new Blob([climbing]), { keywordOnly: true })
  ).close();
  assert.deepEqual((await readdir(root)).sort(), ["copy", "docs", "out"]);
});

test("a crashed engine fails its calls, frees its lock, and goes on embedding in a new worker", async (t) => {
  const workers = [];
  const collect = (worker) => workers.push(worker);
  process.on("worker", collect);
  t.after(() => process.off("worker", collect));
  let isStuck = true;
  let calls = 0;
  const embed = (texts) => (calls++, isStuck ? new Promise(() => {}) : embedder.embed(texts));
  const out = await scratchFolder(t);
  const library = await open(t, out, { embedder: { id: "stuck", embed } });
  await library.add([{ id: "memo", text: "Some text." }]);
  await until("the embedder to be called", () => calls > 0);

  // Another writer's ticket keeps this call open.
  const ticket = join(out, ".citelet-lock-ff-1-other");
  await writeFile(ticket, "");
  const tagging = assert.rejects(library.tag("memo", ["late"]), { code: "worker-crashed" });
  await library.list();
  isStuck = false;
  await workers[0].terminate();
  await tagging;
  await rm(ticket);
  await library.idle();
  assert.deepEqual([library.status.pending, library.status.embedding], [0, "idle"]);
  await library.remove("memo");
  await library.idle();
  assert.deepEqual(
    [storedText(await dumpFolder(out)), (await readdir(out)).sort()],
    ["", ["blobs", "manifest.citelet"]],
  );
});
