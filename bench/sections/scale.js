// A large library: queries, reopening and memory against the peers, and how costs grow.
// Where a peer fails at a size, it is tried at half, and Citelet is measured at that size too.

import { preparePieces } from "../support/pieces.js";
import { compare, median } from "../support/report.js";

const halve = (chunks) => Math.floor(chunks / 20) * 10;

/** Opens a page with the corpus loaded. `held()` is the memory taken since, by the method `gauge`. */
function opener({ browsers }, corpus, script, gauge) {
  return (profile, work) =>
    browsers.with({ script, profile, isolated: true }, async (session) => {
      await session.call("prepare", corpus);
      const blank = await session[gauge]();
      return work(session, async () => (await session[gauge]()) - blank);
    });
}

/** For each of the peers' figures, `{ value, chunks }`. */
async function measurePeers(open, largest, log) {
  const found = {};
  const attempt = (what, work) =>
    work.catch((error) => log(`${what} failed: ${error.message.split("\n")[0]}`));
  for (let chunks = largest; !found.keyword && chunks > 0; chunks = halve(chunks)) {
    const times = await attempt(
      `MiniSearch at ${chunks}`,
      open(Symbol(), (page) => page.call("miniSearchQueries", chunks)),
    );
    if (times) found.keyword = { value: median(times), chunks };
  }
  for (let chunks = largest; !found.reopen && chunks > 0; chunks = halve(chunks)) {
    const [profile, saved] = [Symbol(), []];
    const build = async (page, held) => {
      await page.call("buildOrama", chunks);
      found.hybrid ??= { value: median(await page.call("oramaQueries")), chunks };
      found.memory ??= { value: await held(), chunks };
      for (const format of ["json", "clone"]) {
        const saving = page.call("saveOrama", format).then(() => saved.push(format));
        await attempt(`Saving Orama at ${chunks} (${format})`, saving);
      }
    };
    await attempt(`Orama at ${chunks}`, open(profile, build));
    for (const format of saved) {
      const value = await attempt(
        `Restoring Orama at ${chunks} (${format})`,
        open(profile, (page) => page.call("restoreOrama", format)),
      );
      if (value < (found.reopen?.value ?? Infinity)) found.reopen = { value, chunks };
    }
  }
  return found;
}

/** Grows one library through `sizes`, and returns its figures at each. */
async function measureCitelet(open, sizes, log) {
  const [profile, figures] = [Symbol(), new Map()];
  let [chunks, seconds, cpuSeconds] = [0, 0, 0];
  for (const size of sizes) {
    const at = await open(profile, async (page, held) => {
      const grown = await page.timed("grow", chunks, size);
      log(
        `Citelet holds ${grown.result} chunks; other programs used ${grown.otherCores.toFixed(1)} cores`,
      );
      seconds += grown.seconds;
      cpuSeconds += grown.cpuSeconds;
      const built = { seconds, cpuSeconds, memoryAfterIndexing: await held() };
      await page.call("close");
      return built;
    });
    const reopenings = [];
    for (const mode of ["keyword", "semantic", "hybrid"]) {
      reopenings.push(await open(profile, (page) => page.call("reopen")));
      await open(profile, async (page, held) => {
        at[mode] = median(await page.call("queries", mode));
        if (mode === "hybrid") at.memory = await held();
        if (mode !== "keyword") at[`${mode}Recall`] = await page.call("recall", mode);
      });
    }
    at.reopen = median(reopenings);
    at.addOne = median(await open(profile, (page) => page.call("addSingly", size)));
    figures.set(size, at);
    chunks = size;
  }
  return figures;
}

export async function run(bench) {
  const corpus = await preparePieces(bench);
  const large = Math.ceil(bench.options.chunks / 100) * 100;
  const small = large / 10;
  // A heap count misses wasm memory in workers, so Citelet is charged for all that is resident.
  const peers = await measurePeers(
    opener(bench, corpus, "large-peers", "heapMemory"),
    large,
    bench.log,
  );
  const sizes = new Set([small, large, ...Object.values(peers).map(({ chunks }) => chunks)]);
  const ours = await measureCitelet(
    opener(bench, corpus, "large-citelet", "residentMemory"),
    [...sizes].sort((a, b) => a - b),
    bench.log,
  );

  const at = (work, chunks) => `${work}, ${chunks.toLocaleString("en")} chunks`;
  const against = (work, key, unit, peerName, target) => {
    const { value, chunks } = peers[key];
    const row = compare(at(work, chunks), unit, ours.get(chunks)[key], peerName, value, target);
    return chunks === large
      ? [row]
      : [row, { work: at(work, large), unit, ours: ours.get(large)[key] }];
  };
  const recall = (work, key) => ({
    work: at(work, large),
    ours: ours.get(large)[key],
    target: "0.95",
    met: ours.get(large)[key] >= 0.95,
  });
  const growth = (work, key, unit) =>
    [small, large].map((chunks) => ({ work: at(work, chunks), unit, ours: ours.get(chunks)[key] }));
  return [
    ...against("Hybrid query", "hybrid", "ms", "Orama", 10),
    recall("Recall@10 of hybrid search", "hybridRecall"),
    recall("Recall@10 of vector search alone", "semanticRecall"),
    ...against("Keyword query", "keyword", "ms", "MiniSearch", 5),
    ...against("Reopening, to the first hybrid result", "reopen", "ms", "Orama", 10),
    ...against("Memory while searching", "memory", "MB", "Orama", 3),
    ...growth("Memory straight after indexing", "memoryAfterIndexing", "MB"),
    ...growth("Indexing, without the model's time", "seconds", "s"),
    ...growth("The same, in CPU time", "cpuSeconds", "s"),
    ...growth("Adding one file of ten chunks", "addOne", "ms"),
  ];
}
