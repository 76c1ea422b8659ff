import type * as Core from "../generated/core.ts";
import type { SavedPassage } from "./documents.ts";

export type { Note, NoteChange, NoteKind, Standing } from "../generated/core.ts";

/** What is kept of an answer. Any `Answer` will do. */
export type SavedAnswer = Core.CitedText &
  Pick<Core.Answer, "strategy"> &
  Partial<Pick<Core.Answer, "status" | "table">>;

/** With neither a passage nor an answer, the note is the user's own words. */
export interface NewNote {
  title?: string;
  comment?: string;
  /** A hit, a citation, or any text that the document has. */
  passage?: SavedPassage;
  answer?: SavedAnswer;
  /** The name of the model that wrote the answer. */
  model?: string;
}

export interface ChatTurn {
  question: string;
  answer?: SavedAnswer;
  /** Why there is no answer. */
  error?: string;
  model?: string;
  /** In milliseconds since 1970. */
  askedAt?: number;
}

export interface SavedChat {
  title: string;
  turns: ChatTurn[];
}
