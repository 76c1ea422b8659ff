// A prepared model is a folder: `model.json`, and the parts that it lists, each named by its hash.

import { newError } from "../runtime/errors.ts";
import type { Bytes } from "../runtime/rpc.ts";

export const MANIFEST = "model.json";
/** Well under the 25 MiB that some static hosts allow a file, and little to lose to a dropped line. */
export const PART_SIZE = 4 * 2 ** 20;
export const ROLES = ["config", "tokenizer", "weights"] as const;

export type Role = (typeof ROLES)[number];
/** Some models have further files: dense layers, or the weights of a query's tokens. */
export type ByRole<T> = Record<Role, T> & Record<string, T>;

export const denseRole = (layer: number) => `dense${layer}`;
export const QUERY_WEIGHTS = "idf";

/** How a model is to be run. */
export interface Settings {
  kind: "embedder" | "reranker" | "late-interaction" | "sparse";
  format: "onnx" | "safetensors";
  pooling: "mean" | "cls";
  /** The most tokens that it reads at once. */
  window: number;
  prefixes: { query: string; passage: string };
  englishOnly: boolean;
  /** The activation of each dense layer on top of the encoder. */
  dense?: ("identity" | "tanh")[];
  /** For late interaction. */
  markers?: {
    queryMarker: string;
    passageMarker: string;
    queryLength: number;
    attendsToMasks: boolean;
  };
  /** For a sparse model: a query is only its own tokens. */
  documentOnly?: boolean;
}

export interface Part {
  sha256: string;
  size: number;
}

export interface Manifest extends Settings {
  /** 2 where the first release would misread the model. */
  version: 1 | 2;
  /** `<name>@<fingerprint>` */
  id: string;
  files: ByRole<Part[]>;
}

const ID = /^\w[\w.-]{0,99}@[0-9a-f]{12}$/;

export const isModelId = (id: string) => ID.test(id);
export const nameOf = (id: string) => id.replace(/@.*/, "");
export const folderOf = (id: string) => `${id.replace("@", "-")}/`;
export const fileOf = (part: Part) => `${part.sha256.slice(0, 24)}.bin`;
export const partsOf = (manifest: Manifest) => Object.values(manifest.files).flat();
export const sizeOf = (parts: { size: number }[]) => parts.reduce((sum, { size }) => sum + size, 0);

/** FNV-1a. It tells models apart, and must not wait; SHA-256 is what guards their bytes. */
export function fingerprint(value: unknown): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(value))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0").slice(0, 12);
}

/** What the first release did not know of. Nothing for a model that it could run. */
export function laterSettings({ kind, dense, markers, documentOnly }: Settings): unknown[] {
  const isPlain = !dense && (kind === "embedder" || kind === "reranker");
  return isPlain ? [] : [kind, dense, markers, documentOnly];
}

/** `checkpoint` stands for the model's files. Whatever else changes a vector's meaning is added. */
export function modelId(name: string, checkpoint: string[], settings: Settings): string {
  const { pooling, window, prefixes } = settings;
  const meaning = [checkpoint, pooling, window, prefixes.query, prefixes.passage];
  return `${name}@${fingerprint([...meaning, ...laterSettings(settings)])}`;
}

/** The id of a model's vectors when only their first dimensions are kept. */
export const truncatedId = (id: string, dimensions?: number) =>
  dimensions ? `${id}~${dimensions}` : id;

/** The inverse. */
export function untruncated(id: string): { id: string; dimensions?: number } {
  const [, whole, dimensions] = /^(.+)~(\d+)$/s.exec(id) ?? [];
  return whole ? { id: whole, dimensions: Number(dimensions) } : { id };
}

export async function sha256(bytes: Bytes): Promise<string> {
  if (!globalThis.crypto?.subtle) {
    throw newError(
      "insecure-context",
      "Models can be checked only on a secure page. Serve this one over https, or from localhost.",
    );
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function isIntact(part: Part, bytes: Bytes | undefined): Promise<boolean> {
  return bytes?.length === part.size && (await sha256(bytes)) === part.sha256;
}

/** The JSON object in `bytes`, if that is what they hold. */
export function parseObject(bytes: Bytes | undefined): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    return typeof value === "object" && value ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

export const encodeObject = (value: object) =>
  new TextEncoder().encode(JSON.stringify(value, null, 2));

export function parseManifest(bytes: Bytes | undefined): Manifest | undefined {
  const found = parseObject(bytes) as Partial<Manifest> | undefined;
  const isPart = (part: Partial<Part> | null) =>
    /^[0-9a-f]{64}$/.test(part?.sha256 ?? "") &&
    Number.isInteger(part?.size) &&
    part!.size! <= 25 * 2 ** 20;
  const isSound =
    (found?.version === 1 || found?.version === 2) &&
    isModelId(String(found.id)) &&
    Number.isInteger(found.window) &&
    typeof found.prefixes?.query === "string" &&
    typeof found.prefixes.passage === "string" &&
    Array.isArray(found.dense ?? []) &&
    [...ROLES, ...(found.dense ?? []).map((_, at) => denseRole(at))].every(
      (it) => found.files?.[it],
    ) &&
    Object.values(found.files!).every((parts) => Array.isArray(parts) && parts.every(isPart));
  return isSound ? (found as Manifest) : undefined;
}
