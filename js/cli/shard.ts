// `--shard 2/8`: which of several runs looks after a document.

import { createHash } from "node:crypto";
import type { Flag } from "./command.ts";

/** Whether the document with this path or id is in the run's share. */
export type Share = (source: string) => boolean;

export const shard: Flag<Share> = {
  type: "string",
  read(text, flag) {
    const [, own = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.map(Number) ?? [];
    if (own < 1 || own > count)
      throw new Error(`${flag} takes a share from 1/N to N/N, not "${text}".`);
    return (source) =>
      createHash("sha256").update(source).digest().readUInt32BE() % count === own - 1;
  },
};

/** What comes out of a zip goes with the zip, which is among `listed`. */
export function withZips(share: Share, listed: { path: string }[]): Share {
  const files = new Set(listed.map(({ path }) => path));
  return (source) => {
    const holders = Array.from(source.matchAll(/\//g), ({ index }) => source.slice(0, index));
    return share(holders.find((path) => files.has(path)) ?? source);
  };
}
