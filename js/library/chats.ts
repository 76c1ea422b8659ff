// Chats in an export. An imported library has another name, so they cite their own as "".

import { checkChats } from "../options/notes.ts";
import type { SavedChat } from "../types/notes.ts";

/** Checked copies, in which the citations of one library are those of another. */
export function withLibraryRenamed(chats: SavedChat[], from: string, to: string): SavedChat[] {
  const copies = checkChats(chats);
  for (const { answer } of copies.flatMap(({ turns }) => turns)) {
    const rows = answer?.table?.rows ?? [];
    const citations = [answer, ...rows].flatMap((cited) => cited?.citations ?? []);
    for (const one of [...rows, ...citations]) if (one.library === from) one.library = to;
  }
  return copies;
}
