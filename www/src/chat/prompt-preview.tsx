import type { Prompt } from "citelet";
import { number } from "../format.ts";
import { Button } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";

export const PURPOSES: Record<Prompt["purpose"], string> = {
  answer: "Answer the question",
  rewrite: "Work out what to search for or compute",
  variants: "Reword the question",
  hypothetical: "Imagine an answer to search with",
  read: "Read one part",
  merge: "Merge what was read",
  research: "Choose the next step",
  note: "Write a contextual note",
};

export function PromptText({ prompt }: { prompt: Prompt }) {
  return (
    <div class="prompt">
      <p class="hint">
        About {number(prompt.tokens)} tokens, for{" "}
        {prompt.url ? (
          <>
            {prompt.model} at <code>{prompt.url}</code>
          </>
        ) : (
          "this browser's model"
        )}
      </p>
      {prompt.messages.map(({ role, content }, index) => (
        <div key={index}>
          <div class="eyebrow">{role}</div>
          <pre tabIndex={0}>{content}</pre>
        </div>
      ))}
    </div>
  );
}

function preview(prompt: Prompt) {
  return showDialog<"one" | "all">((close) => (
    <Dialog
      title="Send this prompt?"
      wide
      action={{ label: "Send", run: () => close("one") }}
      extra={
        prompt.purpose !== "answer" && (
          <Button onClick={() => close("all")}>Send this and the rest</Button>
        )
      }
    >
      <p>
        <strong>{PURPOSES[prompt.purpose]}.</strong> This is all the text that will be sent.
      </p>
      <PromptText prompt={prompt} />
    </Dialog>
  ));
}

/** For one piece of work. Prompts that come at once are shown in turn, and a refusal is final. */
export function promptApprover(): (prompt: Prompt) => Promise<boolean> {
  let last: Promise<"one" | "all" | undefined> = Promise.resolve("one");
  return async (prompt) => {
    last = last.then((choice) => (choice === "one" ? preview(prompt) : choice));
    return (await last) !== undefined;
  };
}
