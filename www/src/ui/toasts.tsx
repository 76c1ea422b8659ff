import { signal } from "@preact/signals";
import { CircleAlert, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { failureOf } from "../format.ts";
import { IconButton } from "./controls.tsx";

interface Toast {
  text: string;
  isError: boolean;
}

const toasts = signal<Toast[]>([]);
const announcement = signal("");

const dismiss = (gone: Toast) => (toasts.value = toasts.value.filter((other) => other !== gone));

/** Tells screen readers alone. */
export function announce(text: string): void {
  // A live region is silent unless its text changes.
  announcement.value = text === announcement.peek() ? `${text} ` : text;
}

export function toast(text: string, isError = false): void {
  const added = { text, isError };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), added].slice(-3);
  announce(text);
  setTimeout(() => dismiss(added), isError ? 20_000 : 5000);
}

export function report(error: unknown): void {
  const { code, message } = failureOf(error);
  if (code !== "cancelled") toast(message, true);
}

export function Toasts() {
  const layer = useRef<HTMLDivElement>(null);
  const shown = toasts.value;
  useLayoutEffect(() => {
    // Showing it anew lifts it above any dialog.
    layer.current?.togglePopover(false);
    if (shown.length > 0) layer.current?.togglePopover(true);
  }, [shown]);
  return (
    <>
      <div class="visually-hidden" role="status">
        {announcement.value}
      </div>
      <div class="toasts" popover="manual" role="region" aria-label="Messages" ref={layer}>
        {shown.map((item) => (
          <div class="toast" key={item.text}>
            {item.isError && <CircleAlert />}
            <span>{item.text}</span>
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(item)} />
          </div>
        ))}
      </div>
    </>
  );
}
