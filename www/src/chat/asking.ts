// Runs one question at a time, and saves what comes of it.

import { batch, signal } from "@preact/signals";
import type { Answer, AskEvent, Offer, ResearchStep, Row, Source } from "citelet";
import { count, failureOf } from "../format.ts";
import { chatId, saveExchange, showExchange } from "../state/chats.ts";
import { newId, type AnswerSettings, type Exchange } from "../state/database.ts";
import { openAll } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { MAX_AUTO_TOKENS, reachWriter, settings, writer } from "../state/settings.ts";
import { beginWork } from "../state/tabs.ts";
import { announce, report, toast } from "../ui/toasts.tsx";
import { conversationBefore, type Conversation } from "./conversation.ts";
import { promptApprover } from "./prompt-preview.tsx";

/** The answer that is being written. */
export interface Draft {
  exchange: string;
  activity: string;
  text: string;
  reasoning: string;
  sources: Source[];
  rows: Row[];
  steps: ResearchStep[];
}

const ACTIVITIES = {
  rewriting: "Working out what to search for",
  searching: "Searching",
  reading: "Reading",
  writing: "Writing",
  checking: "Checking the citations",
};
const REDRAW_MILLISECONDS = 50;
const CHECKPOINT_MILLISECONDS = 500;

export const draft = signal<Draft | undefined>(undefined);
export const isAsking = signal(false);
let controller = new AbortController();

export const stopAsking = () => controller.abort();

function apply(state: Draft, event: AskEvent): Partial<Draft> {
  switch (event.type) {
    case "progress": {
      const counted = event.total ? ` ${event.done ?? 0} of ${event.total}` : "";
      return { activity: ACTIVITIES[event.activity] + counted };
    }
    case "strategy":
      return event.strategy === "whole" ? { activity: "Sending whole documents" } : {};
    case "sources":
      return { sources: event.sources };
    case "text":
      return { text: state.text + event.text, activity: ACTIVITIES.writing };
    case "reasoning":
      return { reasoning: state.reasoning + event.text, activity: "Thinking" };
    case "retract":
      return { text: "" };
    case "row": {
      const { library, source } = event.row;
      const others = state.rows.filter((row) => row.source !== source || row.library !== library);
      return { rows: [...others, event.row] };
    }
    case "step":
      return { steps: [...state.steps, event.step] };
    case "retry": {
      const wait = event.wait > 0 ? ` in ${Math.ceil(event.wait / 1000)} s` : "";
      return { activity: `${event.error.message} Trying again${wait}` };
    }
    default:
      return {};
  }
}

/** Fills in `exchange`, whether the question is answered or fails. */
async function stream(
  session: Session,
  exchange: Exchange,
  conversation: Conversation,
): Promise<void> {
  const { id, question, filter, rows } = exchange;
  const state: Draft = {
    exchange: id,
    activity: ACTIVITIES.searching,
    text: "",
    reasoning: "",
    sources: [],
    rows: rows ?? [],
    steps: [],
  };
  draft.value = { ...state };
  let redraw: ReturnType<typeof setTimeout> | undefined;
  let checkpoint: ReturnType<typeof setTimeout> | undefined;
  const keptLength = exchange.streamed?.text.length ?? 0;
  // Text and rows are paid for, so they outlive a closed tab.
  function keep() {
    if (state.text.length > keptLength)
      exchange.streamed = { text: state.text, sources: state.sources };
    if (state.rows.length > 0) exchange.rows = state.rows;
    void saveExchange(exchange).catch(report);
  }
  try {
    const events = session.library.ask(question, {
      maxAutoTokens: MAX_AUTO_TOKENS,
      ...exchange.settings,
      // Every way of answering but quotation needs a model.
      strategy: writer.value && exchange.settings.strategy,
      filter,
      ...conversation,
      also: await openAll(exchange.also),
      endpoint: await reachWriter(controller.signal),
      approve: settings.value.previewPrompts ? promptApprover() : undefined,
      resume: rows && { question, rows },
      signal: controller.signal,
    });
    for await (const event of events) {
      if (event.type === "done") {
        const { answer } = event;
        exchange.answer = answer;
        if (answer.table) exchange.rows = undefined;
        if (answer.text.length > keptLength) exchange.streamed = undefined;
      }
      Object.assign(state, apply(state, event));
      redraw ??= setTimeout(() => {
        redraw = undefined;
        draft.value = { ...state };
      }, REDRAW_MILLISECONDS);
      if (event.type !== "row" && event.type !== "text") continue;
      checkpoint ??= setTimeout(() => {
        checkpoint = undefined;
        keep();
      }, CHECKPOINT_MILLISECONDS);
    }
  } catch (error) {
    exchange.error = failureOf(error);
  } finally {
    clearTimeout(redraw);
    clearTimeout(checkpoint);
  }
}

/** Neither "not covered", nor the question whether to send a long document. */
const isAnAnswer = ({ text, table, found, sources, notices }: Answer) =>
  Boolean(text || table) &&
  (found || sources.length > 0) &&
  !notices.some(({ code }) => code === "not-sent-unasked");

async function run(session: Session, asked: Exchange, isNew: boolean): Promise<void> {
  if (isAsking.value) return toast("Wait for the current answer, or stop it.");
  isAsking.value = true;
  controller = new AbortController();
  const conversation = conversationBefore(asked);
  const exchange: Exchange = { ...asked, model: writer.value?.name };
  showExchange(exchange);
  const answering = session.hold(() => stream(session, exchange, conversation));
  const endWork = await beginWork(exchange.id);
  await saveExchange(exchange, isNew ? session.id : undefined).catch(report);
  await answering;

  const { answer } = exchange;
  if (answer?.status === "complete" && isAnAnswer(answer))
    Object.assign(exchange, { earlier: undefined, streamed: undefined });
  await saveExchange(exchange).catch(report);
  endWork();
  batch(() => {
    showExchange({ ...exchange });
    draft.value = undefined;
    isAsking.value = false;
  });
  if (answer) announce(`${answer.text} ${count(answer.citations.length, "source")} cited.`);
}

export function askQuestion(session: Session, question: string): Promise<void> {
  if (!isAsking.value) chatId.value ??= newId();

  return run(
    session,
    {
      id: newId(),
      chat: chatId.value ?? "",
      askedAt: Date.now(),
      question: question.trim(),
      settings: settings.value.answers,
      filter: session.scope.value,
      also: session.also.value,
    },
    true,
  );
}

const unanswered = (exchange: Exchange): Exchange => ({
  ...exchange,
  answer: undefined,
  error: undefined,
  rows: undefined,
});

/** With the scope that is set now, if there is one, and else with the question's own. */
function inPresentScope(session: Session, exchange: Exchange): Exchange {
  const [filter, also] = [session.scope.value, session.also.value];
  const isSame =
    JSON.stringify([filter, also]) === JSON.stringify([exchange.filter, exchange.also]);
  if (isSame || Object.keys(filter).length === 0) return exchange;
  // Consent to read everything was for the old scope.
  const { strategy } = settings.value.answers;
  return { ...exchange, filter, also, settings: { ...exchange.settings, strategy } };
}

/** The old answer stays until the new one is complete. */
function toReplace(exchange: Exchange): Exchange {
  const { answer, model, settings: own, filter, also, earlier } = exchange;
  const isBetter = answer && isAnAnswer(answer) && earlier?.answer?.status !== "complete";
  const kept = isBetter ? { answer, model, settings: own, filter, also } : earlier;
  return { ...unanswered(exchange), earlier: kept };
}

export function regenerate(session: Session, exchange: Exchange, change?: AnswerSettings) {
  const again = inPresentScope(session, toReplace(exchange));
  return run(session, { ...again, settings: { ...again.settings, ...change } }, false);
}

/** In the scope for which the offer stated its cost. */
export function takeOffer(session: Session, exchange: Exchange, { strategy }: Offer) {
  return run(
    session,
    { ...toReplace(exchange), settings: { ...exchange.settings, strategy } },
    false,
  );
}

/** Asks only the documents that a table has no row for yet. */
export function resumeTable(session: Session, exchange: Exchange) {
  const rows = exchange.answer?.table?.rows ?? exchange.rows;
  const changed = { ...exchange.settings, strategy: "per-document" as const };
  return run(session, { ...unanswered(exchange), rows, settings: changed }, false);
}

/** Asks again below, so that the two answers can be compared. Returns the new exchange's id. */
export function askAgain(session: Session, exchange: Exchange, other: AnswerSettings): string {
  const id = newId();
  const firstAskedAt = exchange.firstAskedAt ?? exchange.askedAt;
  const fresh = { id, askedAt: Date.now(), firstAskedAt, earlier: undefined, streamed: undefined };
  void run(
    session,
    inPresentScope(session, { ...unanswered(exchange), ...fresh, settings: other }),
    true,
  );
  return id;
}
