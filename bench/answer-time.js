// Times an answer's retrieval against another build's, question by question in turn.

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [other, folder, file, every = 1] = process.argv.slice(2);
if (!file) {
  console.error("Usage: node bench/answer-time.js OTHER_PKG LIBRARY QUESTIONS.jsonl [EVERY]");
  process.exit(1);
}

async function open(module) {
  const { Library } = await import(module);
  return Library.open(folder, { readOnly: true });
}

/** Milliseconds until the prompt is ready. */
async function timeOf(library, { question, scope }) {
  const options = { filter: scope && { sources: scope }, force: true, rerankBudget: 6e5 };
  const start = performance.now();
  for await (const { type } of library.ask(question, {
    ...options,
    endpoint: { generate: () => "" },
  }))
    if (type === "sources" || type === "done") break;
  return performance.now() - start;
}

const libraries = [
  await open("../pkg/node/index.js"),
  await open(pathToFileURL(resolve(other, "node/index.js"))),
];
const lines = (await readFile(file, "utf8")).trim().split("\n");
const questions = lines.filter((_, n) => n % every === 0).map((line) => JSON.parse(line));
for (const library of libraries) await timeOf(library, questions[0]);
const totals = [0, 0];
for (const question of questions)
  for (const [at, library] of libraries.entries()) totals[at] += await timeOf(library, question);
const [ours, theirs] = totals.map((total) => Math.round(total / questions.length));
console.log(`${ours} ms against ${theirs} ms: ${(ours / theirs).toFixed(2)} times as long`);
await Promise.all(libraries.map((library) => library.close()));
