// Changes documents' details. What the app has saved about one follows it to a new path.

import type { DocumentChange, Filter } from "citelet";
import { chatsQuoting, changeChats, chats } from "./chats.ts";
import { database } from "./database.ts";
import { movePositions } from "./positions.ts";
import { changeReview, reviewsOf } from "./reviews.ts";
import type { Session } from "./session.ts";
import { compared, panel } from "./view.ts";

type Moves = Map<string, string>;

/** Wherever a saved value names a document, it has its `library` beside its `source`. */
function follow(value: unknown, library: string, moves: Moves): void {
  if (typeof value !== "object" || value === null) return;
  const own = value as { library?: unknown; source?: string };
  if (own.library === library && own.source) own.source = moves.get(own.source) ?? own.source;
  for (const part of Object.values(value)) follow(part, library, moves);
}

const followIn = (filter: Filter, moves: Moves): Filter =>
  filter.sources ? { ...filter, sources: filter.sources.map((it) => moves.get(it) ?? it) } : filter;

async function followEverywhere({ id, library, intake }: Session, moves: Moves): Promise<void> {
  const own = chats.peek().filter((chat) => chat.library === id);
  await changeChats(
    new Set([...own, ...chatsQuoting(library.name, [...moves.keys()])]),
    (chat, exchanges) => {
      follow([chat.quotes, exchanges], library.name, moves);
      for (const one of chat.library === id ? exchanges : [])
        one.filter = followIn(one.filter, moves);
    },
  );
  for (const review of await reviewsOf(id)) {
    await changeReview(review.id, (saved) => {
      follow(saved.columns, library.name, moves);
      saved.filter = followIn(saved.filter, moves);
    });
  }
  await movePositions(id, moves);
  for (const [from, to] of moves) {
    const password = intake.passwords.get(from);
    if (password) intake.passwords.set(to, password);
  }
  compared.value = compared.peek().map((source) => moves.get(source) ?? source);
}

/** Under another path, a linked folder would no longer update or remove the document. */
async function expectUnlinked(library: string, sources: string[]): Promise<void> {
  const folders = await (await database()).getAllFromIndex("folders", "library", library);
  const linked = sources.find((source) => folders.some(({ stamps }) => stamps.has(source)));
  if (linked)
    throw new Error(
      `“${linked}” follows a linked folder. Rename or move the file on your disk instead.`,
    );
}

export async function updateDocuments(session: Session, sources: string[], change: DocumentChange) {
  if (change.folder !== undefined || (change.source ?? sources[0]) !== sources[0])
    await expectUnlinked(session.id, sources);
  const paths = await session.library.update(sources, change);
  const moves = new Map(sources.map((from, at) => [from, paths[at]!]));
  for (const [from, to] of moves) if (from === to) moves.delete(from);
  // At once, or the next look at the library would take the ticked documents for gone.
  session.scope.value = followIn(session.scope.peek(), moves);
  const shown = panel.peek();
  if (shown?.kind === "source" && shown.target.library === session.library.name) {
    const { source, title } = shown.target;
    const target = {
      ...shown.target,
      source: moves.get(source) ?? source,
      title: change.title ?? title,
    };
    if (sources.includes(source)) panel.value = { kind: "source", target };
  }
  if (moves.size > 0) await followEverywhere(session, moves);
  await session.refresh();
}
