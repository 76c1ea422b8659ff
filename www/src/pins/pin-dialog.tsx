// Keeps a passage or an answer as a note.

import type { NewNote } from "citelet";
import { useState } from "preact/hooks";
import { session as current } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";

/** Notes are saved in the library, so a published one takes none. */
export const canPin = (library: string) =>
  current.value?.library.name === library && !current.value.status.value.readOnly;

function PinDialog({ session, note }: { session: Session; note: NewNote }) {
  const [comment, setComment] = useState("");
  async function run() {
    await session.library.notebook.add({ ...note, comment: comment.trim() });
    toast("Pinned to Notes.");
  }
  return (
    <Dialog title="Pin to notes" action={{ label: "Pin", run }}>
      <p class="pinned" dir="auto">
        {note.passage?.text.slice(note.passage.lead) ?? note.answer?.text}
      </p>
      <TextField label="Comment, if you like" value={comment} onChange={setComment} autofocus />
    </Dialog>
  );
}

export const pin = (session: Session, note: NewNote) =>
  showDialog(() => <PinDialog session={session} note={note} />);
