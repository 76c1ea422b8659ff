// The earlier turns that go with a question, each with the documents whose text it may hold.

import type { Answer, AskOptions, Turn } from "citelet";
import { exchanges } from "../state/chats.ts";
import type { Exchange } from "../state/database.ts";

export type Conversation = Pick<AskOptions, "history" | "lastSources">;
type Documents = { library: string; source: string }[];

/** A doubtful claim may come from anything that the model saw: any passage, or an earlier turn. */
function drawnOn(answer: Answer, before: Documents): Documents {
  const { citations, checks, sources, table, notices, usage } = answer;
  const isDoubtful = usage.requests > 0 && (citations.length === 0 || checks.length > 0);
  const sawAllTurns = !notices.some(({ code }) => code === "turns-left-out");
  const seen = isDoubtful ? [...sources, ...(sawAllTurns ? before : [])] : citations;
  const all = [...seen, ...(table?.rows ?? [])].map(({ library, source }) => ({ library, source }));
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
}

export function conversationBefore({ askedAt, firstAskedAt = askedAt }: Exchange): Conversation {
  const history: Turn[] = [];
  let [before, last] = [[] as Documents, undefined as Answer | undefined];
  for (const exchange of exchanges.value) {
    // A new answer takes the place of an earlier one only when it is complete.
    const answer = exchange.earlier?.answer ?? exchange.answer;
    if (exchange.askedAt >= firstAskedAt || !answer?.text) continue;
    const sources = drawnOn(answer, before);
    history.push(
      { role: "user", content: exchange.question },
      { role: "assistant", content: answer.text, sources },
    );
    [before, last] = [[...before, ...sources], answer];
  }
  // A computed figure is in none of its rows, so it is computed again.
  return { history, lastSources: last?.computation ? undefined : last?.citations };
}
