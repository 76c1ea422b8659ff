import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { openSource, type SourceTarget } from "../state/view.ts";
import { IconButton } from "../ui/controls.tsx";

/** The button that opened this panel from the last, and so keeps the focus. */
let pressed: number | undefined;

/** Leads through the citations of the answer that `target` is from. */
export function CitationSteps({ target }: { target: SourceTarget }) {
  const { series = [], opener } = target;
  const at = series.findIndex((other) => other.opener === opener);
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (pressed !== undefined) row.current?.querySelectorAll("button")[pressed]?.focus();
    pressed = undefined;
  }, []);
  if (at < 0 || series.length < 2) return null;

  function step(by: -1 | 1) {
    pressed = by < 0 ? 0 : 1;
    openSource({ ...series.at((at + by) % series.length)!, series });
  }
  return (
    <div class="reader-tools citation-steps" ref={row}>
      <span class="hint grow">
        Citation {at + 1} of {series.length}
      </span>
      <IconButton icon={ChevronLeft} label="Previous citation" onClick={() => step(-1)} />
      <IconButton icon={ChevronRight} label="Next citation" onClick={() => step(1)} />
    </div>
  );
}
