// What a command needs in order to make a library's folder mirror something.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { CiteletError, toFailure, type Failure } from "../runtime/errors.ts";
import { Library } from "../library/library.ts";
import { inTurn } from "../stores/folder.ts";
import { BLOBS, isWebAddress, MANIFEST } from "../stores/layout.ts";
import { report } from "./terminal.ts";

/** Documents that a repair cannot restore come back from their files, since those are added next. */
async function heal(out: string): Promise<Failure[]> {
  if (![MANIFEST, BLOBS].some((name) => existsSync(join(out, name)))) return [];
  try {
    const { damaged } = await Library.repair(out);
    for (const { message, code } of damaged) report(`repaired: ${message} (${code})`);
    return damaged;
  } catch (error) {
    if (toFailure(error).code === "library-not-found") return [];
    throw error;
  }
}

/**
 * Runs `work` on a library that is whole, and that no other run is mirroring into. Two runs at once
 * would each remove what the other had just added.
 */
export async function mirroring<T>(
  out: string,
  work: (repaired: Failure[]) => Promise<T>,
): Promise<T> {
  if (isWebAddress(out)) throw new CiteletError("read-only", `The library "${out}" is read-only.`);
  const onWait = () => report(`waiting for another run that writes to ${out}`);
  return inTurn(out, onWait, async () => work(await heal(out)));
}
