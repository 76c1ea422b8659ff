// What can be done with the text that is selected in a document.

import { MessageSquare, Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { draftQuestion } from "../chat/composer.tsx";
import { searchFor } from "../search/search-view.tsx";
import { isNarrow, panel } from "../state/view.ts";
import { Button } from "../ui/controls.tsx";

/** About as much as a passage has. */
const MOST_CHARACTERS = 1000;

function selected(): string {
  const selection = getSelection();
  if (!selection?.anchorNode?.parentElement?.closest(".panel .panel-scroll")) return "";
  // A document's quotation marks and dashes are not a query's operators.
  const plain = `${selection}`.replace(/["“”„«»]|(?<=^|\s)[-+](?=\S)/g, "").replace(/\s+/g, " ");
  return Array.from(plain.slice(0, 2 * MOST_CHARACTERS))
    .slice(0, MOST_CHARACTERS)
    .join("")
    .trim();
}

export function TextActions({ source }: { source: string }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const onChange = () => setText(selected());
    document.addEventListener("selectionchange", onChange);
    return () => document.removeEventListener("selectionchange", onChange);
  }, []);
  if (!text) return null;

  function use(action: (text: string) => void) {
    if (isNarrow.value) panel.value = undefined;
    action(text);
  }
  const ask = () => use((words) => draftQuestion(`${source} says: ${words}\n\n`));

  return (
    // A press would otherwise end the selection before it is a click.
    <div
      class="text-actions row"
      role="group"
      aria-label="Selected text"
      onPointerDown={(event) => event.preventDefault()}
    >
      <Button small icon={MessageSquare} onClick={ask}>
        Ask about this
      </Button>
      <Button small icon={Search} onClick={() => use(searchFor)}>
        Find similar
      </Button>
    </div>
  );
}
