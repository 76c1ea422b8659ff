// What the sections on large libraries share.

import { median } from "./report.js";

/** Opens a page with the corpus loaded. `held()` is the memory taken since, by the method `gauge`. */
export function opener({ browsers }, corpus, script, gauge) {
  return (profile, work) =>
    browsers.with({ script, profile, isolated: true }, async (session) => {
      await session.call("prepare", corpus);
      const blank = await session[gauge]();
      return work(session, async () => (await session[gauge]()) - blank);
    });
}

export const at = (work, chunks) => `${work}, ${chunks.toLocaleString("en")} chunks`;

/** Grows the library in `profile`. The time of making the corpus is left out of the CPU's. */
export function grow(open, profile, from, to, log) {
  return open(profile, async (page, held) => {
    const { result, seconds, cpuSeconds, otherCores } = await page.timed("grow", from, to);
    log(
      `Citelet holds ${result.chunks} chunks after ${seconds.toFixed(0)} s; other programs used ${otherCores.toFixed(1)} cores`,
    );
    const memoryAfterIndexing = await held();
    await page.call("close");
    return {
      ...result,
      seconds,
      cpuSeconds: cpuSeconds - result.corpusSeconds,
      memoryAfterIndexing,
    };
  });
}

/** Each kind of query gets a new browser, so that none finds what another has read. */
export async function measureSearching(open, profile) {
  const [found, reopenings] = [{}, []];
  for (const [key, mode, isWarm] of [
    ["hybrid", "hybrid", true],
    ["keyword", "keyword", true],
    ["hybridAtOnce", "hybrid", false],
  ]) {
    reopenings.push(await open(profile, (page) => page.call("reopen")));
    await open(profile, async (page, held) => {
      if (isWarm) found.warm = await page.call("warm");
      found[key] = median(await page.call("queries", mode));
      if (key === "hybrid") found.memory = await held();
    });
  }
  return { ...found, reopen: median(reopenings) };
}
