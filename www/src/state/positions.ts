// Where each document was left. Names are hashed, so that none outlasts its document here.

import type { PageStart } from "citelet";
import { sha256 } from "../hash.ts";
import { positionsKey } from "./session.ts";
import { recallShared, rememberShared } from "./tabs.ts";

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

const nameOf = async (source: string) =>
  (await sha256(new TextEncoder().encode(source))).slice(0, 16);
const allIn = (key: string) => new Map<string, Position>(JSON.parse(recallShared(key) ?? "[]"));

/** The same place in the other view, to the nearest page. */
function inOtherView({ pages, text = 0 }: Position, starts: PageStart[]): Position {
  if (starts.length === 0) return {};
  if (pages === undefined)
    return { pages: (starts.findLast(({ start }) => start <= text)?.page ?? 1) - 1 };
  return {
    text: (starts.findLast(({ page }) => page <= Math.round(pages) + 1) ?? starts[0])?.start,
  };
}

/** `pageStarts` are a PDF's. They may arrive late, since the whole text is read for them. */
export async function positionOf(
  library: string,
  source: string,
  pageStarts?: Promise<PageStart[]>,
): Promise<Bookkeeper> {
  const [name, key] = [await nameOf(source), positionsKey(library)];
  const left = allIn(key).get(name) ?? {};
  let starts: PageStart[] = [];
  pageStarts?.then(
    (found) => (starts = found),
    () => {},
  );
  return {
    left,
    save(change) {
      const others = allIn(key);
      others.delete(name);
      Object.assign(left, inOtherView(change, starts), change);
      rememberShared(key, JSON.stringify([...others, [name, left]].slice(-MOST_DOCUMENTS)));
    },
  };
}

export async function movePositions(library: string, moves: Map<string, string>): Promise<void> {
  const names = new Map<string, string>();
  for (const [from, to] of moves) names.set(await nameOf(from), await nameOf(to));
  const moved = [...allIn(positionsKey(library))].map(([name, at]) => [
    names.get(name) ?? name,
    at,
  ]);
  rememberShared(positionsKey(library), JSON.stringify(moved));
}
