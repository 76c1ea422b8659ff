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
