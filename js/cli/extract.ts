import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { platform } from "#platform";
import { toError } from "../runtime/errors.ts";
import { checkFileSize, createReader } from "../formats/index.ts";
import { loadFormats } from "../formats/module.ts";
import { toJson } from "../generated/formats.js";
import { readFailure } from "../stores/file-errors.ts";
import type { BlockKind, Warning } from "../types/documents.ts";
import { boolean, defineCommand } from "./command.ts";
import { readFlags, readOptions } from "./options.ts";
import { reportWarning, withSource } from "./terminal.ts";

interface Extracted {
  title: string;
  format: string;
  blocks: { kind: BlockKind; level?: number; text: string; source?: string }[];
  warnings: (Warning & { source?: string })[];
}

async function load(file: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    checkFileSize((await stat(file)).size);
    return new Uint8Array(await readFile(file));
  } catch (error) {
    throw readFailure(file, error);
  }
}

function asText({ blocks }: Extracted): string {
  const lines = blocks.map(({ kind, level = 1, text }, index) => {
    const gap =
      index === 0 || (kind === "table-row" && blocks[index - 1]!.kind.startsWith("table"))
        ? ""
        : "\n";
    if (kind === "heading") return `${gap}${"#".repeat(level)} ${text}`;
    return kind === "list-item" ? `${gap}${"  ".repeat(level - 1)}- ${text}` : gap + text;
  });
  return lines.join("\n");
}

export const command = defineCommand({
  usage: "FILE [--password P] [--ocr] [--ocr-language CODE] [--boxes]",
  summary: "Print a file's cleaned text in reading order.",
  arity: [1, 1],
  flags: { ...readFlags, boxes: boolean },

  async run([file], flags, wantsJson) {
    const name = basename(file!);
    const bytes = await load(file!);
    const assets = platform.resolveAssets();
    // The files of a zip are printed one after another, each block with its source.
    let result: Extracted = { title: name, format: "zip", blocks: [], warnings: [] };
    const reader = createReader(assets);
    try {
      for await (const parsed of reader.parse(name, bytes, readOptions(flags))) {
        const source = parsed.path;
        if ("error" in parsed) {
          if (source === name) throw toError(parsed.error);
          result.warnings.push({ ...parsed.error, source });
          continue;
        }
        await loadFormats(assets);
        const document = JSON.parse(toJson(parsed.document, Boolean(flags.boxes))) as Extracted;
        if (source === name) {
          result = document;
          continue;
        }
        for (const block of document.blocks) result.blocks.push({ ...block, source });
        for (const warning of document.warnings) result.warnings.push({ ...warning, source });
      }
    } finally {
      reader.close();
    }
    const [first] = result.warnings;
    if (result.blocks.length === 0 && first)
      throw toError({ ...first, message: withSource(first) });
    if (wantsJson) return { json: result, text: "" };
    result.warnings.forEach(reportWarning);
    return { json: result, text: asText(result) };
  },
});
