import type { Failure } from "../generated/core.ts";

export type { Failure };

/** Every failure that Citelet reports. `code` is stable; `message` is for people. */
export class CiteletError extends Error {
  override readonly name = "CiteletError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The codes that TypeScript raises. Rust's are in its `errors!` enums. The manual has them all. */
// prettier-ignore
export type ErrorCode =
  | "access-denied" | "store-unsafe"
  | "asset-invalid" | "asset-missing" | "cancelled" | "closed" | "damaged-file"
  | "duplicate-source" | "embedder-failed" | "empty-file" | "empty-source" | "encrypted-file"
  | "exported-library" | "generator-failed" | "gpu-unavailable" | "context-overflow"
  | "length-limit" | "no-browser-model" | "reranker-failed"
  | "insecure-context" | "internal" | "invalid-dataset" | "invalid-endpoint" | "invalid-filter"
  | "invalid-input" | "invalid-option" | "library-exists" | "library-not-found"
  | "library-unreachable" | "model-corrupt" | "model-damaged" | "model-download-failed"
  | "model-invalid" | "model-not-found" | "model-not-ready" | "model-unsupported"
  | "needs-ocr" | "no-original"
  | "needs-password" | "no-documents" | "no-pages" | "no-text-layer" | "no-vectors"
  | "not-a-library" | "not-found" | "ocr-language-missing" | "output-conflict"
  | "port-unavailable" | "quota-exceeded" | "read-only" | "reader-crashed" | "storage-failed"
  | "storage-full" | "timeout" | "too-deep" | "too-large" | "unreadable-file"
  | "unsupported-format" | "usage" | "wasm-blocked" | "unwritable-file" | "worker-crashed"
  | "write-conflict" | "write-failed";

export const newError = (code: ErrorCode, message: string) => new CiteletError(code, message);

export function toFailure(error: unknown): Failure {
  const { code, message, name } = Object(error) as Record<string, unknown>;
  const text = typeof message === "string" ? message : String(error);
  if (name === "AbortError") return { code: "cancelled", message: "Cancelled." };
  // Node's own codes, such as ENOENT, are no part of our contract.
  const isOurs = typeof code === "string" && /^[a-z][a-z0-9-]*$/.test(code);
  return { code: isOurs ? code : "internal", message: text };
}

export function toError(error: unknown): CiteletError {
  if (error instanceof CiteletError) return error;
  const { code, message } = toFailure(error);
  return new CiteletError(code, message);
}
