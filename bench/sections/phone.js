// The page's process at its largest while one worker indexes, as on a phone.

import { setTimeout } from "node:timers/promises";

const LIMIT = 400;

export function run({ browsers, data, options }) {
  const records = data.documents.slice(0, options.documents);
  return browsers.with({ script: "citelet" }, async (session) => {
    const blank = await session.residentMemory();
    const indexed = session.call("index", records, { workers: 1 }).then(() => true);
    let peak = blank;
    while (!(await Promise.race([indexed, setTimeout(200)])))
      peak = Math.max(peak, await session.residentMemory());
    const work = `Peak resident memory, indexing ${records.length} documents with one worker`;
    return [
      { work, unit: "MB", ours: peak, target: `under ${LIMIT} MB`, met: peak < LIMIT },
      { work: "Of which a blank page", unit: "MB", ours: blank },
    ];
  });
}
