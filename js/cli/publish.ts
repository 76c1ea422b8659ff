import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { CiteletError } from "../runtime/errors.ts";
import { Library } from "../library/library.ts";
import type { DocumentInfo } from "../types/documents.ts";
import type { Command, Flags, Outcome } from "./command.ts";
import { megabytes } from "./models.ts";
import { runtimeFlags } from "./options.ts";
import { report } from "./terminal.ts";
import { appFiles, libraryFiles, modelFiles, readJson } from "../publish/app/contents.ts";
import { writeOutput } from "../publish/output.ts";
import { withSource, type Source } from "../publish/app/source.ts";

const NAMED_DOCUMENTS = 50;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function announce(documents: DocumentInfo[], out: string, flags: Flags): void {
  const named = flags["dry-run"] ? documents : documents.slice(0, NAMED_DOCUMENTS);
  report(
    `Once ${out} is hosted, these are public: the full text, path, title, tags and notes of ${count(documents.length, "document")}.`,
  );
  for (const { source } of named) report(`  ${source}`);
  if (named.length < documents.length)
    report(`  and ${documents.length - named.length} more; --dry-run lists them all`);
  report(
    flags.originals
      ? "So are the original files, with all that is hidden in them."
      : "The original files are left out; --originals adds them.",
  );
}

async function nameFor(folder: string, out: string, flags: Flags): Promise<string> {
  const { name } = await readJson(join(out, "config.json"));
  return String(flags.name || name || basename(resolve(folder)));
}

async function publish(
  { kind, library, failures }: Source,
  { folder, out, copy }: Record<"folder" | "out" | "copy", string>,
  flags: Flags,
): Promise<Outcome> {
  for (const { source, error } of failures)
    report(`failed ${source}: ${error.message} (${error.code})`);
  const documents = await library.list();
  if (documents.length === 0)
    throw new CiteletError("no-documents", `${folder} has no document to publish.`);
  for (const { source, warnings } of documents)
    for (const { message, code } of warnings) report(`warning: ${source}: ${message} (${code})`);
  announce(documents, out, flags);
  const originals = Boolean(flags.originals);
  const summary = {
    out: resolve(out),
    kind,
    documents: documents.length,
    sources: documents.map(({ source }) => source),
    originals,
    failed: failures.length,
    failures,
  };
  const exitCode = failures.length > 0 ? 2 : 0;
  if (flags["dry-run"]) return { json: summary, text: "Nothing was written.", exitCode };

  await library.idle();
  await library.publish(copy, { originals, vectors: !flags["keyword-only"] });
  const published = await Library.open(copy, { readOnly: true });
  const { model, pending } = published.status;
  await published.close();
  if (pending > 0)
    report(`warning: ${count(pending, "passage")} without a vector will be found by keyword only.`);

  const config = { name: await nameFor(folder, out, flags), originals, keywordOnly: !model };
  const changes = await writeOutput(out, [
    ...(model ? await modelFiles(model, flags.model as string | undefined) : []),
    ...(await libraryFiles(copy)),
    ...(await appFiles(out, config)),
  ]);
  const { written, unchanged, deleted, bytes, kept } = changes;
  for (const path of kept) report(`warning: ${path} was edited, so it is still in ${out}.`);
  return {
    json: { ...summary, model, ...changes },
    text:
      `Published ${count(documents.length, "document")} in ${out}, ${megabytes(bytes)} with the app${model ? " and the models" : ""}.\n` +
      `${count(written, "file")} written, ${unchanged} unchanged, ${deleted} deleted. To look at it: citelet serve ${out}`,
    exitCode,
  };
}

export const command: Command = {
  usage:
    "DIR --out APP_DIR [--name NAME] [--originals] [--keyword-only] [--base-url URL] [--dry-run]",
  summary:
    "Write the app as a static folder, with a library, a built site or a folder of documents.",
  arity: [1, 1],
  flags: {
    ...runtimeFlags,
    out: { type: "string" },
    name: { type: "string" },
    originals: { type: "boolean" },
    "keyword-only": { type: "boolean" },
    "base-url": { type: "string" },
    "dry-run": { type: "boolean" },
    model: { type: "string" },
    password: { type: "string" },
    ocr: { type: "boolean" },
    "ocr-language": { type: "string" },
  },

  async run([folder], flags) {
    const out = flags.out as string | undefined;
    if (!out) throw new CiteletError("usage", "Say where the app goes, with --out APP_DIR.");
    // Outside `out`, which must never hold the originals or a draft, even for a moment.
    const scratch = await mkdtemp(join(tmpdir(), "citelet-publish-"));
    const places = {
      folder: folder!,
      out,
      draft: join(scratch, "draft"),
      copy: join(scratch, "copy"),
    };
    try {
      return await withSource(places, flags, (source) => publish(source, places, flags));
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  },
};
