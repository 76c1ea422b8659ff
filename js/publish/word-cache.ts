// Keeps the vectors of words between builds. There are tens of thousands, and they never change.

import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { folderCache } from "../models/host/node.ts";
import type { Bytes } from "../runtime/rpc.ts";

export type Vectors = Map<string, Float32Array>;

const HASH_BYTES = 32;
const hashOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest();

export class WordCache {
  private stored: Vectors = new Map();

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {}

  /** Nothing, if the file is missing or damaged, or another version of Node wrote it. */
  async read(): Promise<Vectors> {
    const bytes = await folderCache(() => this.folder).get(this.name);
    const content = bytes?.subarray(HASH_BYTES);
    try {
      if (content && hashOf(content).equals(bytes!.subarray(0, HASH_BYTES)))
        this.stored = deserialize(content);
    } catch {
      // The words are embedded again.
    }
    return this.stored;
  }

  /** Makes it hold just these. */
  async keep(vectors: Vectors): Promise<void> {
    const isSame =
      vectors.size === this.stored.size && [...vectors.keys()].every((it) => this.stored.has(it));
    if (isSame) return;
    const content = serialize(vectors);
    await folderCache(() => this.folder).put(
      this.name,
      Buffer.concat([hashOf(content), content]) as Bytes,
    );
  }
}
