// What can be done with the text that is selected in a document.

import { MessageSquare, Pin, Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { draftQuestion } from "../chat/composer.tsx";
import { canPin, pin } from "../pins/pin-dialog.tsx";
import type { Session } from "../state/session.ts";
import { searchFor } from "../search/search-view.tsx";
import { isNarrow, panel } from "../state/view.ts";
import { Button } from "../ui/controls.tsx";
import { selectByKeys } from "./selecting.ts";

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

export function TextActions({ session, source }: { session: Session; source: string }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const onChange = () => setText(selected());
    document.addEventListener("selectionchange", onChange);
    document.addEventListener("keydown", selectByKeys);
    return () => {
      document.removeEventListener("selectionchange", onChange);
      document.removeEventListener("keydown", selectByKeys);
    };
  }, []);
  if (!text) return null;

  function use(action: (text: string) => void) {
    if (isNarrow.value) panel.value = undefined;
    action(text);
  }
  const ask = () => use((words) => draftQuestion(`${source} says: ${words}\n\n`));

  async function pinSelection() {
    const selection = getSelection()!;
    const { startContainer } = selection.getRangeAt(0);
    const around =
      startContainer instanceof Element ? startContainer : startContainer.parentElement;
    const { start, page } =
      around?.closest<HTMLElement>("[data-start], [data-page]")?.dataset ?? {};
    const passage = { source, text: `${selection}`, start: Number(start ?? 0) };
    // The same words may stand on many pages.
    if (page) {
      const { pages } = await session.library.outline(source);
      const at = pages.findLastIndex((one) => one.page <= Number(page));
      const [from = 0, to = from] = [pages[at]?.start, pages[at + 1]?.start];
      passage.start = Math.floor((from + to) / 2);
    }
    await pin(session, { passage });
  }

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
      {canPin(session.library.name) && (
        <Button small icon={Pin} onClick={pinSelection}>
          Pin
        </Button>
      )}
    </div>
  );
}
