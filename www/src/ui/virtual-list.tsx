import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props<T> {
  label: string;
  count: number;
  /** `undefined` for a row that is still to be fetched. */
  itemAt(index: number): T | undefined;
  /** Told which rows are drawn, whenever that changes. */
  onScroll(first: number, end: number): unknown;
  rowHeight: number;
  keyOf(item: T): string;
  /** One row at a time is in the tab order; the arrow keys move between rows. */
  children(item: T, tabIndex: number): ComponentChildren;
}

const SPARE_ROWS = 6;
const CONTROLS = "input, button";

/** A list that draws only the rows in view. */
export function VirtualList<T>(props: Props<T>) {
  const { label, count, itemAt, onScroll, rowHeight, keyOf, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const columnToFocus = useRef<number | undefined>(undefined);
  const [topRow, setTopRow] = useState(0);
  const [rowsInView, setRowsInView] = useState(20);
  const [chosen, setChosen] = useState(0);
  const active = Math.min(chosen, count - 1);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setRowsInView(Math.ceil((entry?.contentRect.height ?? 0) / rowHeight)),
    );
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [rowHeight]);

  useLayoutEffect(() => {
    if (columnToFocus.current === undefined) return;
    const row = scroller.current?.querySelector(`[aria-posinset="${active + 1}"]`);
    const controls = [...(row?.querySelectorAll<HTMLElement>(CONTROLS) ?? [])];
    (controls[columnToFocus.current] ?? controls[0])?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
    if (controls.length > 0) columnToFocus.current = undefined;
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsInView,
      PageUp: -rowsInView,
      End: Infinity,
      Home: -Infinity,
    }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const target = event.target as HTMLElement;
    const next = Math.max(0, Math.min(count - 1, active + step));
    if (next === active) return;
    const controls = [...(target.closest("li")?.querySelectorAll(CONTROLS) ?? [])];
    columnToFocus.current = controls.indexOf(target);
    setChosen(next);
  }

  const first = Math.max(0, topRow - SPARE_ROWS);
  const end = Math.min(count, topRow + rowsInView + SPARE_ROWS);
  const drawn = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  // The active row stays, so that scrolling never takes the focus away.
  if (active >= 0 && active < first) drawn.unshift(active);
  if (active >= end) drawn.push(active);
  const lastActive = useRef<[number, T]>(undefined);
  const own = itemAt(active);
  if (own) lastActive.current = [active, own];
  const itemOf = (index: number) =>
    itemAt(index) ??
    (index === active && lastActive.current?.[0] === index ? lastActive.current[1] : undefined);
  useEffect(() => void onScroll(first, end), [first, end, count]);

  return (
    <div
      class="virtual-list"
      ref={scroller}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <ul aria-label={label} style={{ height: `${count * rowHeight}px` }} onKeyDown={onKeyDown}>
        {drawn
          .map((index) => [index, itemOf(index)] as const)
          .map(([index, item]) => (
            <li
              key={item ? keyOf(item) : index}
              aria-posinset={index + 1}
              aria-setsize={count}
              style={{ top: `${index * rowHeight}px`, height: `${rowHeight}px` }}
              onFocusIn={() => setChosen(index)}
            >
              {item && children(item, index === active ? 0 : -1)}
            </li>
          ))}
      </ul>
    </div>
  );
}
