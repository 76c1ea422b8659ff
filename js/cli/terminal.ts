// What the commands print: an outcome on standard output, and all else on standard error.

import type { OnProgress } from "../publish/progress.ts";
import type { Failure } from "../runtime/errors.ts";
import type { Outcome } from "./command.ts";

/** A judgement: a long run shows life without flooding a CI log, and a quick one says nothing. */
const PROGRESS_MILLISECONDS = 3000;

/** Drops control characters, with which a document could otherwise drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

const escaped = (character: string) =>
  character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** For a line with a file's name in it, which must neither forge further lines nor reorder this one. */
export const oneLine = (text: string) =>
  text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, escaped);

/** JSON leaves the control characters above ASCII as they are. */
export const printableJson = (value: unknown) => oneLine(JSON.stringify(value));

export function print({ json, text }: Outcome, wantsJson: boolean): void {
  if (wantsJson) console.log(printableJson(json));
  else if (text) console.log(printable(text));
}

export function printFailure(failure: Failure, wantsJson: boolean): void {
  if (wantsJson) return console.log(printableJson({ error: failure }));
  const line = oneLine(`citelet: ${failure.message} (${failure.code})`);
  console.error(failure.code === "usage" ? line.replace(/\\n(?=Usage: citelet )/, "\n") : line);
}

export function report(line: string): void {
  console.error(oneLine(line));
}

export const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

export const reportFailure = ({ source, error }: { source: string; error: Failure }) =>
  report(`failed ${source}: ${error.message} (${error.code})`);

type Problem = Failure & { source?: string };

export const withSource = ({ source, message }: Problem) =>
  source ? `${source}: ${message}` : message;

export const reportWarning = (warning: Problem) =>
  report(`warning: ${withSource(warning)} (${warning.code})`);

export function progressReporter(): OnProgress {
  let last = performance.now();
  return (progress) => {
    if (performance.now() - last < PROGRESS_MILLISECONDS) return;
    last = performance.now();
    const { step, done, total } = progress;
    if (step === "download")
      report(`downloading ${progress.model}: ${megabytes(done)} of ${megabytes(total)}`);
    else report(`embedding: ${done} of ${total} ${step === "words" ? "words" : "chunks"}`);
  };
}
