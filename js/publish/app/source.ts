// Turns what `publish` is given into an open library.

import { existsSync } from "node:fs";
import { cp, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { CiteletError, toError } from "../../runtime/errors.ts";
import { Library } from "../../library/library.ts";
import { asInput, countReasons, isSite, readSite } from "../site/pages.ts";
import { MANIFEST } from "../../stores/layout.ts";
import type { AddResult, Input } from "../../types/documents.ts";
import type { Flags } from "../../cli/command.ts";
import { findFiles } from "../files.ts";
import { withLibrary } from "../../cli/options.ts";
import { report } from "../../cli/terminal.ts";
import { LIBRARY } from "./contents.ts";

export type Kind = "library" | "site" | "documents";

export interface Source {
  kind: Kind;
  library: Library;
  failures: AddResult["failed"];
}

type Found = Omit<Source, "library"> & { inputs: Input[] };

/** With links resolved, as far as the path exists. */
async function realPathOf(path: string): Promise<string> {
  const full = resolve(path);
  return realpath(full).catch(async () => join(await realPathOf(dirname(full)), basename(full)));
}

/** The path from `outer` to `inner`, with forward slashes, if that lies in it or is it. */
async function wayDown(outer: string, inner: string): Promise<string | undefined> {
  const way = relative(await realPathOf(outer), await realPathOf(inner));
  return way.split(sep)[0] === ".." || isAbsolute(way) ? undefined : way.replaceAll(sep, "/");
}

function baseUrlOf(flags: Flags): string | undefined {
  const url = flags["base-url"] as string | undefined;
  if (url === undefined || /^(https?:\/\/|\.{0,2}\/)/i.test(url)) return url;
  throw new CiteletError("usage", "--base-url starts with https://, http://, / or ../.");
}

async function check(folder: string, out: string): Promise<void> {
  const info = await stat(folder).catch(() => undefined);
  if (!info) throw new CiteletError("not-found", `There is no folder ${resolve(folder)}.`);
  if (!info.isDirectory()) throw new CiteletError("usage", `${folder} is not a folder.`);
  if ((await wayDown(out, folder)) !== undefined) {
    throw new CiteletError(
      "usage",
      `${folder} lies in --out, so all of it would be public. Pick another folder.`,
    );
  }
}

/** Starts from the last publication, if it is sound, so that only new text is embedded. */
async function seed(draft: string, out: string): Promise<void> {
  if (!existsSync(join(out, LIBRARY, MANIFEST))) return;
  try {
    await cp(join(out, LIBRARY), draft, { recursive: true });
    const library = await Library.open(draft, { readOnly: true, keywordOnly: true });
    await library.export().finally(() => library.close());
  } catch (error) {
    report(`Embedding afresh, since the earlier library cannot be used: ${toError(error).message}`);
    await rm(draft, { recursive: true, force: true });
  }
}

async function documentsIn(folder: string, out: string): Promise<Found> {
  const files = await findFiles([folder], out);
  // A file's time changes with every checkout, and would change the blobs with it.
  const inputs = files.map(({ path, data }) => ({ path, data, tags: [] }));
  return { kind: "documents", inputs, failures: [] };
}

async function pagesIn(folder: string, out: string, given: string | undefined): Promise<Found> {
  const inside = await wayDown(folder, out);
  const baseUrl = given ?? (inside && inside.replace(/[^/]+/g, ".."));
  const read = await readSite(folder, { baseUrl });
  const isForeign = ({ source }: { source: string }) => !inside || !source.startsWith(`${inside}/`);
  report(`${folder} has an index.html, so it is read as a site: its HTML pages alone.`);
  if (read.skipped.length > 0) report(`Left out: ${countReasons(read)}.`);
  if (!baseUrl) report("To link each source to its page, give the site's address with --base-url.");
  const inputs = read.pages
    .filter(isForeign)
    .map((page) => asInput({ ...page, url: baseUrl ? page.url : undefined, force: true }));
  return { kind: "site", inputs, failures: read.failed.filter(isForeign) };
}

/** Documents and sites are indexed into `draft`, which may still be embedding when `work` starts. */
export async function withSource<T>(
  { folder, out, draft }: Record<"folder" | "out" | "draft", string>,
  flags: Flags,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  await check(folder, out);
  if (existsSync(join(folder, MANIFEST))) {
    return withLibrary(folder, flags, { readOnly: true }, (library) =>
      work({ kind: "library", library, failures: [] }),
    );
  }
  const { kind, inputs, failures } = (await isSite(folder))
    ? await pagesIn(folder, out, baseUrlOf(flags))
    : await documentsIn(folder, out);
  const keywordOnly = Boolean(flags["keyword-only"] || flags["dry-run"]);
  if (!keywordOnly) await seed(draft, out);
  const model = flags.model as string | undefined;
  return withLibrary(draft, flags, { keywordOnly, model }, async (library) => {
    const { added, updated, failed } = await library.add(inputs, {
      force: true,
      password: flags.password as string | undefined,
      ocr: (flags["ocr-language"] ?? flags.ocr) as string | boolean | undefined,
    });
    // Unlike `index`, this keeps no earlier version of a file that now fails.
    const read = new Set([...added, ...updated]);
    const earlier = (await library.list()).map(({ source }) => source);
    await library.remove(earlier.filter((source) => !read.has(source)));
    return work({ kind, library, failures: [...failures, ...failed] });
  });
}
