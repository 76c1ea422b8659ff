import { buildSite } from "../publish/site/build.ts";
import { countReasons, INDEX_FOLDER } from "../publish/site/pages.ts";
import { newError } from "../runtime/errors.ts";
import { boolean, defineCommand, string } from "./command.ts";
import { readCuration } from "./curation.ts";
import { runtimeFlags, runtimeOptions } from "./options.ts";
import { reportFailure } from "./terminal.ts";

const NO_WORD_VECTORS =
  "Search by meaning will need the model's download: the site has over 65,536 chunks, or none in a language that the model reads.";

export const command = defineCommand({
  usage:
    "SITE_DIR [--embed] [--cache DIR] [--model NAME] [--no-word-vectors] [--curation FILE] [--inject SELECTOR] [--base PATH]",
  summary: `Index a built static site into SITE_DIR/${INDEX_FOLDER}/, with the search widget.\n    --inject adds the search box to every page, in the element that SELECTOR finds, or else in a corner.`,
  arity: [1, 1],
  flags: {
    ...runtimeFlags,
    embed: boolean,
    cache: string,
    model: string,
    noWordVectors: boolean,
    curation: string,
    inject: string,
    base: string,
  },

  async run([folder], { embed, cache, model, inject, base, ...flags }) {
    if (!embed && (cache || model)) throw newError("usage", "--cache and --model need --embed.");
    if (base && !inject) throw newError("usage", "--base needs --inject.");
    const result = await buildSite(folder!, {
      ...runtimeOptions(flags),
      embed,
      cache,
      model,
      inject,
      base,
      curation: await readCuration(flags.curation),
      wordVectors: !flags.noWordVectors,
    });
    const { out, pages, chunks, embedded, skipped, failures } = result;
    failures.forEach(reportFailure);
    const lines = [
      `Indexed ${pages} pages (${chunks} chunks${embed ? `, ${embedded} newly embedded` : ""}) into ${out}`,
      ...(skipped.length > 0 ? [`Left out: ${countReasons(result)}. --json lists them.`] : []),
      ...(embed && !flags.noWordVectors && !result.wordVectors ? [NO_WORD_VECTORS] : []),
      ...result.warnings.map(({ message }) => message),
      inject
        ? "The search box was added to the pages."
        : `Add this to your pages:\n\n  <script type="module" src="/${INDEX_FOLDER}/widget.js"></script>\n  <citelet-search></citelet-search>`,
    ];
    return {
      json: { ...result, failed: failures.length },
      text: lines.join("\n"),
      exitCode: failures.length > 0 ? 2 : 0,
    };
  },
});
