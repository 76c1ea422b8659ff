import { folderOf, nameOf, partsOf, sizeOf } from "../models/manifest.ts";
import { prepareModels } from "../models/prepare.ts";
import { PRESET_NAMES } from "../models/presets.ts";
import { forDownloads } from "../publish/progress.ts";
import { boolean, defineCommand, string } from "./command.ts";
import { megabytes, progressReporter } from "./terminal.ts";

export const command = defineCommand({
  usage: "[NAME…] [--out DIR] [--sparse | --document-only]",
  summary:
    "Downloads and prepares models for self-hosting; by default the embedder and the reranker.\n" +
    `    NAME is a model's folder or URL, or one of ${PRESET_NAMES.join(", ")}.`,
  arity: [0, Infinity],
  flags: { out: string, sparse: boolean, documentOnly: boolean },
  async run(names, flags) {
    const wanted = names.length > 0 ? names : undefined;
    const onDownload = forDownloads(progressReporter());
    const use = flags.documentOnly ? "document-only" : flags.sparse ? "sparse" : undefined;
    const { out, manifests } = await prepareModels(wanted, flags.out, onDownload, use);
    const models = manifests.map((manifest) => {
      const { id, kind } = manifest;
      return { id, name: nameOf(id), kind, folder: folderOf(id), bytes: sizeOf(partsOf(manifest)) };
    });
    const lines = models.map(
      ({ folder, kind, bytes }) => `  ${folder}  ${kind}, ${megabytes(bytes)}`,
    );
    return { json: { out, models }, text: [`Models in ${out}:`, ...lines].join("\n") };
  },
});
