import { publishApp, type AppContents, type PublishAppOptions } from "../publish/index.ts";
import { countReasons } from "../publish/site/pages.ts";
import { newError } from "../runtime/errors.ts";
import { boolean, defineCommand, string } from "./command.ts";
import { indexingFlags } from "./options.ts";
import { megabytes, progressReporter, report, reportFailure, reportWarning } from "./terminal.ts";

/** About a screenful, so that the lines above them stay in view. */
const NAMED_DOCUMENTS = 50;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function list(sources: string[], dryRun?: boolean): void {
  const named = dryRun ? sources : sources.slice(0, NAMED_DOCUMENTS);
  for (const source of named) report(`  ${source}`);
  if (named.length < sources.length)
    report(`  and ${sources.length - named.length} more; --dry-run lists them all`);
}

function announce(contents: AppContents, { out, dryRun, originals }: PublishAppOptions): void {
  const { kind, sources, skipped, leftOut, failures, warnings, hasLinks } = contents;
  if (kind === "site") {
    report("The folder has an index.html, so it is read as a site: its HTML pages alone.");
    if (skipped.length > 0) report(`Left out: ${countReasons(contents)}.`);
    if (leftOut.length > 0) {
      report(
        `Left out: ${count(leftOut.length, "other file")}. To publish every file as a document, add --documents.`,
      );
      list(leftOut, dryRun);
    }
    if (!hasLinks)
      report("To link each source to its page, give the site's address with --base-url.");
  }
  failures.forEach(reportFailure);
  if (sources.length === 0) return;
  warnings.forEach(reportWarning);
  report(
    `Once ${out} is hosted, these are public: the full text, path, title, tags and notes of ${count(sources.length, "document")}.`,
  );
  list(sources, dryRun);
  report(
    originals
      ? "So are the original files, with all that is hidden in them."
      : "The original files are left out; --originals adds them.",
  );
}

export const command = defineCommand({
  usage:
    "DIR --out APP_DIR [--name NAME] [--originals] [--keyword-only] [--base-url URL] [--documents] [--dry-run]",
  summary:
    "Write the app as a static folder, with a library, a built site or a folder of documents.",
  arity: [1, 1],
  flags: {
    ...indexingFlags,
    out: string,
    name: string,
    originals: boolean,
    baseUrl: string,
    documents: boolean,
    dryRun: boolean,
    noWordVectors: boolean,
  },

  async run([folder], { out, ocrLanguage, noWordVectors, ...flags }) {
    if (!out) throw newError("usage", "Say where the app goes, with --out APP_DIR.");
    const options: PublishAppOptions = {
      ...flags,
      out,
      wordVectors: !noWordVectors,
      ocr: ocrLanguage ?? flags.ocr,
      onProgress: progressReporter(),
      onContents: (contents) => announce(contents, options),
    };
    const { originals = false, dryRun } = flags;
    const result = await publishApp(folder!, options);
    const { sources, failures, written, unchanged, deleted, bytes, kept, pending } = result;
    if (pending > 0)
      report(
        `warning: ${count(pending, "passage")} without a vector will be found by keyword only.`,
      );
    for (const path of kept) report(`warning: ${path} was edited, so it is still in ${out}.`);
    const summary =
      `Published ${count(sources.length, "document")} in ${out}, ${megabytes(bytes)} with the app${result.model ? " and the models" : ""}.\n` +
      `${count(written, "file")} written, ${unchanged} unchanged, ${deleted} deleted. To look at it: citelet serve ${out}`;
    return {
      json: { ...result, documents: sources.length, originals, failed: failures.length },
      text: dryRun ? "Nothing was written." : summary,
      exitCode: failures.length > 0 ? 2 : 0,
    };
  },
});
