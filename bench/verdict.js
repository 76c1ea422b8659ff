// Fits the weights in src/retrieval/verdict.rs. docs/retrieval.md says on what, and how they do.

import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";

const USAGE = `Usage: node bench/verdict.js collect LIBRARY QUESTIONS.jsonl > NAME.jsonl
       node bench/verdict.js fit NAME.jsonl…

A line of QUESTIONS is { question, scope?: [source], evidence: [{ source, page?, text? }] }, with no
evidence if the library has no answer.`;

const FEATURES = ["logit", "cosine", "coverage", "size", "named", "margin", "lead"];
const SETTINGS = {
  WITH_BOTH: { rerank: true },
  WITH_RERANKER: { rerank: true, mode: "keyword" },
  WITH_EMBEDDER: { rerank: false },
  WITH_WORDS: { rerank: false, mode: "keyword" },
};
/** A wrong refusal costs as much as this many needless answers. Words alone prove less. */
const refusalCost = (model) => (model === "WITH_WORDS" ? 5 : 2.5);
/** "Strong" takes this probability that the first quotation is evidence. */
const LEAST_STRONG = 0.72;
const RIDGE = 0.0003;

const linesOf = async (file) =>
  (await readFile(file, "utf8"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => sum(a.map((value, at) => value * b[at]));

/** Any 60 letters of the evidence will do, since a quotation may have only part of it. */
function isEvidence(quoted, { source, page, text }) {
  if (quoted.source !== source) return false;
  if (!text) return page === undefined || quoted.page === page;
  const [have, want] = [letters(quoted.text), letters(text)];
  const starts = Array.from({ length: Math.max(1, want.length - 59) }, (_, at) => at);
  return starts.some((at) => have.includes(want.slice(at, at + 60)));
}

async function collect(folder, file) {
  const { Library } = await import("../pkg/node/index.js");
  const library = await Library.open(folder, { readOnly: true });
  for (const { question, scope, evidence } of await linesOf(file)) {
    for (const [model, settings] of Object.entries(SETTINGS)) {
      const options = {
        ...settings,
        filter: scope && { sources: scope },
        force: true,
        rerankBudget: 6e5,
      };
      for await (const { type, answer } of library.ask(question, options)) {
        const signals =
          type === "done" &&
          answer.trace.stages.find(({ name }) => name === "evidence")?.detail.signals;
        if (!signals?.hasPassages || signals.isInPlace) continue;
        const quoted = { ...answer.citations[0], ...answer.markers[0]?.support };
        const answers = evidence.some((one) => isEvidence(quoted, one));
        console.log(
          JSON.stringify({ model, ...signals.features, bears: evidence.length > 0, answers }),
        );
      }
    }
  }
  await library.close();
}

/** Logistic regression, by coordinate descent on a bound of the curvature. */
function regress(rows, label) {
  const weights = rows[0].values.map(() => 0);
  const odds = rows.map(() => 0);
  const means = weights.map((_, at) =>
    at === 0 ? 0 : sum(rows.map((row) => row.values[at])) / rows.length,
  );
  const total = sum(rows.map((row) => row.weight));
  for (let round = 0; round < 200; round++) {
    for (const at of weights.keys()) {
      const value = (row) => row.values[at] - means[at];
      const error = (row, n) => 1 / (1 + Math.exp(-odds[n])) - row[label];
      const slope = sum(rows.map((row, n) => row.weight * value(row) * error(row, n))) / total;
      const curve = sum(rows.map((row) => (row.weight * value(row) ** 2) / 4)) / total;
      const free = (slope + RIDGE * weights[at]) / (curve + RIDGE);
      // A better score must not speak against a passage, whatever sets it tells apart.
      const step = at === 0 || FEATURES[at - 1] === "size" ? free : Math.min(free, weights[at]);
      weights[at] -= step;
      rows.forEach((row, n) => (odds[n] -= step * value(row)));
    }
  }
  return weights.with(0, weights[0] - dot(weights, means));
}

/** If `isBalanced`, each set counts equally, and within it so do the two labels. */
function weighted(sets, label, names, isBalanced) {
  return sets.flatMap((rows) =>
    rows.map((row) => {
      const peers = rows.filter((other) => other[label] === row[label]);
      const values = [1, ...FEATURES.map((name) => (names.includes(name) && row[name]) || 0)];
      return { ...row, values, weight: isBalanced ? 1 / peers.length : 1 };
    }),
  );
}

function fitModel(model, sets) {
  const bears = regress(weighted(sets, "bears", FEATURES.slice(0, 5), true), "bears");
  bears[0] += Math.log(refusalCost(model));
  const answerable = weighted(
    sets.map((rows) => rows.filter((row) => row.bears)),
    "answers",
    FEATURES,
    false,
  );
  const answers = regress(answerable, "answers");
  answers[0] -= Math.log(LEAST_STRONG / (1 - LEAST_STRONG));
  return { bears, answers };
}

function describe(rows, { bears, answers }) {
  const passes = (weights) => (row) =>
    dot(weights, [1, ...FEATURES.map((name) => row[name] ?? 0)]) >= 0;
  const share = (some, test) => `${some.filter(test).length}/${some.length}`;
  const [on, off] = [true, false].map((label) => rows.filter((row) => row.bears === label));
  const isRefused = (row) => !passes(bears)(row);
  const strong = on.filter(passes(bears)).filter(passes(answers));
  return `refused ${share(on, isRefused)}, off topic ${share(off, isRefused)}, strong ${share(strong, (row) => row.answers)}`;
}

async function fit(files) {
  const all = await Promise.all(files.map(linesOf));
  for (const model of Object.keys(SETTINGS)) {
    const sets = all.map((rows) => rows.filter((row) => row.model === model));
    const fitted = fitModel(model, sets);
    const listed = (weights) => `[${weights.map((weight) => weight.toFixed(2)).join(", ")}]`;
    console.log(
      `const ${model}: Model = Model { bears: ${listed(fitted.bears)}, answers: ${listed(fitted.answers)} };`,
    );
    for (const [at, rows] of sets.entries()) {
      const heldOut = describe(rows, fitModel(model, sets.toSpliced(at, 1)));
      console.log(`  ${files[at]}: ${describe(rows, fitted)}. Fitted without it: ${heldOut}`);
    }
  }
}

const [command, ...paths] = parseArgs({ allowPositionals: true }).positionals;
if (command === "collect" && paths.length === 2) await collect(...paths);
else if (command === "fit" && paths.length > 1) await fit(paths);
else {
  console.error(USAGE);
  process.exit(1);
}
