import { host } from "#model-host";
import type { Thresholds } from "../generated/core.ts";
import { modelId, ROLES, type Role, type Settings } from "./manifest.ts";
import type { Checkpoint } from "./source.ts";

type Pinned = [path: string, size: number, sha256: string];

interface Preset {
  repository: string;
  revision: string;
  settings: Partial<Settings>;
  /** The scale of its scores; see docs/retrieval.md. It is no part of the id, so it can change. */
  thresholds: Thresholds;
  files: Record<Role, Pinned>;
}

export const DEFAULT_EMBEDDER = "all-MiniLM-L6-v2";
export const RERANKER = "ms-marco-MiniLM-L6-v2";

const USUAL: Settings = {
  kind: "embedder",
  format: "safetensors",
  pooling: "mean",
  window: 512,
  prefixes: { query: "", passage: "" },
  englishOnly: true,
};

const BERT_UNCASED: Pinned = [
  "tokenizer.json",
  711396,
  "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
];

// Libraries store ids made from these. To change a preset, add one under a new name.
const PRESETS: Record<string, Preset> = {
  [DEFAULT_EMBEDDER]: {
    repository: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    settings: { format: "onnx", window: 256 },
    thresholds: { weak: 0.25, strong: 0.5 },
    files: {
      config: [
        "config.json",
        650,
        "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
      ],
      tokenizer: [
        "tokenizer.json",
        711661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
      ],
      weights: [
        "onnx/model_quantized.onnx",
        22972370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
      ],
    },
  },
  "e5-small-v2": {
    repository: "intfloat/e5-small-v2",
    revision: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    settings: { prefixes: { query: "query: ", passage: "passage: " } },
    thresholds: { weak: 0.78, strong: 0.84 },
    files: {
      config: [
        "config.json",
        615,
        "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
      ],
      tokenizer: BERT_UNCASED,
      weights: [
        "model.safetensors",
        133466304,
        "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
      ],
    },
  },
  "paraphrase-multilingual-MiniLM-L12-v2": {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    settings: { window: 128, englishOnly: false },
    thresholds: { weak: 0.33, strong: 0.53 },
    files: {
      config: [
        "config.json",
        645,
        "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
      ],
      tokenizer: [
        "tokenizer.json",
        9081518,
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
      ],
      weights: [
        "model.safetensors",
        470641600,
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
      ],
    },
  },
  [RERANKER]: {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    settings: { kind: "reranker", pooling: "cls" },
    thresholds: { weak: -3, strong: 2 },
    files: {
      config: [
        "config.json",
        794,
        "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
      ],
      tokenizer: BERT_UNCASED,
      weights: [
        "model.safetensors",
        90870598,
        "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
      ],
    },
  },
};

export const PRESET_NAMES = Object.keys(PRESETS);

/** The preset with this name, repository or id. */
export function findPreset(wanted: string): Checkpoint | undefined {
  for (const [name, { repository, revision, files, ...preset }] of Object.entries(PRESETS)) {
    const settings = { ...USUAL, ...preset.settings };
    const id = modelId(
      name,
      ROLES.map((role) => files[role][2]),
      settings,
    );
    if (![name, repository, id].some((alias) => alias.toLowerCase() === wanted.toLowerCase()))
      continue;
    const locate = ([path, size, sha256]: Pinned) => {
      const url = new URL(`${repository}/resolve/${revision}/${path}`, host.hub());
      return { url, size, sha256 };
    };
    const { config, tokenizer, weights } = files;
    return {
      id,
      settings,
      files: { config: locate(config), tokenizer: locate(tokenizer), weights: locate(weights) },
    };
  }
  return undefined;
}

let known: Record<string, Thresholds> | undefined;

/** By the models' ids. */
export function presetThresholds(): Record<string, Thresholds> {
  return (known ??= Object.fromEntries(
    PRESET_NAMES.map((name) => [findPreset(name)!.id, PRESETS[name]!.thresholds]),
  ));
}
