// Shows an answer as it streams, and then links its citations.

import { toFailure, type Failure } from "../runtime/errors.ts";
import type { Answer, AskEvent, Marker, Source } from "../types/answers.ts";
import { h, withRanges } from "./dom.ts";
import type { Say } from "./labels.ts";

/** The other notices are for the site's owner. */
const FOR_VISITORS = ["partial-table", "part-not-found", "place-not-found"];

/** Code, bold and footnote marks are all the Markdown that a small box needs. */
function styled(text: string): (Node | string)[] {
  // `2**8` is a power.
  return text.split(/(```[^]*?```|`[^`\n]+`|\[\^\d+\]|(?<!\d)\*\*[^*\n]+\*\*)/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    if (piece.startsWith("[^")) return h("sup", {}, piece.slice(2, -1));
    if (piece.startsWith("**")) return h("strong", {}, piece.slice(2, -2));
    return h("code", {}, piece.replace(/^```.*\n|^`+|\n?`+$/g, ""));
  });
}

function cited({ text, markers, citations }: Answer): (Node | string)[] {
  // `[1, 3]` is two markers with one range.
  const byStart = new Map<number, Marker[]>();
  for (const one of markers) byStart.set(one.start, [...(byStart.get(one.start) ?? []), one]);
  const groups = [...byStart.values()];
  const link = ({ id }: Marker) => {
    const source = citations.find((citation) => citation.id === id);
    return source?.url ? h("a", { href: source.url, title: source.title }, `[${id}]`) : `[${id}]`;
  };
  const ranges = groups.map(([first]): [number, number] => [first!.start, first!.end]);
  const pieces = withRanges(text, ranges, (_, at) => h("span", {}, ...groups[at]!.map(link)));
  return pieces.flatMap((piece) =>
    typeof piece === "string" ? styled(piece) : piece ? [piece] : [],
  );
}

function listed(sources: Source[]): Node[] {
  return sources.map(({ id, url = "", title, headings }) => {
    const name = [...new Set([title, ...headings.slice(-1)])].join(" › ");
    return h("li", { value: String(id) }, h("a", { href: url }, name));
  });
}

/** A visitor can do nothing about the site's endpoint or its key. The owner finds why in the console. */
function forVisitor({ code, message }: Failure, say: Say): string {
  if (!/^(endpoint-|invalid-endpoint|stream-broken|length-limit|context-overflow)/.test(code))
    return message;
  console.error(`Citelet: ${message} (${code})`);
  return say("unavailable");
}

function finished(answer: Answer, say: Say): Node[] {
  const { found, nearest, citations, notices, status, strategy } = answer;
  if (!found) {
    const lead = [say("unanswered"), nearest.length > 0 ? say("nearest") : ""].join(" ").trim();
    return [h("p", {}, lead), h("ol", {}, ...listed(nearest))];
  }
  const notes = [
    ...notices.filter(({ code }) => FOR_VISITORS.includes(code)).map(({ message }) => message),
    status !== "complete" &&
      say("incomplete", { cause: answer.error ? forVisitor(answer.error, say) : "" }),
    status === "complete" && strategy !== "quotations" && say("caution"),
  ];
  const note = h("small", {}, notes.filter(Boolean).join(" "));
  return [h("p", {}, ...cited(answer)), h("ol", {}, ...listed(citations)), note];
}

export async function showAnswer(
  box: HTMLElement,
  events: AsyncIterable<AskEvent>,
  signal: AbortSignal,
  say: Say,
): Promise<void> {
  const draft = h("p", {}, say("answering"));
  let text = "";
  box.replaceChildren(draft);
  box.hidden = false;
  box.ariaBusy = "true";
  try {
    for await (const event of events) {
      if (signal.aborted) return;
      if (event.type === "retract") draft.textContent = text = "";
      if (event.type === "text") draft.replaceChildren(...styled((text += event.text)));
      if (event.type === "done") box.replaceChildren(...finished(event.answer, say));
    }
  } catch (error) {
    if (!signal.aborted) draft.textContent = forVisitor(toFailure(error), say);
  }
  if (!signal.aborted) box.ariaBusy = "false";
}
