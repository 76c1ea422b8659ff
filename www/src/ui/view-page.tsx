import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import "../styles/tools.css";

interface Props {
  title: string;
  wide?: boolean;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a tool that takes the chat's place. */
export function ViewPage({ title, wide, actions, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.querySelector("dialog[open]")) heading.current?.focus();
  }, []);
  return (
    <div class="scroll">
      <div class={wide ? "column tool wide" : "column tool"}>
        <div class="row wrap">
          <h2 class="tool-title" ref={heading} tabIndex={-1}>
            {title}
          </h2>
          {actions}
        </div>
        {children}
      </div>
    </div>
  );
}
