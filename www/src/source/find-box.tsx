import type { Library } from "citelet";
import { ChevronDown, ChevronUp } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { number } from "../format.ts";
import { IconButton } from "../ui/controls.tsx";
import type { Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";

const TYPING_PAUSE = 150;

interface Props {
  library: Library;
  source: string;
  /** With no match, the last one is no longer wanted. */
  onMatch(match?: { current: Range; all: Range[] }): void;
}

export function FindBox({ library, source, onMatch }: Props) {
  const [text, setText] = useState("");
  const [index, setIndex] = useState(0);
  const input = useRef<HTMLInputElement>(null);
  const { value: found, error } = useAsync(
    async (cancelled) => {
      if (!text.trim()) return undefined;
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      cancelled.throwIfAborted();
      return library.find(source, text);
    },
    [text],
  );
  const all = found?.ranges ?? [];

  function show(at: number) {
    const wrapped = (at + all.length) % (all.length || 1);
    setIndex(wrapped);
    onMatch(all[wrapped] && { current: all[wrapped], all });
  }
  useEffect(() => show(0), [found]);

  useEffect(() => {
    // The browser's own search would see only what is drawn.
    function onKeyDown(event: KeyboardEvent) {
      const isInPanel = input.current?.closest(".panel")?.contains(document.activeElement);
      if (event.key !== "f" || !(event.metaKey || event.ctrlKey) || !isInPanel) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.isComposing) show(index + (event.shiftKey ? -1 : 1));
    if (event.key !== "Escape" || !text) return;
    event.stopPropagation();
    setText("");
  }

  return (
    <>
      <input
        ref={input}
        class="grow"
        type="search"
        dir="auto"
        aria-label="Find in this document"
        placeholder="Find in this document"
        enterkeyhint="next"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span class="hint tally" role="status">
        {error?.message ??
          (found && (found.total ? `${number(index + 1)} of ${number(found.total)}` : "Not found"))}
      </span>
      {all.length > 0 && (
        <>
          <IconButton icon={ChevronUp} label="Previous match" onClick={() => show(index - 1)} />
          <IconButton icon={ChevronDown} label="Next match" onClick={() => show(index + 1)} />
        </>
      )}
    </>
  );
}
