// Where each document was left. Names are hashed, so that none outlasts its document here.

import { sha256 } from "../hash.ts";
import { positionsKey } from "../state/session.ts";
import { recallShared, rememberShared } from "../state/tabs.ts";

/** The top of each view: in pages from 0, and as an offset in the text. */
interface Position {
  pages?: number;
  text?: number;
}

export interface Bookkeeper {
  left: Position;
  save(change: Position): void;
}

const MOST_DOCUMENTS = 200;

export async function positionOf(library: string, source: string): Promise<Bookkeeper> {
  const name = (await sha256(new TextEncoder().encode(source))).slice(0, 16);
  const key = positionsKey(library);
  const all = () => new Map<string, Position>(JSON.parse(recallShared(key) ?? "[]"));
  const left = all().get(name) ?? {};
  return {
    left,
    save(change) {
      const others = all();
      others.delete(name);
      const latest = [...others, [name, Object.assign(left, change)]].slice(-MOST_DOCUMENTS);
      rememberShared(key, JSON.stringify(latest));
    },
  };
}
