// How Citelet's costs grow, from a small library to the largest that it takes.

import { at, grow, measureSearching, opener } from "../support/large.js";
import { preparePieces } from "../support/pieces.js";
import { mean, median } from "../support/report.js";

/** So that an exact scan reads each vector once. What is found does not depend on the budget. */
const AMPLE_BUDGET = 2e9;
const LOOKUPS = { prefix: "A prefix", typo: "A typo", references: "`re*` and `ref*`" };

async function measureFinding(open, profile) {
  const found = {};
  await open(profile, async (page) => {
    await page.call("open", { memoryBudget: AMPLE_BUDGET });
    for (const mode of ["hybrid", "semantic"])
      for (const isFiltered of [false, true])
        found[`${mode} ${isFiltered}`] = await page.call("recall", mode, isFiltered);
  });
  await open(profile, async (page) => {
    await page.call("warm");
    found.filtered = median(await page.call("queries", "hybrid", true));
    // Typos first, so that they do not find their hits' text already read.
    for (const kind of ["typo", "prefix", "references"])
      found[kind] = median(await page.call("lookups", kind));
  });
  found.plain = await open(profile, async (page) => {
    await page.call("warm");
    await page.call("queries", "hybrid", true);
    return median(await page.call("lookups", "plain"));
  });
  return found;
}

async function measureChanges(open, profile, chunks) {
  const found = {};
  for (const kind of ["edit", "tag", "remove"])
    found[kind] = await open(profile, (page) => page.call("changes", kind, chunks / 10));
  return found;
}

const within = (work, unit, ours, most) => ({
  work,
  unit,
  ours,
  target: `at most ${most}`,
  met: ours <= most,
});

/** A cost beside that of a smaller library or a simpler query, which it may exceed `most` times. */
function beside(work, unit, ours, otherName, other, most) {
  const goal = most && { target: `at most ${most}×`, met: ours / other <= most };
  return { work, unit, ours, peerName: otherName, peer: other, ratio: ours / other, ...goal };
}

function rowsAt(chunks, own) {
  const recall = (work, key) => ({
    work: at(work, chunks),
    ours: own[key],
    target: "0.95",
    met: own[key] >= 0.95,
  });
  const change = (work, kind) => {
    const of = (key) => own.changes[kind].map((one) => one[key]);
    const written = {
      work: at(`${work}: written, mean`, chunks),
      unit: "MB",
      ours: mean(of("bytes")) / 1e6,
    };
    return [
      { work: at(work, chunks), unit: "ms", ours: median(of("milliseconds")) },
      kind === "remove" ? written : within(written.work, "MB", written.ours, 1),
    ];
  };
  return [
    recall("Recall@10 of hybrid search", "hybrid false"),
    recall("The same, with a filter that passes 10%", "hybrid true"),
    recall("Recall@10 of vector search alone", "semantic false"),
    recall("The same, with that filter", "semantic true"),
    ...Object.entries(LOOKUPS).map(([key, work]) =>
      beside(at(work, chunks), "ms", own[key], "a word", own.plain, 4),
    ),
    ...change("Editing one document", "edit"),
    ...change("Tagging one", "tag"),
    ...change("Removing one, until it is erased", "remove"),
    within(at("Files", chunks), "files", own.files, chunks / 50),
  ];
}

export async function run(bench) {
  const { options, data, log } = bench;
  const open = opener(bench, await preparePieces(bench), "large-citelet", "residentMemory");
  const large = Math.ceil(options.chunks / 100) * 100;
  const [small, huge, own] = [large / 10, large * 10, new Map()];
  const profiles = new Map([small, large, huge].map((size) => [size, Symbol()]));
  for (const [size, profile] of profiles) own.set(size, await grow(open, profile, 0, size, log));
  // One straight after the other, since the machine's speed drifts.
  for (const measure of [measureSearching, measureFinding])
    for (const size of [large, huge])
      Object.assign(own.get(size), await measure(open, profiles.get(size)));
  for (const size of [large, huge])
    own.get(size).changes = await measureChanges(open, profiles.get(size), size);
  const stored = (given) => open(Symbol(), (page) => page.call("storedShare", given));
  const words = (chunks) => open(Symbol(), (page) => page.call("vocabulary", chunks));

  const grown = (work, unit, value, most, from = large, to = huge) =>
    beside(
      at(work, to),
      unit,
      value(own.get(to)),
      `at ${from.toLocaleString("en")}`,
      value(own.get(from)),
      most,
    );
  const eachChunk = (key) => (one) => (1e6 * one[key]) / one.chunks;
  const rows = [
    grown("Hybrid query", "ms", (one) => one.hybrid, 3),
    grown("The same, with a filter that passes 10%", "ms", (one) => one.filtered),
    grown("The same, straight after opening", "ms", (one) => one.hybridAtOnce),
    grown("Keyword query", "ms", (one) => one.keyword),
    grown("Reopening, to the first hybrid result", "ms", (one) => one.reopen, 3),
    grown("Reading ahead", "ms", (one) => one.warm),
    within(at("Memory while searching", huge), "MB", own.get(huge).memory, 400),
    grown("Memory straight after indexing", "MB", (one) => one.memoryAfterIndexing),
    grown("Indexing, CPU time for each chunk", "µs", eachChunk("cpuSeconds"), 1.5, small),
    grown(
      "The same by the clock, with the making of the corpus",
      "µs",
      eachChunk("seconds"),
      1.5,
      small,
    ),
    ...[large, huge].flatMap((size) => rowsAt(size, own.get(size))),
    within(at("Stored for each byte of text", large), "bytes", await stored(large), 1.5),
    within(`The same, for ${data.name}`, "bytes", await stored(data.documents), 1.5),
    beside(
      at("Different words", large),
      "words",
      (await words(large)).different,
      `at ${small.toLocaleString("en")}`,
      (await words(small)).different,
    ),
  ];
  if (!options.ceiling) return rows;
  const { chunks } = await grow(open, profiles.get(huge), huge, 10 * huge, log);
  const full = await measureSearching(open, profiles.get(huge));
  return [
    ...rows,
    { work: at("Hybrid query", chunks), unit: "ms", ours: full.hybrid },
    { work: at("Keyword query", chunks), unit: "ms", ours: full.keyword },
    { work: at("Reopening", chunks), unit: "ms", ours: full.reopen },
    { work: at("Memory while searching", chunks), unit: "MB", ours: full.memory },
  ];
}
