// Where a model comes from, and what a folder or URL that the user names turns out to hold.

import { platform } from "#platform";
import { newError } from "../runtime/errors.ts";
import { fetchIfPresent, probe, shown, type RemoteFile } from "./download.ts";
import { HUB } from "./host/types.ts";
import type { Bytes } from "../runtime/rpc.ts";
import {
  MANIFEST,
  modelId,
  parseManifest,
  parseObject,
  sha256,
  type Manifest,
  type Role,
  type Settings,
} from "./manifest.ts";

/** A model's files as its authors publish them. */
export interface Checkpoint {
  id: string;
  settings: Settings;
  files: Record<Role, RemoteFile>;
}

/** A folder that `citelet models` wrote. */
export interface Hosted {
  id: string;
  settings: Manifest;
  folder: URL;
}

export type Source = Checkpoint | Hosted;

/** Smallest first; and both runtimes read ONNX. */
const WEIGHTS = [
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
  "model.safetensors",
];
/** BERT's own window. Attention's cost grows with its square. */
const MAX_WINDOW = 512;

export async function findHosted(folder: URL, signal?: AbortSignal): Promise<Hosted | undefined> {
  const url = new URL(MANIFEST, folder);
  const bytes = await fetchIfPresent(url, signal);
  // A fallback page is not always labelled as HTML.
  if (!parseObject(bytes)) return undefined;
  const settings = parseManifest(bytes);
  if (settings) return { id: settings.id, settings, folder };
  throw newError("model-invalid", `${shown(url)} is not a manifest that this version reads.`);
}

async function findWeights(folder: URL): Promise<RemoteFile | undefined> {
  for (const url of WEIGHTS.map((path) => new URL(path, folder))) {
    const response = await probe(url);
    if (!response) continue;
    if (url.protocol === "file:") {
      const bytes = new Uint8Array(await response.arrayBuffer());
      return { url, size: bytes.length, sha256: await sha256(bytes) };
    }
    await response.body?.cancel();
    return { url };
  }
  return undefined;
}

/** Reads what sentence-transformers saves beside a model. Without it: mean pooling, no prefixes. */
async function readSettings(folder: URL, config: Bytes, weights: URL): Promise<Settings> {
  const paths = [
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "tokenizer_config.json",
  ];
  const [pooling = {}, reading = {}, usage = {}, modules = {}, tokenizer = {}] = await Promise.all(
    paths.map(async (path) => parseObject(await fetchIfPresent(new URL(path, folder)))),
  );
  const modes = Object.keys(pooling).filter(
    (key) => key.startsWith("pooling_mode_") && pooling[key],
  );
  const mode = String(pooling.pooling_mode ?? (modes.join() || "mean"));
  const steps = Object.values(modules).map((step) =>
    String((step as { type?: string } | null)?.type),
  );
  const extra = steps.find((step) => !/(Transformer|Pooling|Normalize)$/.test(step));
  const known = /^(?:pooling_mode_)?(mean|cls)(?:_tokens?)?$/.exec(mode)?.[1];
  if (extra || !known) {
    throw newError(
      "model-unsupported",
      `The model in ${shown(folder)} needs ${extra ?? mode}; only mean and CLS pooling are supported.`,
    );
  }
  const prompts = Object(usage.prompts) as Record<string, unknown>;
  const { max_position_embeddings: positions, architectures } = parseObject(config) ?? {};
  const limits = [reading.max_seq_length, tokenizer.model_max_length, positions, MAX_WINDOW].filter(
    Number.isInteger,
  ) as number[];
  return {
    kind: String(architectures).includes("SequenceClassification") ? "reranker" : "embedder",
    format: weights.pathname.endsWith(".onnx") ? "onnx" : "safetensors",
    pooling: known as Settings["pooling"],
    window: Math.min(...limits),
    prefixes: {
      query: String(prompts.query ?? ""),
      passage: String(prompts.passage || prompts.document || ""),
    },
    englishOnly: false,
  };
}

/** A hub's URL ends in `<name>/resolve/<revision>/`. */
function nameFrom(folder: URL): string {
  const last = folder.pathname.replace(/(\/resolve\/[^/]+)?\/$/, "").replace(/.*\//, "");
  return (
    last
      .replace(/(%[0-9a-f]{2}|[^\w.-])+/gi, "-")
      .replace(/^\W+/, "")
      .slice(0, 80) || "model"
  );
}

/** The model in a folder or at a URL: a prepared one, or one laid out as on the Hugging Face hub. */
export async function inspect(location: string, presetNames: string[]): Promise<Source> {
  const isWeb = /^https?:\/\//i.test(location) && URL.canParse(location);
  const folder = new URL(isWeb ? location.replace(/\/?$/, "/") : platform.resolveAssets(location));
  const hosted = await findHosted(folder);
  if (hosted) return hosted;

  const missing = (file: string) =>
    newError(
      "model-not-found",
      `There is no model at ${shown(folder)}: ${file} is missing. ` +
        `Give one of ${presetNames.join(", ")}, a folder, or a URL such as ${HUB}OWNER/NAME/resolve/REVISION/.`,
    );
  const pin = async (path: string) => {
    const url = new URL(path, folder);
    const bytes = await fetchIfPresent(url);
    if (!bytes) throw missing(path);
    return [{ url, size: bytes.length, sha256: await sha256(bytes) }, bytes] as const;
  };
  const [config, configBytes] = await pin("config.json");
  const [tokenizer] = await pin("tokenizer.json");
  const weights = await findWeights(folder);
  if (!weights) throw missing("model.safetensors or onnx/model.onnx");
  const settings = await readSettings(folder, configBytes, weights.url);
  // Remote weights are known by their URL, so that opening a library does not wait for them.
  const checkpoint = [config.sha256, tokenizer.sha256, weights.sha256 ?? weights.url.href];
  return {
    id: modelId(nameFrom(folder), checkpoint, settings),
    settings,
    files: { config, tokenizer, weights },
  };
}
