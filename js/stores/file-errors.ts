// Turns the file system's errors into ours.

import { writeFile } from "node:fs/promises";
import { CiteletError, newError, toFailure, type ErrorCode } from "../runtime/errors.ts";

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? "";

export function readFailure(
  path: string,
  error: unknown,
  code: ErrorCode = "unreadable-file",
): CiteletError {
  if (error instanceof CiteletError) return error;
  if (codeOf(error) === "ENOENT")
    return newError("not-found", `There is no file or folder ${path}.`);
  return newError(code, `Could not read ${path}: ${toFailure(error).message}`);
}

export const writeFailure = (path: string, error: unknown, code: ErrorCode = "unwritable-file") =>
  newError(code, `Could not write ${path}: ${toFailure(error).message}`);

export const saveFile = (path: string, text: string, code?: ErrorCode) =>
  writeFile(path, text).catch((error) => Promise.reject(writeFailure(path, error, code)));

export async function withStorageErrors<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CiteletError) throw error;
    if (["ENOSPC", "EDQUOT"].includes(codeOf(error))) {
      const message = `There is no room left for ${folder}. What was saved before is intact.`;
      throw newError("storage-full", message);
    }
    const message = `Could not use ${folder}: ${toFailure(error).message}`;
    throw newError("storage-failed", message);
  }
}
