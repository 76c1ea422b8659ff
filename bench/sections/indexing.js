// From a new browser profile to a searchable library: code, model, embedding and index.

import assert from "node:assert/strict";
import { compare } from "../support/report.js";

export async function run({ browsers, data, options, log }) {
  const records = data.documents.slice(0, options.documents);
  const chunks = await browsers.with({ script: "citelet" }, (session) =>
    session.call("chunksOf", records),
  );

  const measure = (name, page, ...args) =>
    browsers.with(page, async (session) => {
      const { seconds, cpuSeconds, otherCores } = await session.timed("index", ...args);
      assert.ok((await session.call("search", records[0].title)) > 0);
      log(`${name}: ${seconds.toFixed(1)} s; other programs used ${otherCores.toFixed(1)} cores`);
      return { seconds, cpuSeconds };
    });
  const peer = async (isolated) => {
    const page = { script: "transformers-orama", isolated };
    const batchSize = await browsers.with(page, (session) =>
      session.call("fastestBatchSize", chunks),
    );
    return measure(
      `peer, ${isolated ? "threads" : "one thread"}, batches of ${batchSize}`,
      page,
      chunks,
      batchSize,
    );
  };

  const single = await peer(false);
  const ours = await measure("Citelet", { script: "citelet" }, records);
  const threaded = await peer(true);
  const work = `Indexing ${records.length} documents (${chunks.length} chunks)`;
  const row = (name, figure, theirs, target) =>
    compare(name, "s", ours[figure], "transformers.js + Orama", theirs[figure], target);
  return [
    row(`${work}, no isolation headers`, "seconds", single, 2.5),
    row("The same, in CPU time", "cpuSeconds", single),
    row("The same, the peer isolated and threaded", "seconds", threaded, 1.3),
    row("The same, in CPU time", "cpuSeconds", threaded),
  ];
}
