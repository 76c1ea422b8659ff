// One thread embeds real passages, against the runtime inside transformers.js.

import { compare, mean, median } from "../support/report.js";

const PEER = "onnxruntime-web int8";

export async function run({ browsers, data, options, log }) {
  const texts = data.documents
    .slice(0, options.passages)
    .map(({ title, text }) => `${title} ${text}`);
  const { result, otherCores } = await browsers.with(
    { script: "encoders", isolated: true },
    (session) => session.timed("race", texts),
  );
  const { results, tokens } = result;
  log(
    `${texts.length} passages of ${Math.round(mean(tokens))} tokens on average; other programs used ${otherCores.toFixed(1)} cores`,
  );

  const speed = (work, name, target) =>
    compare(work, "ms", median(results[name].times), PEER, median(results.int8.times), target);
  const agreement = (work, name) => {
    const [ours, peer] = [mean(results[name].cosines), mean(results.int8.cosines)];
    return { work, ours, peerName: PEER, peer, target: "no lower", met: ours >= peer };
  };
  return [
    speed("A passage, relaxed SIMD", "relaxed", 1.5),
    speed("A passage, SIMD128 only", "simd", 0.95),
    speed("A passage, tract (every fifth)", "tract"),
    agreement("Mean cosine to fp32, relaxed SIMD", "relaxed"),
    agreement("Mean cosine to fp32, SIMD128 only", "simd"),
    agreement("Mean cosine to fp32, tract", "tract"),
    agreement("Mean cosine to fp32, relaxed SIMD, loaded from the fp32 file", "fromFp32"),
  ];
}
