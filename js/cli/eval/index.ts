import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { newError, toError } from "../../runtime/errors.ts";
import type { Library } from "../../library/library.ts";
import { cacheFolder } from "../../models/host/node.ts";
import { DEFAULT_EMBEDDER } from "../../models/presets.ts";
import { mirror } from "../../publish/mirror.ts";
import { withLibrary } from "../../publish/progress.ts";
import { addWordVectors } from "../../publish/word-vectors.ts";
import { withCachedLibrary } from "../../stores/cache.ts";
import { saveFile } from "../../stores/file-errors.ts";
import type { AddOptions, RecordInput } from "../../types/documents.ts";
import { boolean, defineCommand, number, string, type Values } from "../command.ts";
import { libraryFlags, libraryOptions, retrievalOptions, runtimeOptions } from "../options.ts";
import { searchingOptions, tuningFlags } from "../options.ts";
import { report } from "../terminal.ts";
import { readBeir, readQuestions } from "./datasets.ts";
import type { Question, Report, Verdicts } from "../../generated/core.ts";

/** Tokens. A choice, not a measurement: the figures in docs/retrieval.md are for this size. */
const DEFAULT_BUDGET = 2000;
/** So that a figure does not depend on the machine's speed. */
const AMPLE_MILLISECONDS = 600_000;

const evalFlags = {
  ...tuningFlags,
  ...libraryFlags,
  questions: string,
  rerank: boolean,
  run: string,
  budget: number,
  model: string,
  noHistory: boolean,
  unembedded: boolean,
};

/** A corpus is kept as a library in the cache, so a later run embeds only what has changed. */
function cachedLibrary(folder: string, flags: Values<typeof evalFlags>): string {
  const real = realpathSync(folder);
  const { model, embedModel, dimensions, sparseModel, documentOnly, chunking } = flags;
  const settings = [model, embedModel, dimensions, sparseModel, documentOnly, chunking];
  settings.push(flags.embedEndpoint, flags.embedProvider);
  const hash = createHash("sha256").update(real + settings.join(""));
  const name = `${basename(real)}-${hash.digest("hex").slice(0, 12)}`;
  return join(dirname(cacheFolder()), "eval", name);
}

async function fill(library: Library, records: RecordInput[], options: AddOptions): Promise<void> {
  const { failed } = await mirror(library, records, options);
  const fault = failed.find(({ error }) => error.code !== "no-text");
  if (fault) throw toError(fault.error);
  if (failed.length > 0) report(`${failed.length} documents have no text, and cannot be found.`);
  await library.idle();
}

function table({ stages, answerable, unanswerable }: Report): string {
  const line = (name: string, cells: string[]) =>
    name.padEnd(14) + cells.map((cell) => cell.padStart(11)).join("");
  const verdicts = (label: string, { strong, weak, none }: Verdicts) =>
    strong + weak + none > 0 ? [`${label}: ${strong} strong, ${weak} weak, ${none} none`] : [];
  const headings = ["nDCG@10", "success@5", "recall@10", "recall", "MRR@10"];
  if (stages.some(({ answered }) => answered !== undefined)) headings.push("answered");
  const rows = stages.map((stage) => {
    const { ndcg10, success5, recall10, recall, mrr10, answered } = stage;
    const scores = [ndcg10, success5, recall10, recall, mrr10, answered];
    const cells = scores.flatMap((score) => score?.toFixed(4) ?? []);
    return line(stage.name, [...cells, stage.milliseconds.toFixed(1)]);
  });
  return [
    line("stage", [...headings, "ms"]),
    ...rows,
    "",
    ...verdicts("Verdicts where there is an answer", answerable),
    ...verdicts("Verdicts where there is none", unanswerable),
  ].join("\n");
}

/** Scores fall with the rank, so that no tool orders ties in its own way. */
function trecRun({ run }: Report): string {
  const cell = (id: string) => id.replace(/\s/g, encodeURIComponent);
  const lines = run.flatMap(([question, documents]) =>
    documents.map(
      (document, rank) =>
        `${cell(question)} Q0 ${cell(document)} ${rank + 1} ${documents.length - rank} citelet\n`,
    ),
  );
  return lines.join("");
}

async function evaluate(library: Library, all: Question[], flags: Values<typeof evalFlags>) {
  const { noHistory, rerank = Boolean(flags.reranker), run, budget = DEFAULT_BUDGET } = flags;
  if (all.length === 0) throw newError("invalid-dataset", "There are no questions to ask.");
  const questions = noHistory ? all.map((question) => ({ ...question, history: [] })) : all;
  const options = { embedBudget: AMPLE_MILLISECONDS, ...retrievalOptions(flags), rerank };
  const result = await library.evaluate(questions, options, budget, (done) => {
    if (done % 50 === 0) report(`asked ${done} of ${questions.length}`);
  });
  if (run !== undefined) await saveFile(run, trecRun(result));
  const { stages, answerable, unanswerable } = result;
  const { ndcg10, recall10, recall, mrr10 } = stages.at(-2) ?? {};
  const scores = { questions: questions.length, ndcg10, recall10, recall, mrr10 };
  return { json: { ...scores, stages, answerable, unanswerable }, text: table(result) };
}

/** Word vectors are only in a published copy, so with `--word-vectors` one is made. */
async function withSearched<T>(
  folder: string,
  flags: Values<typeof evalFlags>,
  work: (library: Library) => Promise<T>,
): Promise<T> {
  const options = searchingOptions(flags);
  if (!flags.wordVectors) return withLibrary(folder, options, work);
  const copy = await mkdtemp(join(tmpdir(), "citelet-eval-"));
  try {
    await withLibrary(folder, options, (own) =>
      own.publish(copy, { originals: false, vectors: true }),
    );
    if (!(await addWordVectors(copy, runtimeOptions(flags))))
      throw newError("no-vectors", "This library can have no word vectors.");
    return await withLibrary(copy, options, work);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

export const command = defineCommand({
  usage: "BEIR_DIR | DIR --questions FILE  [--mode M] [--rerank] [--run FILE] [--budget TOKENS]",
  summary:
    "Measure retrieval after each stage, on a BEIR folder or on your own library and questions.",
  arity: [1, 1],
  flags: evalFlags,

  async run([folder], flags) {
    const { questions: file, model, mode, unembedded } = flags;
    if (file !== undefined) {
      if (unembedded || flags.chunking || flags.dimensions || flags.sparseModel) {
        const names = "--unembedded, --chunking, --dimensions and --sparse-model";
        throw newError(
          "usage",
          `${names} are for a BEIR folder. --questions takes a library as it is.`,
        );
      }
      return withSearched(folder!, flags, async (library) => {
        const known = new Set((await library.list()).map(({ source }) => source));
        return evaluate(library, await readQuestions(file, known), flags);
      });
    }
    const { records, questions } = await readBeir(folder!);
    const cached = cachedLibrary(folder!, flags) + (unembedded ? "-unembedded" : "");
    const options = {
      ...runtimeOptions(flags),
      ...libraryOptions(flags),
      model: flags.embedModel ? model : (model ?? DEFAULT_EMBEDDER),
      keywordOnly: mode === "keyword",
    };
    await withCachedLibrary(cached, () =>
      withLibrary(cached, options, (library) => {
        if (unembedded) library.pause();
        return fill(library, records, { chunking: flags.chunking });
      }),
    );
    return withSearched(cached, flags, (library) => evaluate(library, questions, flags));
  },
});
