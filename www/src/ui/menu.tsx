import { Check, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface MenuItem {
  label: string;
  hint?: string;
  icon?: LucideIcon;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  run(): unknown;
}

interface MenuProps {
  label?: string;
  class: string;
  children: ComponentChildren;
  items: (MenuItem | "divider" | false | undefined)[];
}

const GAP = 6;

function position(menu: HTMLElement, anchor: DOMRect): void {
  menu.style.minWidth = `max(13rem, ${anchor.width}px)`;
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = anchor.bottom + GAP + height < innerHeight;
  const top = fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height;
  menu.style.top = `${Math.max(GAP, top)}px`;
  menu.style.left = `${Math.max(GAP, Math.min(anchor.left, innerWidth - width - GAP))}px`;
}

export function Menu({ label, items, children, class: className }: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);

  useLayoutEffect(() => {
    if (!isOpen || !menu.current || !button.current) return;
    position(menu.current, button.current.getBoundingClientRect());
    menu.current.querySelector("button")?.focus();
  }, [isOpen]);

  function close() {
    menu.current?.hidePopover();
    button.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Tab") return close();
    const buttons = [...(menu.current?.querySelectorAll("button") ?? [])];
    const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next % buttons.length)?.focus();
  }

  const renderItem = (item: MenuItem) => (
    <button
      type="button"
      tabIndex={-1}
      class={item.danger ? "danger" : ""}
      role={item.checked === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={item.checked}
      onClick={() => {
        close();
        item.run();
      }}
    >
      {item.icon && <item.icon />}
      <span class="grow">
        {item.label}
        {item.hint && <span class="hint">{item.hint}</span>}
      </span>
      {item.checked && <Check class="tick" />}
    </button>
  );

  return (
    <>
      <button
        type="button"
        ref={button}
        class={className}
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        popovertarget={id}
      >
        {children}
      </button>
      <div
        id={id}
        ref={menu}
        class={isOpen ? "menu placed" : "menu"}
        role="menu"
        aria-label={label}
        popover="auto"
        onToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={onKeyDown}
      >
        {isOpen && items.map((item) => item && (item === "divider" ? <hr /> : renderItem(item)))}
      </div>
    </>
  );
}
