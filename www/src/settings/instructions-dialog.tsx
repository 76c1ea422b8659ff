import { useState } from "preact/hooks";
import type { Session } from "../state/session.ts";
import { TextArea } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";

function InstructionsDialog({ session }: { session: Session }) {
  const { instructions = "", readOnly } = session.status.value;
  const [text, setText] = useState(instructions);
  const run = () => session.library.setInstructions(text);
  return (
    <Dialog
      title="Instructions for this library"
      action={readOnly ? undefined : { label: "Save", run }}
    >
      <TextArea
        label="Instructions"
        hint="Your model is told this whenever it writes from this library, such as “I am the tenant. Answer in plain English.” It still cites. They travel in the library's export."
        value={text}
        onChange={setText}
        autofocus
      />
    </Dialog>
  );
}

export const editInstructions = (session: Session) =>
  showDialog(() => <InstructionsDialog session={session} />);
