import { folderOf, nameOf, partsOf, sizeOf } from "../models/manifest.ts";
import { prepareModels } from "../models/prepare.ts";
import { PRESET_NAMES } from "../models/presets.ts";
import { forDownloads } from "../publish/progress.ts";
import { defineCommand, string } from "./command.ts";
import { megabytes, progressReporter } from "./terminal.ts";

export const command = defineCommand({
  usage: "[NAME…] [--out DIR]",
  summary:
    "Downloads and prepares models for self-hosting; by default the embedder and the reranker.\n" +
    `    NAME is a model's folder or URL, or one of ${PRESET_NAMES.join(", ")}.`,
  arity: [0, Infinity],
  flags: { out: string },
  async run(names, flags) {
    const models: { id: string; name: string; kind: string; folder: string; bytes: number }[] = [];
    const out = await prepareModels(names.length > 0 ? names : undefined, flags.out, {
      onDownload: forDownloads(progressReporter()),
      onPrepared(manifest) {
        const { id, kind } = manifest;
        const bytes = sizeOf(partsOf(manifest));
        models.push({ id, name: nameOf(id), kind, folder: folderOf(id), bytes });
      },
    });
    const lines = models.map(
      ({ folder, kind, bytes }) => `  ${folder}  ${kind}, ${megabytes(bytes)}`,
    );
    return { json: { out, models }, text: [`Models in ${out}:`, ...lines].join("\n") };
  },
});
