// Reads the pages of a built site, in workers, and has them cleaned together.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { platform } from "#platform";
import { findFiles } from "../files.ts";
import type { Addition } from "../../engine/protocol.ts";
import { newError, toFailure } from "../../runtime/errors.ts";
import { loadFormats } from "../../formats/module.ts";
import { checkFileSize, createReader } from "../../formats/index.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import { Site } from "../../generated/formats.js";
import { readFailure } from "../../stores/file-errors.ts";
import { sha256 } from "../../library/inputs.ts";
import type { AddResult, FileInput, RecordInput } from "../../types/documents.ts";

/** The folder, inside a site, that `citelet site` writes. */
export const INDEX_FOLDER = "citelet";
const PAGES_AT_ONCE = 32;

export interface SitePages {
  /** By path. */
  pages: Addition[];
  skipped: { source: string; reason: string }[];
  failed: AddResult["failed"];
  /** The paths of the files that are no pages. */
  others: string[];
  /** By path, each page's values to sort by. */
  sortKeys: Map<string, Record<string, string>>;
}

interface Cleaned {
  path: string;
  url: string;
  skip: string | null;
  language: string | null;
  tags: string[];
  metadata: Record<string, string>;
  sortKeys: Record<string, string>;
  wordWeights: Record<string, number>;
}

function readPage(file: string): Bytes {
  try {
    checkFileSize(statSync(file).size);
    return readFileSync(file);
  } catch (error) {
    throw readFailure(file, error);
  }
}

async function readAll(
  folder: string,
  files: FileInput[],
  site: Site,
): Promise<AddResult["failed"]> {
  const reader = createReader(platform.resolveAssets());
  const failed: AddResult["failed"] = [];
  async function read(batch: FileInput[]): Promise<void> {
    try {
      // The pool of threads behind `readFile` would take more of the cores than the reading itself.
      const load = ({ path }: FileInput): [string, Bytes] => [path, readPage(join(folder, path))];
      for (const page of await reader.readPages(batch.map(load))) site.add(page);
    } catch (error) {
      // One bad page must cost only itself.
      if (batch.length === 1) failed.push({ source: batch[0]!.path, error: toFailure(error) });
      else for (const file of batch) await read([file]);
    }
  }
  const waiting = [...files];
  const lane = async () => {
    while (waiting.length > 0) await read(waiting.splice(-PAGES_AT_ONCE));
  };
  await Promise.all(Array.from({ length: platform.cores() + 1 }, lane)).finally(reader.close);
  return failed.sort((a, b) => (a.source < b.source ? -1 : 1));
}

/** A page's `url` is relative to the site's root, unless `baseUrl` says where that is. */
export async function readSite(
  folder: string,
  { baseUrl }: { baseUrl?: string } = {},
): Promise<SitePages> {
  const files = await findFiles(folder, join(folder, INDEX_FOLDER));
  await loadFormats(platform.resolveAssets());
  const site = new Site();
  try {
    const isPage = ({ path }: FileInput) => /\.x?html?$/i.test(path);
    const failed = await readAll(folder, files.filter(isPage), site);
    const others = files.filter((file) => !isPage(file)).map(({ path }) => path);
    const result: SitePages = { pages: [], skipped: [], failed, others, sortKeys: new Map() };
    for (const [index, page] of (JSON.parse(site.clean()) as Cleaned[]).entries()) {
      const { path: source, skip, tags, metadata, wordWeights } = page;
      if (skip) {
        result.skipped.push({ source, reason: skip });
        continue;
      }
      const document = site.takeDocument(index) as Bytes;
      const url = baseUrl ? baseUrl.replace(/\/?$/, "/") + page.url.replace(/^\.\//, "") : page.url;
      const details = new TextEncoder().encode(JSON.stringify([url, tags, metadata]));
      // Short, since a visitor who uses a filter downloads one for each page.
      const hash = (await sha256(new Uint8Array(Buffer.concat([document, details])))).slice(0, 16);
      result.sortKeys.set(source, page.sortKeys);
      result.pages.push({
        source,
        hash,
        document,
        url,
        tags,
        metadata,
        wordWeights,
        language: page.language ?? undefined,
      });
    }
    if (result.pages.length === 0) throw newError("no-pages", whyNone(folder, result));
    return result;
  } finally {
    site.free();
  }
}

/** For `library.add`. */
export const asInput = (page: Addition): RecordInput => ({
  id: page.source,
  text: "",
  prepared: page,
});

export function countReasons({ skipped }: Pick<SitePages, "skipped">): string {
  const counts = new Map<string, number>();
  for (const { reason } of skipped) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return Array.from(counts, ([reason, count]) => `${count} ${reason}`).join(", ");
}

function whyNone(folder: string, read: SitePages): string {
  const [failure] = read.failed;
  if (failure)
    return `No page in ${folder} could be indexed. ${failure.source}: ${failure.error.message}`;
  if (read.skipped.length === 0)
    return `There are no HTML pages in ${folder}. Give the folder of the built site.`;
  return `Every page in ${folder} was left out (${countReasons(read)}). Text that scripts add to a page cannot be indexed.`;
}
