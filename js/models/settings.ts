// Reads how a model is to be run from what sentence-transformers, PyLate or ColBERT saved beside it.

import { newError } from "../runtime/errors.ts";
import { fetchIfPresent, shown } from "./download.ts";
import { denseRole, parseObject, QUERY_WEIGHTS, type Settings } from "./manifest.ts";

/** One checkpoint may serve in several ways: any BERT embeds, and one with its head is sparse too. */
export type Use = "embedder" | "reranker" | "sparse" | "document-only";

type Json = Record<string, unknown>;

/** BERT's own window. Attention's cost grows with its square. */
const MAX_WINDOW = 512;
/** ColBERT's own settings, where a checkpoint does not state them. */
const COLBERT = { query: "[unused0]", passage: "[unused1]", queryLength: 32 };

class Folder {
  constructor(private readonly url: URL) {}

  /** Empty if the file is not there. */
  async json(path: string): Promise<Json> {
    return parseObject(await fetchIfPresent(new URL(path, this.url))) ?? {};
  }

  needs(what: unknown, instead: string) {
    const message = `The model in ${shown(this.url)} needs ${String(what)}; only ${instead} are supported.`;
    return newError("model-unsupported", message);
  }
}

async function poolingOf(folder: Folder): Promise<Settings["pooling"]> {
  const pooling = await folder.json("1_Pooling/config.json");
  const modes = Object.keys(pooling).filter(
    (key) => key.startsWith("pooling_mode_") && pooling[key],
  );
  const mode = String(pooling.pooling_mode ?? (modes.join() || "mean"));
  const known = /^(?:pooling_mode_)?(mean|cls)(?:_tokens?)?$/.exec(mode)?.[1];
  if (!known) throw folder.needs(mode, "mean and CLS pooling");
  return known as Settings["pooling"];
}

/** Each layer's activation, and the paths of their weights by role. */
async function denseLayers(folder: Folder, modules: Json[]) {
  const [dense, extras] = [[] as NonNullable<Settings["dense"]>, {} as Record<string, string>];
  for (const { type, path } of modules) {
    if (/(Transformer|Pooling|Normalize)$/.test(String(type))) continue;
    if (!String(type).endsWith(".Dense") || !/^\w+$/.test(String(path)))
      throw folder.needs(type, "pooling and dense layers");
    const { activation_function: name = "Tanh", use_residual } = await folder.json(
      `${path}/config.json`,
    );
    const activation = /\b(Identity|Tanh)$/.exec(String(name))?.[1]?.toLowerCase();
    if (!activation || use_residual)
      throw folder.needs(
        use_residual ? "a residual" : name,
        "dense layers with tanh or no activation",
      );
    extras[denseRole(dense.length)] = `${path}/model.safetensors`;
    dense.push(activation as (typeof dense)[number]);
  }
  return { dense: dense.length > 0 ? dense : undefined, extras };
}

async function markersOf(folder: Folder, usage: Json): Promise<Settings["markers"]> {
  const own = await folder.json("artifact.metadata");
  return {
    queryMarker: String(usage.query_prefix ?? own.query_token_id ?? COLBERT.query),
    passageMarker: String(usage.document_prefix ?? own.doc_token_id ?? COLBERT.passage),
    queryLength: Number(usage.query_length ?? own.query_maxlen ?? COLBERT.queryLength),
    attendsToMasks: Boolean(usage.attend_to_expansion_tokens ?? own.attend_to_mask_tokens),
  };
}

function kindOf(architectures: string, modules: Json[], usage: Json, use?: Use): Settings["kind"] {
  const types = modules.map(({ type }) => String(type)).join();
  if (use === "sparse" || use === "document-only" || (!use && /Splade/.test(types)))
    return "sparse";
  if (architectures.includes("SequenceClassification")) return "reranker";
  const isColbert = /ColBERT/i.test(architectures) || /pylate/.test(types) || usage.query_length;
  return isColbert && use !== "embedder" ? "late-interaction" : "embedder";
}

/** With no such files: mean pooling, no prefixes. `extras` has the paths of further files, by role. */
export async function readSettings(url: URL, config: Json, use?: Use) {
  const folder = new Folder(url);
  const [reading, usage, listed, tokenizer] = await Promise.all([
    folder.json("sentence_bert_config.json"),
    folder.json("config_sentence_transformers.json"),
    folder.json("modules.json"),
    folder.json("tokenizer_config.json"),
  ]);
  const modules = Object.values(listed).map((step) => Object(step) as Json);
  const kind = kindOf(String(config.architectures), modules, usage, use);
  const prompts = Object(usage.prompts) as Json;
  const limits = [
    reading.max_seq_length,
    tokenizer.model_max_length,
    config.max_position_embeddings,
  ];
  const settings: Omit<Settings, "format"> = {
    kind,
    pooling: kind === "sparse" ? "mean" : await poolingOf(folder),
    window: Math.min(MAX_WINDOW, ...(limits.filter(Number.isInteger) as number[])),
    prefixes: {
      query: String(prompts.query ?? ""),
      passage: String(prompts.passage || prompts.document || ""),
    },
    englishOnly: false,
  };
  if (kind === "sparse") {
    const hasWeights = Object.keys(await folder.json("idf.json")).length > 0;
    const extras: Record<string, string> = hasWeights ? { [QUERY_WEIGHTS]: "idf.json" } : {};
    return {
      settings: { ...settings, documentOnly: hasWeights || use === "document-only" },
      extras,
    };
  }
  const { dense, extras } = await denseLayers(folder, modules);
  const markers = kind === "late-interaction" ? await markersOf(folder, usage) : undefined;
  return { settings: { ...settings, dense, markers }, extras };
}
