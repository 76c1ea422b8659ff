// Embedding on the GPU, against the runtime that transformers.js uses there.

import { compare, mean, median } from "../support/report.js";

const BATCH = 16;
/** The software adapter takes seconds for each. */
const PASSAGES_IN_SOFTWARE = 2;

export function run({ browsers, data, options, log }) {
  return browsers.with({ script: "webgpu", gpu: true }, async (session) => {
    const gpu = await session.call("hardware");
    log(gpu ?? "There is no GPU here, so only agreement is measured.");
    const texts = data.documents
      .slice(0, gpu ? options.passages : PASSAGES_IN_SOFTWARE)
      .map(({ title, text }) => `${title} ${text}`);
    const { times, cosines } = await session.call("race", texts, BATCH);
    const ours = mean(cosines);
    const agreement = {
      work: "Mean cosine to the peer's fp32",
      ours,
      target: "at least 0.99",
      met: ours >= 0.99,
    };
    if (!gpu) return [agreement];
    const work = `A passage, in batches of ${BATCH}`;
    return [
      compare(work, "ms", median(times.ours), "onnxruntime-web WebGPU", median(times.peer), 1),
      agreement,
    ];
  });
}
