// Turns the folder that is to be published into an open library.

import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { Library } from "../../library/library.ts";
import { newError } from "../../runtime/errors.ts";
import { isBucketAddress, MANIFEST } from "../../stores/layout.ts";
import type { Input } from "../../types/documents.ts";
import { findFiles } from "../files.ts";
import { mirror } from "../mirror.ts";
import { pathWithin } from "../paths.ts";
import { withLibrary } from "../progress.ts";
import { asInput, readSite } from "../site/pages.ts";
import type { AppContents, PublishAppOptions } from "../../types/publish.ts";
import { LIBRARY } from "./contents.ts";

type Source = Pick<AppContents, "kind" | "skipped" | "leftOut" | "failures">;
type Found = Source & { inputs: Input[] };

/** What pages are made of, and nobody would miss among the documents. */
const ASSET =
  /\.(css|[cm]?js|map|wasm|webmanifest|ico|svg|avif|woff2?|[ot]tf|eot)$|^(robots\.txt|sitemap.*\.xml(\.gz)?|CNAME)$/i;
/** The same, unless they are to be read by OCR. */
const PICTURE = /\.(png|jpe?g|gif|webp)$/i;

/** Starts from what is sound in the last publication, so that only new text is embedded. */
async function seed(draft: string, out: string): Promise<void> {
  if (!existsSync(join(out, LIBRARY, MANIFEST))) return;
  try {
    await cp(join(out, LIBRARY), draft, { recursive: true, dereference: true });
    await Library.repair(draft);
  } catch {
    // Starting afresh costs only time.
    await rm(draft, { recursive: true, force: true });
  }
}

async function documentsIn(folder: string, { out }: PublishAppOptions): Promise<Found> {
  // A file's time changes with every checkout, and would change the blobs with it.
  const inputs = (await findFiles(folder, out)).map(({ path, data }) => ({ path, data, tags: [] }));
  return { kind: "documents", inputs, skipped: [], leftOut: [], failures: [] };
}

async function pagesIn(folder: string, { out, baseUrl, ocr }: PublishAppOptions): Promise<Found> {
  if (baseUrl !== undefined && !/^(https?:\/\/|\.{0,2}\/)/i.test(baseUrl))
    throw newError("usage", "The base URL must start with https://, http://, / or ../.");
  const inside = pathWithin(folder, out);
  baseUrl ??= inside?.replace(/[^/]+/g, "..");
  const { pages, skipped, failed, others } = await readSite(folder, { baseUrl });
  const isForeign = ({ source }: { source: string }) => !inside || !source.startsWith(`${inside}/`);
  const inputs = pages
    .filter(isForeign)
    .map((page) => asInput({ ...page, url: baseUrl ? page.url : undefined, force: true }));
  const leftOut = others.filter(
    (source) => isForeign({ source }) && !ASSET.test(source) && (ocr || !PICTURE.test(source)),
  );
  return { kind: "site", inputs, skipped, leftOut, failures: failed.filter(isForeign) };
}

/** Documents and sites are indexed into `draft`, which may still be embedding when `work` starts. */
export async function withSource<T>(
  folder: string,
  draft: string,
  options: PublishAppOptions,
  work: (library: Library, source: Source) => Promise<T>,
): Promise<T> {
  const { model, runtime, workers, password, ocr, onProgress } = options;
  if (isBucketAddress(folder) || existsSync(join(folder, MANIFEST))) {
    return withLibrary(folder, { readOnly: true }, (library) =>
      work(library, { kind: "library", skipped: [], leftOut: [], failures: [] }),
    );
  }
  const find = !options.documents && existsSync(join(folder, "index.html")) ? pagesIn : documentsIn;
  const { inputs, failures, ...found } = await find(folder, options);
  const keywordOnly = Boolean(options.keywordOnly || options.dryRun);
  if (!keywordOnly) await seed(draft, options.out);
  return withLibrary(
    draft,
    { keywordOnly, model, runtime, workers, onProgress },
    async (library) => {
      const { failed } = await mirror(library, inputs, { force: true, password, ocr });
      return work(library, { ...found, failures: [...failures, ...failed] });
    },
  );
}
