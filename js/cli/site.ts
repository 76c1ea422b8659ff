import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { CiteletError } from "../runtime/errors.ts";
import { cacheFolder } from "../models/host/node.ts";
import { partsOf, sizeOf } from "../models/manifest.ts";
import { prepareModels } from "../models/prepare.ts";
import { DEFAULT_EMBEDDER, findPreset } from "../models/presets.ts";
import { filtersOf, languageFilters, tagLanguages } from "../publish/site/facets.ts";
import { indexPages, type Embedding } from "../publish/site/indexing.ts";
import { Output } from "../publish/site/output.ts";
import { countReasons, INDEX_FOLDER, readSite } from "../publish/site/pages.ts";
import { MANIFEST } from "../stores/layout.ts";
import { DESCRIPTOR } from "../stores/descriptor.ts";
import type { Command, Flags } from "./command.ts";
import { numberFlag, runtimeFlags } from "./options.ts";
import { nowAndThen } from "./progress.ts";
import { report } from "./terminal.ts";

function embeddingOf(site: string, flags: Flags): Embedding {
  const own = createHash("sha256").update(site).digest("hex").slice(0, 12);
  const cache = resolve(String(flags.cache ?? join(dirname(cacheFolder()), "sites", own)));
  const way = relative(site, cache);
  if (!/^\.\.([\\/]|$)/.test(way) && !isAbsolute(way)) {
    throw new CiteletError("usage", "--cache must be outside the site, or it would be published.");
  }
  const say = nowAndThen();
  return {
    cache,
    model: String(flags.model ?? DEFAULT_EMBEDDER),
    runtime: flags.runtime as Embedding["runtime"],
    workers: numberFlag(flags, "workers"),
    onDownload: (download) => download && say(`downloading ${download.model}`),
    onProgress: (done, total) => say(`embedding: ${done} of ${total} chunks`),
  };
}

/** The wasm modules that a visitor may come to need. */
function modulesFor(model: string | undefined): string[] {
  const always = ["search", "stemmers", "engine"];
  if (!model) return always;
  return [
    ...always,
    "neural",
    "neural-relaxed",
    "tokenizer",
    ...(findPreset(model) ? [] : ["tract"]),
  ];
}

/** Returns the size of the model's download. */
async function hostModel(model: string, folder: string): Promise<number> {
  let bytes = 0;
  await prepareModels([model], folder, {
    onPrepared: (manifest) => (bytes = sizeOf(partsOf(manifest))),
  });
  return bytes;
}

function checkFolders(site: string, out: string): void {
  if (!statSync(site, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CiteletError("not-found", `There is no folder ${site}.`);
  }
  const isOwn = existsSync(join(out, DESCRIPTOR)) || existsSync(join(out, "widget.js"));
  if (existsSync(join(out, MANIFEST)) && !isOwn) {
    throw new CiteletError(
      "library-exists",
      `${out} holds a library that is not a site's index. Move it first.`,
    );
  }
}

export const command: Command = {
  usage: "SITE_DIR [--embed] [--cache DIR] [--model NAME]",
  summary: `Index a built static site into SITE_DIR/${INDEX_FOLDER}/, with the search widget.`,
  arity: [1, 1],
  flags: {
    ...runtimeFlags,
    embed: { type: "boolean" },
    cache: { type: "string" },
    model: { type: "string" },
  },

  async run([folder], flags) {
    const site = resolve(folder!);
    const out = new Output(join(site, INDEX_FOLDER));
    checkFolders(site, out.folder);
    if (!flags.embed && (flags.cache || flags.model))
      throw new CiteletError("usage", "--cache and --model need --embed.");
    const embedding = flags.embed ? embeddingOf(site, flags) : undefined;
    const model = embedding?.model;

    const read = await readSite(site);
    const languages = tagLanguages(read.pages);
    const assets = out.writeAssets(modulesFor(model));
    const { documents, embedded, failed } = await indexPages(read.pages, out.store, embedding);
    out.finish({
      assets,
      filters: filtersOf(documents),
      languages: languageFilters(languages, documents),
      hasMeta: documents.some(({ metadata }) => Object.keys(metadata).length > 0),
      modelBytes: model ? await hostModel(model, join(out.folder, assets, "models")) : undefined,
    });

    const failures = [...read.failed, ...failed];
    for (const { source, error } of failures)
      report(`failed ${source}: ${error.message} (${error.code})`);
    const chunks = documents.reduce((sum, document) => sum + document.chunks, 0);
    const lines = [
      `Indexed ${documents.length} pages (${chunks} chunks${model ? `, ${embedded} newly embedded` : ""}) into ${out.folder}`,
      ...(read.skipped.length > 0 ? [`Left out: ${countReasons(read)}. --json lists them.`] : []),
      `Add this to your pages:\n\n  <script type="module" src="/${INDEX_FOLDER}/widget.js"></script>\n  <citelet-search></citelet-search>`,
    ];
    return {
      json: {
        out: out.folder,
        pages: documents.length,
        chunks,
        embedded,
        skipped: read.skipped,
        failed: failures.length,
        failures,
      },
      text: lines.join("\n"),
      exitCode: failures.length > 0 ? 2 : 0,
    };
  },
};
