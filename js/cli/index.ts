import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { Library } from "../library/library.ts";
import { findFiles } from "../publish/files.ts";
import { mirror, warningsOf } from "../publish/mirror.ts";
import { pathWithin } from "../publish/paths.ts";
import { withLibrary } from "../publish/progress.ts";
import { newError, toFailure, type Failure } from "../runtime/errors.ts";
import { readFailure } from "../stores/file-errors.ts";
import { inTurn } from "../stores/folder.ts";
import { BLOBS, isBucketAddress, isWebAddress, MANIFEST } from "../stores/layout.ts";
import type { AddOptions, AddProgress, DocumentInfo } from "../types/documents.ts";
import type { FileInput, ReadOptions } from "../types/documents.ts";
import { boolean, defineCommand, string } from "./command.ts";
import { readCuration } from "./curation.ts";
import {
  indexingFlags,
  libraryFlags,
  libraryOptions,
  readOptions,
  runtimeOptions,
} from "./options.ts";
import { mirrorRecords } from "./records.ts";
import { shard, withZips, type Share } from "./shard.ts";
import { report, reportFailure, reportWarning } from "./terminal.ts";

/** A file that fails keeps what was indexed of it, unless it has been emptied. */
const keepsEarlier = ({ code }: Failure) => !["empty-file", "no-text"].includes(code);

const ADDED_BY = "index";
const STANDARD_INPUT = "-";

/** The first release did not note who added a file. */
const isOwn = ({ addedBy, format }: DocumentInfo) =>
  addedBy === undefined ? format !== "record" : addedBy === ADDED_BY;

/** A drive that is not mounted looks like a folder whose files were all deleted. */
async function filesOf([root, name]: [string, string], out: string, allowEmpty?: boolean) {
  const files = await findFiles(root, out, name);
  if (files.length > 0 || allowEmpty) return files;
  throw newError(
    "empty-source",
    `${root} has no files, so nothing was changed. Check that its drive is mounted, or add --allow-empty.`,
  );
}

/** Fails unless the paths can be indexed together. Gives each with the name its files start with. */
async function namedRoots(paths: string[], out: string): Promise<[string, string][]> {
  const roots = [...new Set(paths.map((path) => resolve(path)))];
  const named: [string, string][] = [];
  for (const root of roots) {
    const info = await stat(root).catch((error) => Promise.reject(readFailure(root, error)));
    if (info.isDirectory() && pathWithin(root, out) === "")
      throw newError("usage", "--out must be another folder than the one that is indexed.");
    const twin = roots.find((other) => other !== root && basename(other) === basename(root));
    if (twin) {
      const message = `${root} and ${twin} have the same name. Index a folder that holds both.`;
      throw newError("duplicate-source", message);
    }
    named.push([root, roots.length > 1 || !info.isDirectory() ? basename(root) : ""]);
  }
  return named;
}

const hasLibrary = (out: string) => [MANIFEST, BLOBS].some((name) => existsSync(join(out, name)));

/** Documents that a repair cannot restore come back from their files, since those are added next. */
async function repair(out: string, isWanted?: boolean): Promise<Failure[]> {
  if (!isWanted) return [];
  try {
    const { damaged } = await Library.repair(out);
    for (const { message, code } of damaged) report(`repaired: ${message} (${code})`);
    return damaged;
  } catch (error) {
    if (toFailure(error).code === "library-not-found") return [];
    throw error;
  }
}

function onProgress({ source, state, error }: AddProgress): void {
  if (state === "saved") report(`saved ${source}`);
  if (error) reportFailure({ source, error });
}

function reportConversion(library: Library): void {
  let last = library.status.unconverted;
  library.subscribe(({ chunks, unconverted }) => {
    if (unconverted < last)
      report(`converting the format: ${chunks - unconverted} of ${chunks} chunks`);
    last = unconverted;
  });
}

type Changes = Awaited<ReturnType<typeof mirror>>;

const NO_CHANGES: Changes = { added: [], updated: [], removed: [], unchanged: [], failed: [] };

function mirrorFiles(library: Library, files: FileInput[], options: AddOptions, share: Share) {
  const own = { ...options, reread: true, addedBy: ADDED_BY, onProgress };
  const sparing = { isOwn: (one: DocumentInfo) => isOwn(one) && share(one.source), keepsEarlier };
  return mirror(
    library,
    files.filter(({ path }) => share(path)),
    own,
    sparing,
  );
}

const sourcesIn = async (library: Library, share: Share) => (await library.paths()).filter(share);

/** Reads stored originals, but for those whose files have just been read or have failed. */
async function rereadRest(
  library: Library,
  options: ReadOptions,
  done: Changes,
  share: Share,
): Promise<Changes> {
  const tried = new Set([...done.added, ...done.updated, ...done.failed.map((one) => one.source)]);
  const sources = (await sourcesIn(library, share)).filter((one) => !tried.has(one));
  if (sources.length === 0) return done;
  const { updated, failed } = await library.reread({ ...options, filter: { sources }, onProgress });
  const settled = new Set([...updated, ...failed.map(({ source }) => source)]);
  return {
    ...done,
    updated: [...done.updated, ...updated],
    unchanged: done.unchanged.filter((source) => !settled.has(source)),
    failed: [...done.failed, ...failed],
    kept: done.kept?.filter(({ source }) => !settled.has(source)),
  };
}

async function summarise(library: Library, result: Changes, repaired: Failure[]) {
  const { added, updated, failed: failures, kept = [] } = result;
  const warnings = [
    ...warningsOf(await library.list({ sources: [...added, ...updated] })),
    ...kept.map(({ source, error: { code, message } }) => {
      return { source, code, message: `Its earlier text is kept. ${message}` };
    }),
  ];
  warnings.forEach(reportWarning);
  await library.idle();
  const counts = (["added", "updated", "removed", "unchanged", "failed"] as const).map(
    (name) => [name, result[name].length] as const,
  );
  const { documents, chunks } = library.status;
  return {
    json: { ...Object.fromEntries(counts), documents, chunks, failures, warnings, repaired },
    text: counts.map(([name, count]) => `${count} ${name}`).join(", "),
    exitCode: failures.length > 0 ? 2 : 0,
  };
}

export const command = defineCommand({
  usage:
    "PATH… --out DIR [--keyword-only] [--model NAME] [--runtime R] [--password P] [--ocr] [--reread] [--compact] [--watch]",
  summary:
    "Make the library in DIR mirror these files and folders. --allow-empty accepts an empty one.\n" +
    "    With - as PATH, it mirrors records that come as JSON Lines on standard input.\n" +
    "    --watch goes on, and indexes again whenever a file changes.\n" +
    "    --out s3://BUCKET/PREFIX writes to object storage, and --shard 2/8 does one share of the work.\n" +
    "    There, the library is checked and repaired first only with --repair.\n" +
    "    --curation FILE sets synonyms and pinned results. It needs no PATH.\n" +
    "    --reread reads what an older version read again, from the stored originals. It needs no PATH.\n" +
    "    --compact erases the earlier versions of changed files now. It needs no PATH either.\n" +
    "    --embed-endpoint URL --embed-model NAME sends all text to that server to be embedded.\n" +
    "    Also: --dimensions, --sparse-model, --document-only, --chunking.",
  arity: [0, Infinity],
  flags: {
    ...indexingFlags,
    ...libraryFlags,
    out: string,
    embedLargeTables: boolean,
    allowEmpty: boolean,
    reread: boolean,
    compact: boolean,
    watch: boolean,
    shard,
    repair: boolean,
    curation: string,
  },

  async run(
    given,
    { out, keywordOnly, model, embedLargeTables, allowEmpty, reread, compact, watch, ...flags },
    wantsJson,
  ) {
    const paths = given.filter((path) => path !== STANDARD_INPUT);
    const hasRecords = paths.length < given.length;
    if (hasRecords && paths.length > 0)
      throw newError(
        "usage",
        "Index records and files in separate runs. They can share a library.",
      );
    if (watch && paths.length === 0) throw newError("usage", "--watch needs the PATH of files.");
    if (given.length === 0 && !reread && !compact && !flags.curation)
      throw newError("usage", `An argument is missing.\nUsage: citelet index ${this.usage}`);
    if (given.length === 0 && flags.chunking)
      throw newError("usage", "--chunking needs the PATH of the files to be cut again.");
    if (!out) throw newError("usage", "Say where the library goes, with --out DIR.");
    const opening = {
      ...runtimeOptions(flags),
      ...libraryOptions(flags),
      keywordOnly,
      model,
      hasShare: Boolean(flags.shard),
    };
    const [curation, isInBucket] = [await readCuration(flags.curation), isBucketAddress(out)];
    await namedRoots(paths, out);
    if (isWebAddress(out)) throw newError("read-only", `The library "${out}" is read-only.`);
    if (given.length === 0 && isInBucket)
      await withLibrary(out, { readOnly: true, keywordOnly: true }, async () => {});
    else if (given.length === 0 && !hasLibrary(out))
      throw newError("library-not-found", `There is no library in ${out}.`);
    const mirrorAll = async () => {
      // Looked for again, since the wait may have been long.
      const roots = await namedRoots(paths, out);
      const files = (await Promise.all(roots.map((root) => filesOf(root, out, allowEmpty)))).flat();
      const share = flags.shard ? withZips(flags.shard, files) : () => true;
      const repaired = await repair(out, isInBucket ? flags.repair : hasLibrary(out));
      const reading = readOptions(flags);
      return withLibrary(out, opening, async (library) => {
        reportConversion(library);
        const adding = { ...reading, embedLargeTables, chunking: flags.chunking };
        let changes = NO_CHANGES;
        if (hasRecords)
          changes = await mirrorRecords(library, process.stdin, { ...adding, allowEmpty }, share);
        if (paths.length > 0) changes = await mirrorFiles(library, files, adding, share);
        if (reread) changes = await rereadRest(library, reading, changes, share);
        // What an earlier run added may still wait for its vectors.
        if (flags.shard) await library.takeShare(await sourcesIn(library, share));
        if (curation) await library.curate(curation);
        if (compact) await library.compact();
        return summarise(library, changes, repaired);
      });
    };
    const onWait = () => report(`waiting for another run that writes to ${out}`);
    // Two runs at once would each remove what the other had just added. Those of a bucket have shares.
    const run = isInBucket ? mirrorAll : () => inTurn(out, onWait, mirrorAll);
    if (!watch) return run();
    const { keepIndexing } = await import("./watch.ts");
    return keepIndexing(
      paths.map((path) => resolve(path)),
      resolve(out),
      run,
      wantsJson,
    );
  },
});
