// A large library: queries, reopening and memory against the peers.
// Where a peer fails at a size, it is tried at half, and Citelet is measured at that size too.

import { at, grow, measureSearching, opener } from "../support/large.js";
import { preparePieces } from "../support/pieces.js";
import { compare, median } from "../support/report.js";

const halve = (chunks) => Math.floor(chunks / 20) * 10;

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
  for (const [index, size] of sizes.entries()) {
    await grow(open, profile, sizes[index - 1] ?? 0, size, log);
    figures.set(size, await measureSearching(open, profile));
  }
  return figures;
}

export async function run(bench) {
  const corpus = await preparePieces(bench);
  const large = Math.ceil(bench.options.chunks / 100) * 100;
  // A heap count misses wasm memory in workers, so Citelet is charged for all that is resident.
  const peers = await measurePeers(
    opener(bench, corpus, "large-peers", "heapMemory"),
    large,
    bench.log,
  );
  const sizes = new Set([large, ...Object.values(peers).map(({ chunks }) => chunks)]);
  const ours = await measureCitelet(
    opener(bench, corpus, "large-citelet", "residentMemory"),
    [...sizes].sort((a, b) => a - b),
    bench.log,
  );

  const against = (work, key, unit, peerName, target) => {
    const { value, chunks } = peers[key];
    const row = compare(at(work, chunks), unit, ours.get(chunks)[key], peerName, value, target);
    return chunks === large
      ? [row]
      : [row, { work: at(work, large), unit, ours: ours.get(large)[key] }];
  };
  return [
    ...against("Hybrid query", "hybrid", "ms", "Orama", 30),
    ...against("Keyword query", "keyword", "ms", "MiniSearch", 8),
    ...against("Reopening, to the first hybrid result", "reopen", "ms", "Orama", 10),
    ...against("Memory while searching", "memory", "MB", "Orama", 3),
  ];
}
