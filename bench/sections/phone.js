// The page's process at its largest while one worker indexes, as on a phone.

import { until } from "../../tests/support/until.js";

const LIMIT = 400;

export function run({ browsers, data, options }) {
  const records = data.documents.slice(0, options.documents);
  return browsers.with({ script: "citelet" }, async (session) => {
    const blank = await session.residentMemory();
    const indexed = session.call("index", records, { workers: 1 }).then(() => true);
    let peak = blank;
    const sampleUnlessIndexed = async () => {
      if (await Promise.race([indexed, false])) return true;
      peak = Math.max(peak, await session.residentMemory());
    };
    await until("indexing to end", sampleUnlessIndexed, { seconds: 3600, everyMilliseconds: 200 });
    const work = `Peak resident memory, indexing ${records.length} documents with one worker`;
    return [
      { work, unit: "MB", ours: peak, target: `under ${LIMIT} MB`, met: peak < LIMIT },
      { work: "Of which a blank page", unit: "MB", ours: blank },
    ];
  });
}
