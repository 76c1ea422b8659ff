// Turns a file in SQuAD's format into a library and a file of questions for `citelet eval`.
// docs/retrieval.md has the commands that use it.

import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { Library } from "../pkg/node/index.js";

const USAGE = `Usage: node bench/squad.js FILE.json[.gz] OUT [FLAG…]

Writes the library OUT and the questions OUT.jsonl.

  --paragraphs      a document is a paragraph with no title, not a whole article
  --leave-out       leave every fourth article out, so that its questions have no answer
  --without FILE    skip the articles that this other file has
  --questions FILE  take the questions from this translation
  --sample N        a seeded sample of the answerable questions
  --seed N          (1)
  --model NAME, --keyword-only`;

async function articlesOf(file) {
  const bytes = await readFile(file);
  return JSON.parse(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).data;
}

function shuffled(items, seed) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0);
  const keyed = items.map((item) => [random(), item]);
  return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

/** One document, and its questions with the place of each first answer in its text. */
function documentOf(id, title, paragraphs) {
  const questions = [];
  let text = "";
  for (const { context, qas } of paragraphs) {
    const start = text.length - (context.length - context.trimStart().length);
    for (const { id: questionId, question, answers } of qas.filter(
      ({ answers }) => answers.length > 0,
    )) {
      // SQuAD counts code points.
      const at = start + Array.from(context).slice(0, answers[0].answer_start).join("").length;
      questions.push({
        id: questionId,
        question,
        sources: [id],
        span: [at, at + answers[0].text.length],
      });
    }
    text += `${context.trim()}\n\n`;
  }
  return { record: { id, title, text }, questions };
}

const [string, boolean] = [{ type: "string" }, { type: "boolean" }];
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    paragraphs: boolean,
    "leave-out": boolean,
    "keyword-only": boolean,
    without: string,
    questions: string,
    sample: string,
    seed: string,
    model: string,
  },
});
if (positionals.length !== 2) {
  console.error(USAGE);
  process.exit(1);
}
const [file, out] = positionals;

const skipped = new Set(
  (flags.without ? await articlesOf(flags.without) : []).map(({ title }) => title),
);
const articles = (await articlesOf(file)).filter(({ title }) => !skipped.has(title));
const documents = articles.flatMap(({ title, paragraphs }, number) => {
  const own = flags.paragraphs
    ? paragraphs.map((paragraph, index) => documentOf(`${number}/${index}`, "", [paragraph]))
    : [documentOf(title, title.replaceAll("_", " "), paragraphs)];
  return own.map((document) => ({
    ...document,
    isLeftOut: flags["leave-out"] && number % 4 === 3,
  }));
});

const translations = flags.questions ? await articlesOf(flags.questions) : [];
const wordings = new Map(
  translations.flatMap(({ paragraphs }) =>
    paragraphs.flatMap(({ qas }) => qas.map(({ id, question }) => [id, question])),
  ),
);
const questions = documents.flatMap(({ questions, isLeftOut }) =>
  questions.map((entry) => ({
    ...entry,
    question: wordings.get(entry.id) ?? entry.question,
    ...(isLeftOut && { sources: [] }),
  })),
);
const sample = shuffled(questions, Number(flags.seed ?? 1)).slice(
  0,
  Number(flags.sample ?? Infinity),
);
await writeFile(`${out}.jsonl`, sample.map((entry) => `${JSON.stringify(entry)}\n`).join(""));

const library = await Library.open(out, { model: flags.model, keywordOnly: flags["keyword-only"] });
const records = documents.filter(({ isLeftOut }) => !isLeftOut).map(({ record }) => record);
await library.add(records);
const sources = (await library.list()).map(({ source }) => source);
await library.remove(sources.filter((source) => !records.some(({ id }) => id === source)));
await library.idle();
console.log(
  `${library.status.documents} documents, ${library.status.chunks} chunks, ${sample.length} questions`,
);
await library.close();
