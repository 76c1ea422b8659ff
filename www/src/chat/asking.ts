// Runs one question at a time, and saves what comes of it.

import { batch, signal } from "@preact/signals";
import type { AskEvent, AskOptions, ResearchStep, Row, Source, Turn } from "citelet";
import { count, failureOf } from "../format.ts";
import { chatId, exchanges, saveExchange, showExchange } from "../state/chats.ts";
import { newId, type AnswerSettings, type Exchange } from "../state/database.ts";
import { openAll } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { endpoint, settings } from "../state/settings.ts";
import { announce, report, toast } from "../ui/toasts.tsx";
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
const CHECKPOINT_MILLISECONDS = 2000;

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
    case "retry":
      return {
        activity: `${event.error.message} Trying again in ${Math.ceil(event.wait / 1000)} s`,
      };
    default:
      return {};
  }
}

type Conversation = Pick<AskOptions, "history" | "lastSources">;

function conversationBefore({ askedAt, firstAskedAt = askedAt }: Exchange): Conversation {
  const earlier = exchanges.value.filter(
    ({ askedAt, answer }) => askedAt < firstAskedAt && answer?.text,
  );
  const history = earlier.flatMap(({ question, answer }): Turn[] => [
    { role: "user", content: question },
    { role: "assistant", content: answer!.text },
  ]);
  // A computed figure is in none of its rows, so it is computed again.
  const last = earlier.at(-1)?.answer;
  return { history, lastSources: last?.computation ? undefined : last?.citations };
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
  let checkpoint = 0;
  try {
    const events = session.library.ask(question, {
      ...exchange.settings,
      // Every way of answering but quotation needs a model.
      strategy: endpoint.value && exchange.settings.strategy,
      filter,
      ...conversation,
      also: await openAll(exchange.also),
      endpoint: endpoint.value,
      approve: settings.value.previewPrompts ? promptApprover() : undefined,
      resume: rows && { question, rows },
      signal: controller.signal,
    });
    for await (const event of events) {
      if (event.type === "done") Object.assign(exchange, { answer: event.answer, rows: undefined });
      Object.assign(state, apply(state, event));
      redraw ??= setTimeout(() => {
        redraw = undefined;
        draft.value = { ...state };
      }, REDRAW_MILLISECONDS);
      // Rows are paid for, so they outlive a closed tab.
      if (event.type === "row" && Date.now() - checkpoint > CHECKPOINT_MILLISECONDS) {
        checkpoint = Date.now();
        exchange.rows = state.rows;
        await saveExchange(exchange).catch(report);
      }
    }
  } catch (error) {
    exchange.error = failureOf(error);
  } finally {
    clearTimeout(redraw);
  }
}

async function run(session: Session, asked: Exchange, replaced?: Exchange): Promise<void> {
  if (isAsking.value) return toast("Wait for the current answer, or stop it.");
  isAsking.value = true;
  controller = new AbortController();
  const conversation = conversationBefore(asked);
  let exchange: Exchange = { ...asked, model: endpoint.value?.model };
  showExchange(exchange);
  const saved = replaced ? undefined : saveExchange(exchange, session.id).catch(report);
  await session.hold(() => stream(session, exchange, conversation));
  await saved;

  const { answer, error } = exchange;
  // A second try that gave nothing does not cost the first answer.
  if (replaced?.answer && !answer?.text && !answer?.table) {
    if (error) report(error);
    exchange = replaced;
  }
  await saveExchange(exchange).catch(report);
  batch(() => {
    showExchange({ ...exchange });
    draft.value = undefined;
    isAsking.value = false;
  });
  if (answer) announce(`${answer.text} ${count(answer.citations.length, "source")} cited.`);
}

export function askQuestion(session: Session, question: string): Promise<void> {
  if (!isAsking.value) chatId.value ??= newId();

  return run(session, {
    id: newId(),
    chat: chatId.value ?? "",
    askedAt: Date.now(),
    question: question.trim(),
    settings: settings.value.answers,
    filter: session.scope.value,
    also: session.also.value,
  });
}

const unanswered = (exchange: Exchange): Exchange => ({
  ...exchange,
  answer: undefined,
  error: undefined,
  rows: undefined,
});

/** Answers again, in place of the old answer. */
export function regenerate(session: Session, exchange: Exchange, change?: AnswerSettings) {
  const changed = { ...exchange.settings, ...change };
  return run(session, { ...unanswered(exchange), settings: changed }, exchange);
}

/** Asks only the documents that a table has no row for yet. */
export function resumeTable(session: Session, exchange: Exchange) {
  const rows = exchange.answer?.table?.rows ?? exchange.rows;
  const changed = { ...exchange.settings, strategy: "per-document" as const };
  return run(session, { ...unanswered(exchange), rows, settings: changed }, exchange);
}

/** Asks again below, so that the two answers can be compared. Returns the new exchange's id. */
export function askAgain(session: Session, exchange: Exchange, other: AnswerSettings): string {
  const id = newId();
  const firstAskedAt = exchange.firstAskedAt ?? exchange.askedAt;
  void run(session, {
    ...unanswered(exchange),
    id,
    askedAt: Date.now(),
    firstAskedAt,
    settings: other,
  });
  return id;
}
