// The changes that faults interrupt, and what must be true afterwards, in any store.

import assert from "node:assert/strict";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { Library } from "../../../pkg/node/index.js";
import { scratchFolder } from "../cli.js";
import { inputsOf, results } from "./library.js";

/** With this set, every fault is tried, and the slowest tests run. Without it, a few seeded faults are. */
export const IS_FULL_RUN = Boolean(process.env.CITELET_ALL_FAULTS);
/** The options of a test that only such a run has. */
export const SLOW = { skip: !IS_FULL_RUN && "slow; set CITELET_ALL_FAULTS=1" };

/** Enough for packs, and for several records of one in IndexedDB. */
const LONG = Array.from({ length: 3500 }, (_, at) =>
  (Math.imul(at + 1, 0x9e3779b1) >>> 0).toString(36),
);

/** Each text has a mark that no other has, to look for in the stored bytes. */
const note = (number, version = 1, more = []) => [
  `${number}.txt`,
  [`The tenant wrote${" more".repeat(number)} on mark${number}v${version}x.`, ...more].join(" "),
];
const notes = (count) => Array.from({ length: count }, (_, number) => note(number));
const long = note(20, 1, LONG);
const MARK = /mark\d+v\d+x/g;

/** Files are added singly, so the first eight become one segment and each later one is another. */
export const SCENARIOS = [
  { name: "add", before: notes(8), after: [...notes(10), note(3, 2), long] },
  { name: "embed", before: notes(10), after: notes(10), embeds: true },
  { name: "merge", before: notes(14), after: notes(15) },
  { name: "delete", before: [...notes(9), long], after: notes(8).slice(1) },
  { name: "convert", before: notes(3), after: notes(3), isFirstFormat: true },
].map(({ before, after, ...rest }) => ({
  ...rest,
  before: Object.fromEntries(before),
  after: Object.fromEntries(after),
}));

/** Makes the library that a scenario starts from. */
export async function prepare({ before, embeds, isFirstFormat }, folder, options) {
  if (isFirstFormat) {
    // As the code below left it when the format was 1, with no vectors.
    const { state, blobs } = JSON.parse(
      await readFile(new URL("first-format.json", import.meta.url)),
    );
    await mkdir(join(folder, "blobs"), { recursive: true });
    await writeFile(join(folder, "manifest.citelet"), state.manifest, "base64");
    for (const [id, bytes] of Object.entries(blobs))
      await writeFile(join(folder, "blobs", `${id}.citelet`), bytes, "base64");
    return;
  }
  const library = await Library.open(folder, embeds ? { keywordOnly: true } : options);
  for (const input of inputsOf(before)) {
    await library.add([input], { addedBy: "index" });
    await library.idle();
  }
  await library.close();
}

/** A library's folder, in the form of its IndexedDB object stores. */
export async function dumpFolder(folder) {
  const blobs = {};
  for (const name of await readdir(join(folder, "blobs"))) {
    blobs[name.replace(/\.citelet$/, "")] = await readFile(join(folder, "blobs", name), "base64");
  }
  return { state: { manifest: await readFile(join(folder, "manifest.citelet"), "base64") }, blobs };
}

/** The bytes, and all that any zlib stream among them holds. */
function withInflated(bytes) {
  const parts = [bytes];
  for (let at = bytes.indexOf(0x78); at >= 0; at = bytes.indexOf(0x78, at + 1)) {
    try {
      if (bytes.readUInt16BE(at) % 31 === 0) parts.push(inflateSync(bytes.subarray(at)));
    } catch {
      // It only looked like one.
    }
  }
  return parts;
}

/** The further records of a pack in IndexedDB have keys such as `~id/00001`, which sort in order. */
export function asRecords({ state, blobs }) {
  const records = {};
  for (const [id, value] of Object.entries(blobs)) {
    const bytes = Buffer.from(value, "base64");
    const size = bytes.subarray(0, 5).includes("\0pack") ? 16_384 : bytes.length;
    for (let at = 0; at * size < bytes.length; at++) {
      const key = at ? `~${id}/${String(at).padStart(5, "0")}` : id;
      records[key] = bytes.toString("base64", at * size, (at + 1) * size);
    }
  }
  return { state, blobs: records };
}

/** The reverse. */
export function joinedBlobs({ blobs }) {
  const joined = {};
  for (const [key, value] of Object.entries(blobs))
    (joined[key.replace(/^~|\/.*/g, "")] ??= []).push(Buffer.from(value, "base64"));
  return Object.values(joined).map((records) => Buffer.concat(records));
}

export const textIn = (blobs) =>
  blobs
    .flatMap(withInflated)
    .map((bytes) => bytes.toString("latin1"))
    .join("\n");
export const storedText = (dump) => textIn(joinedBlobs(dump));

/** Mulberry32: gives whole numbers below its argument. */
export function seeded(seed) {
  return (bound) => {
    let bits = Math.imul((seed = (seed + 0x6d2b79f5) | 0) ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) % bound;
  };
}

/**
 * The points of an undisturbed run, each the `count`th write of its `kind`. Those of the add that
 * sets off a merge are left to the scenario of adding.
 */
export function pointsOf(scenario, kinds) {
  const counts = {};
  const points = kinds.map((kind) => ({
    scenario,
    kind,
    count: (counts[kind] = (counts[kind] ?? 0) + 1),
  }));
  return scenario.name === "merge" ? points.slice(kinds.indexOf("commit") + 1) : points;
}

/** Takes the scenarios in turn, and draws the kind first, so that a rare one is not drowned. */
export function draw(points, count, random) {
  return Array.from({ length: count }, (_, turn) => {
    const own = points.filter(({ scenario }) => scenario === SCENARIOS[turn % SCENARIOS.length]);
    const kinds = [...new Set(own.map(({ kind }) => kind))].sort();
    const kind = kinds[random(kinds.length)];
    const alike = own.filter((point) => point.kind === kind);
    return alike[random(alike.length)];
  });
}

export const describe = ({ scenario, kind, count }) => `${scenario.name}, ${kind} ${count}`;

/** Returns the function that judges what `examine` saw, and the stored bytes after that. */
export function judge(t, options) {
  const fresh = new Map();
  async function freshResults(files) {
    const library = await Library.open(await scratchFolder(t), options);
    await library.add(inputsOf(files));
    await library.idle();
    return results(library).finally(() => library.close());
  }

  return async (point, seen, dump, { saved, refused = [] }) => {
    const { name, before, after } = point.scenario;
    const equal = (found, wanted, what) =>
      assert.deepEqual(found, wanted, `${describe(point)}: ${what}`);
    equal(seen.damaged, [], "the library is damaged");
    for (const source of Object.keys({ ...before, ...after, ...seen.files })) {
      const mayBeOld = !saved.includes(source) && seen.files[source] === before[source];
      const wanted = mayBeOld || refused.includes(source) ? before : after;
      equal(seen.files[source], wanted[source], `${source} is not as was reported`);
    }
    equal(seen.pending, 0, "embedding did not resume");
    equal(seen.unconverted, 0, "the conversion did not resume");
    const marksIn = (text) => new Set(text.match(MARK));
    equal(
      marksIn(storedText(dump)),
      marksIn(Object.values(seen.files).join()),
      "old text is still stored",
    );
    equal(joinedBlobs(dump).length, seen.blobs, "blobs were left behind");
    if (name === "merge" && "14.txt" in seen.files)
      equal(seen.blobs < 20, true, "the merge did not resume");

    const key = JSON.stringify(seen.files);
    if (!fresh.has(key)) fresh.set(key, await freshResults(seen.files));
    equal(seen.results, fresh.get(key), "a fresh build ranks otherwise");
  };
}
