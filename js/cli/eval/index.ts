import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Question, Report, Verdicts } from "../../engine/evaluation.ts";
import { CiteletError, toFailure } from "../../runtime/errors.ts";
import type { Library } from "../../library/library.ts";
import { cacheFolder } from "../../models/host/node.ts";
import { DEFAULT_EMBEDDER } from "../../models/presets.ts";
import { mirror } from "../../publish/mirror.ts";
import { withLibrary } from "../../publish/progress.ts";
import { withCachedLibrary } from "../../stores/cache.ts";
import type { RecordInput } from "../../types/documents.ts";
import type { Command, Flags, Outcome } from "../command.ts";
import {
  numberFlag,
  retrievalOptions,
  runtimeFlags,
  tuningFlags,
  runtimeOptions,
} from "../options.ts";
import { report } from "../terminal.ts";
import { readBeir, readQuestions } from "./datasets.ts";

const DEFAULT_BUDGET = 2000;

/** A corpus is kept as a library in the cache, so a later run embeds only what has changed. */
function cachedLibrary(folder: string, model: string | undefined): string {
  const hash = createHash("sha256")
    .update(realpathSync(folder) + (model ?? ""))
    .digest("hex");
  return join(
    dirname(cacheFolder()),
    "eval",
    `${basename(realpathSync(folder))}-${hash.slice(0, 12)}`,
  );
}

async function fill(library: Library, records: RecordInput[]): Promise<void> {
  const { failed } = await mirror(library, records);
  const fault = failed.find(({ error }) => error.code !== "no-text");
  if (fault) throw new CiteletError(fault.error.code, fault.error.message);
  if (failed.length > 0) report(`${failed.length} documents have no text, and cannot be found.`);
  await library.idle();
}

function table({ stages, answerable, unanswerable }: Report): string {
  const line = (name: string, cells: string[]) =>
    name.padEnd(10) + cells.map((cell) => cell.padStart(11)).join("");
  const verdicts = (label: string, { strong, weak, none }: Verdicts) =>
    strong + weak + none > 0 ? [`${label}: ${strong} strong, ${weak} weak, ${none} none`] : [];
  const hasAnswers = stages.some(({ answered }) => answered !== undefined);
  return [
    line("stage", [
      "nDCG@10",
      "success@5",
      "recall@10",
      "recall",
      "MRR@10",
      ...(hasAnswers ? ["answered"] : []),
      "ms",
    ]),
    ...stages.map(({ name, ndcg10, success5, recall10, recall, mrr10, answered, milliseconds }) =>
      line(name, [
        ...[ndcg10, success5, recall10, recall, mrr10, answered].flatMap(
          (value) => value?.toFixed(4) ?? [],
        ),
        milliseconds.toFixed(1),
      ]),
    ),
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

async function evaluate(library: Library, all: Question[], flags: Flags): Promise<Outcome> {
  if (all.length === 0) throw new CiteletError("invalid-dataset", "There are no questions to ask.");
  const questions = flags["no-history"]
    ? all.map((question) => ({ ...question, history: [] }))
    : all;
  const options = { ...retrievalOptions(flags), rerank: Boolean(flags.rerank) };
  const result = await library.evaluate(
    questions,
    options,
    numberFlag(flags, "budget") ?? DEFAULT_BUDGET,
    (done) => {
      if (done % 50 === 0) report(`asked ${done} of ${questions.length}`);
    },
  );
  if (typeof flags.run === "string") {
    await writeFile(flags.run, trecRun(result)).catch((error: unknown) => {
      throw new CiteletError(
        "unwritable-file",
        `Could not write the run: ${toFailure(error).message}`,
      );
    });
  }
  const { stages, answerable, unanswerable } = result;
  const { ndcg10, recall10, recall, mrr10 } = stages.at(-2) ?? {};
  return {
    json: {
      questions: questions.length,
      ndcg10,
      recall10,
      recall,
      mrr10,
      stages,
      answerable,
      unanswerable,
    },
    text: table(result),
  };
}

export const command: Command = {
  usage: "BEIR_DIR | DIR --questions FILE  [--mode M] [--rerank] [--run FILE] [--budget TOKENS]",
  summary:
    "Measure retrieval after each stage, on a BEIR folder or on your own library and questions.",
  arity: [1, 1],
  flags: {
    ...runtimeFlags,
    ...tuningFlags,
    questions: { type: "string" },
    rerank: { type: "boolean" },
    run: { type: "string" },
    budget: { type: "string" },
    model: { type: "string" },
    "no-history": { type: "boolean" },
  },

  async run([folder], flags) {
    const { questions: file, model, mode } = flags as Record<string, string | undefined>;
    const runtime = runtimeOptions(flags);
    if (file !== undefined) {
      return withLibrary(folder!, { ...runtime, readOnly: true }, async (library) => {
        const known = new Set((await library.list()).map(({ source }) => source));
        return evaluate(library, await readQuestions(file, known), flags);
      });
    }
    const { records, questions } = await readBeir(folder!);
    const cached = cachedLibrary(folder!, model);
    const options = {
      ...runtime,
      model: model ?? DEFAULT_EMBEDDER,
      keywordOnly: mode === "keyword",
    };
    await withCachedLibrary(cached, () =>
      withLibrary(cached, options, (library) => fill(library, records)),
    );
    return withLibrary(cached, { ...runtime, readOnly: true }, (library) =>
      evaluate(library, questions, flags),
    );
  },
};
