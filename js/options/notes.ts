// The shapes of notes and chats. A chat may come from anyone's export, and is then drawn as it is.

import type { NewNote, NoteChange, SavedChat } from "../types/notes.ts";
import {
  boolean,
  checker,
  listOf,
  number,
  object,
  oneOf,
  optional,
  rule,
  string,
  whole,
} from "./check.ts";
import type { Rule, Rules } from "./check.ts";
import { checkPassage } from "./library.ts";

const data = (rules: Record<string, Rule>) => object(rules, "data");
const count = whole();
const [text, place] = [optional(string), optional(count)];
const range = rule(
  "a pair of whole numbers",
  (pair) => Array.isArray(pair) && pair.length === 2 && pair.every(Number.isInteger),
);
const span = { start: count, end: count };
const support = optional(data({ text: string, ...span }));

const citation = data({
  id: count,
  chunks: listOf("strings", string),
  library: string,
  source: string,
  title: string,
  url: text,
  date: text,
  headings: listOf("strings", string),
  page: place,
  slide: place,
  sheet: text,
  rows: optional(range),
  chapter: text,
  anchor: text,
  lines: optional(range),
  text: string,
  lead: count,
  ...span,
  score: number,
  weight: number,
  support,
});

const CITED = {
  text: string,
  citations: listOf("citations", citation),
  markers: listOf("markers", data({ id: count, ...span, known: boolean, support })),
  checks: listOf(
    "checks",
    data({ kind: string, message: string, ...span, ids: listOf("numbers", count) }),
  ),
  highlights: optional(listOf("ranges", range)),
};

const row = data({
  ...CITED,
  library: string,
  source: string,
  title: string,
  hash: string,
  state: oneOf("pending", "answered", "silent", "failed"),
});

const answer = data({
  ...CITED,
  strategy: string,
  status: optional(oneOf("complete", "incomplete", "stopped", "refused")),
  table: optional(data({ question: string, rows: listOf("rows", row) })),
});

const turn = data({
  question: string,
  answer: optional(answer),
  error: text,
  model: text,
  askedAt: optional(whole(0, 8.64e15)),
});

const chats = listOf("chats", data({ title: string, turns: listOf("turns", turn) }));
export const checkChats = checker<SavedChat[]>(chats, "chats", "invalid-input");

export const checkNewNote = checker<NewNote>(
  object({
    title: string,
    comment: string,
    passage: (passage) => checkPassage(passage as never),
    answer,
    model: string,
  } satisfies Rules<NewNote>),
  "note",
  "invalid-input",
);

export const checkNoteChange = checker<NoteChange>(
  object({ title: string, comment: string, position: count } satisfies Rules<NoteChange>),
  "change",
  "invalid-input",
);
