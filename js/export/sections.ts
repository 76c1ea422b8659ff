// Notes and the turns of a chat, as every kind of file lays them out.

import { describePlace } from "../library/places.ts";
import type { Citation, CitedText, Row } from "../types/answers.ts";
import type { ChatTurn, Note, SavedAnswer, Standing } from "../types/notes.ts";

export interface Body {
  cited: CitedText;
  /** Else it is plain text, as quotations are. */
  isMarkdown: boolean;
  /** Said of the text as a whole. */
  remark?: string;
  rows: Row[];
  /** The text is its one source, so no footnote need quote that. */
  isPassage?: boolean;
  /** By a citation's id, what has become of its document. */
  warnings?: Map<number, string | undefined>;
}

export interface Section {
  heading: string;
  body?: Body;
  /** Plain text, below the body. */
  comment?: string;
}

const WARNINGS: Partial<Record<Standing, string>> = {
  reworded: "The document now words this differently.",
  gone: "The document no longer has this text.",
  removed: "The document has been removed.",
};

export function bodyOf(answer: SavedAnswer): Body {
  const { strategy, status = "complete", table } = answer;
  return {
    cited: answer,
    isMarkdown: strategy !== "quotations",
    remark: status === "complete" ? undefined : `(This answer is ${status}.)`,
    rows: table?.rows ?? [],
  };
}

function ofNote({ kind, title, comment, body, standings, model }: Note): Section {
  const [first] = body.citations;
  return {
    heading: title || (kind === "passage" && first ? describePlace(first) : "Note"),
    body: body.text
      ? {
          cited: body,
          isMarkdown: kind === "model",
          remark: kind === "model" ? `(Written by ${model ?? "a language model"}.)` : undefined,
          rows: [],
          isPassage: kind === "passage",
          warnings: new Map(body.citations.map(({ id }, at) => [id, WARNINGS[standings[at]!]])),
        }
      : undefined,
    comment,
  };
}

export function sectionOf(item: Note | ChatTurn): Section {
  if (!("question" in item)) return ofNote(item);
  const { question, answer, error = "(No answer.)" } = item;
  return answer
    ? { heading: question, body: bodyOf(answer) }
    : { heading: question, comment: error };
}

/** What follows a source's name: the words that are relied on, and any warning. */
export function evidenceOf(body: Body, citation: Citation, support = citation.support): string {
  const words = support?.text ?? citation.text;
  const isShown = body.isPassage || (!body.isMarkdown && body.cited.text.includes(words));
  const quoted = isShown ? "" : `: “${words}”`;
  const warning = body.warnings?.get(citation.id);
  return warning ? `${quoted} (${warning})` : quoted;
}
