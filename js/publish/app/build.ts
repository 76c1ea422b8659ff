import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Library } from "../../library/library.ts";
import { checkApp } from "../../options/publish.ts";
import { newError, toError } from "../../runtime/errors.ts";
import { withStorageErrors } from "../../stores/file-errors.ts";
import { isBucketAddress } from "../../stores/layout.ts";
import { warningsOf } from "../mirror.ts";
import { writeOutput } from "../output.ts";
import { expectFolder, pathWithin } from "../paths.ts";
import type { AppContents, PublishAppOptions, PublishAppResult } from "../../types/publish.ts";
import { addWordVectors } from "../word-vectors.ts";
import { appFiles, modelFiles } from "./contents.ts";
import { withSource } from "./source.ts";

async function write(library: Library, copy: string, name: string, options: PublishAppOptions) {
  const { out, originals = false, keywordOnly, wordVectors = true } = options;
  await library.idle();
  await library.publish(copy, { originals, vectors: !keywordOnly });
  const published = await Library.open(copy, { readOnly: true });
  const { model, sparseModel, pending } = published.status;
  await published.close();
  return withStorageErrors(out, async () => {
    const hosted = model === undefined ? [] : await modelFiles(model, sparseModel, options);
    if (model !== undefined && wordVectors) await addWordVectors(copy, options);
    const files = [
      ...hosted,
      ...appFiles({ folder: copy, modelId: model, defaultName: name }, options),
    ];
    return { ...writeOutput(out, files), model, pending };
  });
}

async function publish(folder: string, given: PublishAppOptions): Promise<PublishAppResult> {
  const options = checkApp(given);
  if (!isBucketAddress(folder)) expectFolder(folder, "usage");
  if (!options.out)
    throw newError("invalid-option", "out must be the path of the folder to write.");
  const out = resolve(options.out);
  if (pathWithin(out, folder) !== undefined) {
    const message = `${folder} lies in ${out}, so all of it would be public. Pick another folder.`;
    throw newError("usage", message);
  }
  // Outside `out`, which must never hold the originals or a draft, even for a moment.
  const scratch = await mkdtemp(join(tmpdir(), "citelet-publish-"));
  return withSource(folder, join(scratch, "draft"), options, async (library, source) => {
    const documents = await library.list();
    const contents: AppContents = {
      out,
      ...source,
      sources: documents.map(({ source }) => source),
      warnings: warningsOf(documents),
      hasLinks: documents.some(({ url }) => url),
    };
    await options.onContents?.(contents);
    if (documents.length === 0)
      throw newError("no-documents", `${folder} has no document to publish.`);
    const changes = options.dryRun
      ? { written: 0, unchanged: 0, deleted: 0, bytes: 0, kept: [], pending: 0 }
      : await write(library, join(scratch, "copy"), basename(resolve(folder)), options);
    return { ...contents, ...changes };
  }).finally(() => rm(scratch, { recursive: true, force: true }));
}

/**
 * Writes the app as a static folder, with a read-only library of what is in `folder`: a library, a
 * built site or documents. Rejects with a `CiteletError`.
 */
export function publishApp(folder: string, options: PublishAppOptions): Promise<PublishAppResult> {
  return publish(folder, options).catch((error) => Promise.reject(toError(error)));
}
