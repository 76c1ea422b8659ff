// Chats as the package takes them: for a file, and for a library's export.

import type { Answer, ChatTurn, SavedAnswer, SavedChat } from "citelet";
import { readExchanges, renameChat, saveExchange } from "./chats.ts";
import { newId, type Chat, type Exchange } from "./database.ts";

/** An answer that was to be replaced, and text that was cut short, are turns of their own. */
function turnsOf({
  question,
  askedAt,
  earlier,
  answer,
  streamed,
  error,
  model,
}: Exchange): ChatTurn[] {
  const asked = { question, askedAt };
  const unchecked = { citations: [], markers: [], checks: [] };
  const turns: (ChatTurn | undefined)[] = [
    earlier?.answer && { ...asked, answer: earlier.answer, model: earlier.model },
    streamed && {
      ...asked,
      answer: { ...unchecked, text: streamed.text, strategy: "retrieve", status: "incomplete" },
      model,
    },
    answer || error || !streamed ? { ...asked, answer, error: error?.message, model } : undefined,
  ];
  return turns.filter((turn) => turn !== undefined);
}

export async function savedChat({ id, title }: Chat): Promise<SavedChat> {
  return { title, turns: (await readExchanges(id)).flatMap(turnsOf) };
}

/** An export has an answer's text and citations, but not how it was made. */
function restored(saved: SavedAnswer): Answer {
  const cited = new Set(saved.citations.map(({ source }) => source)).size;
  return {
    ...saved,
    status: saved.status ?? "complete",
    found: true,
    reasoning: "",
    sources: saved.citations,
    nearest: [],
    coverage: { documents: 0, consulted: 0, cited, unreadablePages: 0 },
    offers: [],
    steps: [],
    notices: [],
    usage: { requests: 0, promptTokens: 0, answerTokens: 0 },
    trace: { stages: [] },
  };
}

/** `chats` has the latest first, as the list of them does. */
export async function restoreChats(library: string, chats: SavedChat[]): Promise<void> {
  for (const { title, turns } of chats.toReversed()) {
    const chat = newId();
    let last = 0;
    for (const { question, answer, error, model, askedAt = 0 } of turns) {
      // They are ordered by this, and what is asked from now on must come after them.
      last = Math.max(last + 1, Math.min(askedAt, Date.now() - turns.length));
      const asked = {
        id: newId(),
        chat,
        askedAt: last,
        question,
        settings: {},
        filter: {},
        also: [],
      };
      const failure = answer
        ? undefined
        : { code: "internal", message: error ?? "There was no answer." };
      await saveExchange(
        { ...asked, model, answer: answer && restored(answer), error: failure },
        library,
      );
    }
    await renameChat(chat, title);
  }
}
