// Measures the citation check on MTRAG-UN's reference answers, through the built package.
// docs/citations.md has the figures and says what they mean.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { Library } from "../pkg/node/index.js";

const USAGE = `Usage: node bench/checks.js reference.jsonl[.gz] [FLAG…]

  --keyword-only   check by words alone, and try changed numbers too
  --no-rerank      leave the reranker out
  --similar        also cite the passages of the most similar other task
  --even           take the even tasks, on which the weights were fitted, not the odd ones`;

const NUMBER = /\d+([.,]\d+)*/g;
const words = (text) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
const valuesIn = (text) => (text.match(NUMBER) ?? []).map((n) => parseFloat(n.replaceAll(",", "")));
const inCommon = (a, b) => [...a].filter((item) => b.has(item)).length;

function sentencesOf(text) {
  // An item's number would otherwise count as a sentence.
  const lines = text.replaceAll(/(^\s*|(?<=[.:] ))(\d\d?[.)]|[-*•])\s+/gm, "\n");
  const sentences = lines.split(/\n|(?<=\S\S ?[.!?]["”]?)(?<!\b\w\.)\s+(?=[^\p{Ll}\s])/u);
  return sentences.map((sentence) => sentence.trim()).filter((sentence) => /\p{L}/u.test(sentence));
}

async function tasksOf(file) {
  const bytes = await readFile(file);
  const lines = String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trim()
    .split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ answerability }) => answerability[0] === "ANSWERABLE")
    .map(({ Collection, targets, contexts }, task) => ({
      collection: Collection,
      claims: sentencesOf(targets[0].text),
      ids: new Set(contexts.map((passage) => passage.document_id)),
      words: new Set(contexts.flatMap(({ text }) => words(text))),
      // Names have no digits, which would count as numbers of the passage.
      passages: contexts.map(({ title, text }, n) => ({
        id: `${task}-${n}`.replaceAll(/\d/g, (digit) => "bcdfghjklm"[digit]),
        title: title || undefined,
        text,
      })),
    }));
}

/** The tasks of the same collection with no passage in common, from this one on. */
function strangers(tasks, task) {
  const at = tasks.indexOf(task);
  return [...tasks.slice(at), ...tasks.slice(0, at)].filter(
    (other) => other.collection === task.collection && inCommon(other.ids, task.ids) === 0,
  );
}

function mostSimilar(tasks, task) {
  const likeness = ({ words }) => {
    const shared = inCommon(words, task.words);
    return shared / (words.size + task.words.size - shared);
  };
  return strangers(tasks, task).reduce((a, b) => (likeness(b) > likeness(a) ? b : a));
}

/** For each claim, the kinds of check that it gets when it cites all of `cited`'s passages. */
async function checksOf(library, claims, cited, rerank) {
  const generate = ({ messages }) => {
    const shown = messages.map(({ content }) => content).join();
    const ids = [...shown.matchAll(/<source id="(\d+)" file/g)].map(([, id]) => `[${id}]`);
    return claims.map((claim) => `${claim} ${ids.join("")}`).join("\n");
  };
  const filter = { sources: cited.passages.map(({ id }) => id) };
  const endpoint = { contextLength: 64_000, generate };
  const kinds = claims.map(() => []);
  const options = { strategy: "whole", filter, endpoint, rerank };
  for await (const { type, answer } of library.ask("What does it say?", options)) {
    for (const { kind, start } of type === "done" ? answer.checks : []) {
      const line = answer.text.slice(0, start).split("\n").length - 1;
      kinds[line].push(kind);
    }
  }
  return kinds;
}

/** The claim with each of its numbers changed in turn, by one in its last digit. */
function withChangedNumbers(claim) {
  return [...claim.matchAll(NUMBER)].map(({ 0: old, index }) => {
    const number = old.slice(0, -1) + (old.endsWith("9") ? 8 : Number(old.at(-1)) + 1);
    return { number, claim: claim.slice(0, index) + number + claim.slice(index + old.length) };
  });
}

function share(items, test) {
  const percent = (100 * items.filter(test).length) / items.length;
  return `${percent.toFixed(1)}% of ${items.length}`;
}

async function measure(library, tasks, flags) {
  const chosen = tasks.filter((_, index) => index % 2 === (flags.even ? 0 : 1));
  const rerank = !flags["no-rerank"];
  const isFlagged = (kinds) => kinds.some((kind) => kind !== "uncited");
  const report = async (name, citedBy) => {
    const answers = [];
    for (const task of chosen) {
      answers.push(await checksOf(library, task.claims, citedBy(task), rerank));
    }
    const whole = share(answers, (answer) => answer.some(isFlagged));
    console.log(`${name}: ${share(answers.flat(), isFlagged)} sentences, ${whole} answers`);
    return answers;
  };
  const right = await report("The right passages", (task) => task);
  await report("Another task's", (task) => strangers(tasks, task)[0]);
  if (flags.similar) await report("The most similar task's", (task) => mostSimilar(tasks, task));
  if (!flags["keyword-only"]) return;

  const changed = { new: [], known: [] };
  for (const [index, task] of chosen.entries()) {
    const passed = task.claims.filter((_, line) => right[index][line].length === 0);
    const changes = passed.flatMap(withChangedNumbers);
    if (changes.length === 0) continue;
    const claims = changes.map(({ claim }) => claim);
    const kinds = await checksOf(library, claims, task, rerank);
    const values = valuesIn(task.passages.map(({ title, text }) => `${title} ${text}`).join(" "));
    for (const [line, { number }] of changes.entries()) {
      const isNew = !values.includes(valuesIn(number)[0]);
      // Where the check sees two sentences in a line, the first has no marker.
      const isCaught = kinds[line].includes("number") || kinds[line].includes("uncited");
      changed[isNew ? "new" : "known"].push(isCaught);
    }
  }
  console.log(`Numbers changed to a new one: ${share(changed.new, Boolean)}`);
  console.log(`Numbers changed to one that the passages have: ${share(changed.known, Boolean)}`);
}

const flag = { type: "boolean" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { "keyword-only": flag, "no-rerank": flag, similar: flag, even: flag },
});
if (positionals.length !== 1) {
  console.error(USAGE);
  process.exit(1);
}
const tasks = await tasksOf(positionals[0]);
const folder = await mkdtemp(join(tmpdir(), "citelet-checks-"));
const library = await Library.open(folder, { keywordOnly: flags["keyword-only"] });
try {
  // Nothing is searched, so the passages need no vectors.
  library.pause();
  await library.add(tasks.flatMap((task) => task.passages));
  await measure(library, tasks, flags);
} finally {
  await library.close();
  await rm(folder, { recursive: true });
}
