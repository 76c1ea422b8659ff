// The kinds of input that `add` takes.

import { CiteletError, newError, toFailure } from "../runtime/errors.ts";
import { checkFileSize } from "../formats/index.ts";
import type { Bytes } from "../runtime/rpc.ts";
import type { FileInput, Input, RecordInput, Typed } from "../types/documents.ts";

function fromFile(file: File): Typed<FileInput> {
  const modified = new Date(file.lastModified);
  const date = file.lastModified > 0 ? modified.toISOString().slice(0, 10) : undefined;
  return { path: file.webkitRelativePath || file.name, data: file, date };
}

export function normalize(input: Input): Typed<FileInput> | Typed<RecordInput> {
  if (input instanceof Blob && "name" in input) return normalize(fromFile(input));
  if (typeof input === "object" && input !== null) {
    // macOS spells accents in file names apart, and other systems together.
    if ("data" in input && typeof input.path === "string")
      return { ...input, path: input.path.normalize("NFC") };
    if ("id" in input && typeof input.id === "string" && typeof input.text === "string")
      return input;
  }
  throw newError(
    "invalid-input",
    "Each input must be a File, { path, data }, or { id, text } with strings for both.",
  );
}

export const sourceOf = (input: Typed<FileInput> | Typed<RecordInput>) =>
  "path" in input ? input.path : input.id;

/** Whether a path is one of these, or lies in a folder or a zip that is. */
export function liesIn(path: string, others: Set<string>): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
    if (others.has(path.slice(0, end))) return true;
  return false;
}

export async function bytesOf({ data }: Typed<FileInput>): Promise<Bytes> {
  try {
    if (!(data instanceof Blob))
      return new Uint8Array(typeof data === "function" ? await data() : data);
    checkFileSize(data.size);
    return new Uint8Array(await data.arrayBuffer());
  } catch (error) {
    if (error instanceof CiteletError) throw error;
    throw newError("unreadable-file", `The file could not be read: ${toFailure(error).message}`);
  }
}

export async function sha256(bytes: Bytes): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
