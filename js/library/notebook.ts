import type { Engine } from "../engine/worker.ts";
import { checkString } from "../options/check.ts";
import { checkStrings } from "../options/library.ts";
import { checkNewNote, checkNoteChange } from "../options/notes.ts";
import type { Remote } from "../runtime/rpc.ts";
import type { NewNote, Note, NoteChange } from "../types/notes.ts";

/** A library's notes. They are stored and exported with it, but are never searched as sources. */
export class Notebook {
  /** @internal */
  constructor(
    private readonly engine: () => Promise<Remote<Engine>>,
    private readonly changing: <T>(change: Promise<T>) => Promise<T>,
  ) {}

  /** In their order: all, or those that have every word of `query`. */
  async list(query = ""): Promise<Note[]> {
    return (await this.engine()).notes(checkString(query, "query"));
  }

  /** Puts it last, and returns its id. */
  async add(note: NewNote): Promise<string> {
    const { passage, answer, ...rest } = checkNewNote(note);
    const pin = passage && { ...passage, text: passage.text.slice(passage.lead) };
    const isQuoted = answer?.strategy === "quotations";
    return this.changing(
      (await this.engine()).addNote({ ...rest, passage: pin, answer, isQuoted }),
    );
  }

  async update(id: string, change: NoteChange): Promise<void> {
    const engine = await this.engine();
    return this.changing(engine.updateNote(checkString(id, "id"), checkNoteChange(change)));
  }

  async remove(ids: string | readonly string[]): Promise<void> {
    return this.changing((await this.engine()).removeNotes(checkStrings([ids].flat(), "ids")));
  }
}
