import { readFile } from "node:fs/promises";
import { tableToCsv } from "../library/csv.ts";
import { describePlace } from "../library/places.ts";
import { newError, toFailure } from "../runtime/errors.ts";
import { saveFile } from "../stores/file-errors.ts";
import type { Answer, AskEvent, Strategy, Table } from "../types/answers.ts";
import { withLibrary } from "../publish/progress.ts";
import { boolean, count, defineCommand, string, type Flag } from "./command.ts";
import {
  endpointFlags,
  endpointOf,
  retrievalOptions,
  searchFlags,
  searchingOptions,
} from "./options.ts";
import { describeRow, remarksOnAnswer } from "./remarks.ts";
import { oneLine, printable, report } from "./terminal.ts";

function reportProgress(event: AskEvent): void {
  if (event.type === "retry") report(`${event.error.message} Retrying in ${event.wait / 1000} s.`);
  if (event.type === "step") report(`${event.step.action}: ${event.step.input}`);
  if (event.type === "progress" && event.total) report(`Read ${event.done} of ${event.total}`);
}

/** Prints the text as it comes, where a person watches: a pipe could not take back reasoning. */
function printLive(event: AskEvent): void {
  if (event.type === "text") process.stdout.write(printable(event.text));
  if (event.type === "retract") process.stdout.write("\n(That was the model's reasoning.)\n\n");
}

const opening = (text: string) => text.replace(/\s+/g, " ").replace(/^(.{100}\S*) .*/u, "$1…");

/** What follows the answer's text. */
function footer(answer: Answer): string {
  const { citations, coverage, evidence, table } = answer;
  const unreadable = coverage.unreadablePages
    ? ` Pages that could not be read: ${coverage.unreadablePages}.`
    : "";
  const isQuoted = answer.trace.stages.some(({ name }) => name === "quote");
  const remarks = [
    isQuoted && "These are quotations.",
    evidence?.verdict === "weak" && "The evidence is weak: the passages may miss the question.",
    !answer.found && answer.sources.length === 0 && "Use --force to answer anyway.",
    ...remarksOnAnswer(answer),
    ...answer.offers.map(
      ({ strategy, requests, tokens }) =>
        `--strategy ${strategy} would read all (requests: ${requests}; about ${tokens} tokens).`,
    ),
    (evidence || coverage.consulted > 0 || !answer.found) &&
      `Drew on ${coverage.consulted} of ${coverage.documents} documents.${unreadable}`,
  ];
  const sources = citations.map((citation) => `[${citation.id}] ${describePlace(citation)}`);
  const nearest = answer.nearest.map(
    (near) => `Nearest: ${describePlace(near)}: ${opening(near.text)}`,
  );
  return [table?.rows.map(describeRow) ?? [], sources, nearest, remarks.filter(Boolean)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => oneLine(String(line))).join("\n"))
    .join("\n\n");
}

async function saveTable(path: string, { table }: Answer): Promise<void> {
  if (!table) return report("No table was made, so none was saved.");
  await saveFile(path, tableToCsv(table), "write-failed");
}

async function earlierTable(path: string | undefined): Promise<Table | undefined> {
  if (path === undefined) return undefined;
  try {
    const { table } = JSON.parse(await readFile(path, "utf8")) as Answer;
    if (!table) throw new Error("it holds no table");
    return table;
  } catch (error) {
    throw newError("usage", `Could not resume from ${path}: ${toFailure(error).message}`);
  }
}

export const command = defineCommand({
  usage: "DIR QUESTION [--endpoint URL --model NAME] [--provider P] [--no-rerank]",
  summary:
    "Answer from the library in DIR, with citations; with no endpoint, by quoting it.\n" +
    "    The key comes from CITELET_API_KEY. Also: --strategy, --budget, --force, --multi-query,\n" +
    "    --hyde, --instructions, --context, --max-tokens, --timeout, --table, --resume,\n" +
    "    --max-auto-tokens, and the flags of search.",
  arity: [2, 2],
  flags: {
    ...searchFlags,
    ...endpointFlags,
    strategy: string as Flag<Strategy>,
    budget: count,
    maxAutoTokens: count,
    force: boolean,
    multiQuery: boolean,
    hyde: boolean,
    instructions: string,
    noRerank: boolean,
    table: string,
    resume: string,
  },

  async run([folder, question], { budget, force, multiQuery, hyde, ...flags }, wantsJson) {
    const interruption = new AbortController();
    const options = {
      ...retrievalOptions(flags),
      endpoint: endpointOf(flags),
      strategy: flags.table ? "per-document" : flags.strategy,
      resume: await earlierTable(flags.resume),
      rerank: !flags.noRerank,
      instructions: flags.instructions,
      maxAutoTokens: flags.maxAutoTokens,
      budget,
      force,
      multiQuery,
      hyde,
      signal: interruption.signal,
    };
    const isLive = !wantsJson && process.stdout.isTTY;
    const answer = await withLibrary(folder!, searchingOptions(flags), async (library) => {
      process.once("SIGINT", () => interruption.abort());
      for await (const event of library.ask(question!, options)) {
        if (event.type === "done") return event.answer;
        reportProgress(event);
        if (isLive) printLive(event);
      }
      throw newError("internal", "The answer did not end.");
    });
    if (flags.table) await saveTable(flags.table, answer);

    const { text, error, ...rest } = answer;
    const isBroken = answer.status !== "complete" && error?.code !== "length-limit";
    return {
      json: { answer: text, ...rest, incomplete: error },
      text: `${isLive ? "" : text}\n\n${footer(answer)}`,
      exitCode: isBroken ? 2 : 0,
    };
  },
});
