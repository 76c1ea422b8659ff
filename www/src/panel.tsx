import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { closePanel } from "./state/view.ts";
import { IconButton } from "./ui/controls.tsx";

interface Props {
  label: string;
  title: string;
  subtitle?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** What opens beside the conversation. */
export function Panel({ label, title, subtitle, actions, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    const hasFocus = heading.current?.closest(".panel")?.contains(document.activeElement);
    if (!hasFocus) heading.current?.focus();
  }, []);
  return (
    <aside class="panel" aria-label={label}>
      <div class="bar">
        <div class="grow">
          <h2 class="clip" ref={heading} tabIndex={-1} title={title} dir="auto">
            {title}
          </h2>
          <div class="hint clip" title={subtitle}>
            {subtitle}
          </div>
        </div>
        {actions}
        <IconButton icon={X} label="Close panel" onClick={closePanel} />
      </div>
      {children}
    </aside>
  );
}
