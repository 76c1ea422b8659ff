import { toError } from "../runtime/errors.ts";
import { deleteFolder } from "./folder.ts";

const DAMAGE_CODES = /^(blob-|manifest-|not-a-library|library-too-new)/;

/** For a library that only saves time. One that a CI job kept in part must not fail `work`. */
export function withCachedLibrary<T>(folder: string, work: () => Promise<T>): Promise<T> {
  return work().catch(async (error: unknown) => {
    if (!DAMAGE_CODES.test(toError(error).code)) throw error;
    await deleteFolder(folder);
    return work();
  });
}
