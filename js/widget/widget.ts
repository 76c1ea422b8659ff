// <citelet-search>. This is all that a page loads until someone searches. It is built to run as a
// module and as a classic script, so it finds the rest through a relative import.

import type { Endpoint, GenerationOptions } from "../types/answers.ts";
import { button, h } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { markOnArrival, markWhereItLeads } from "./marks.ts";
import { mountIfAsked } from "./mount.ts";
import { Panel } from "./panel.ts";
import css from "./widget.css";

const API = "./search.js";
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

class CiteletSearch extends HTMLElement {
  /** In place of the attributes: any endpoint's settings, or a generator function. */
  declare endpoint?: GenerationOptions["endpoint"];
  private panel?: Panel;
  private dialog?: HTMLDialogElement;

  connectedCallback(): void {
    if (!this.panel) this.build();
    document.addEventListener("keydown", this.onShortcut);
  }

  disconnectedCallback(): void {
    document.removeEventListener("keydown", this.onShortcut);
    this.panel?.close();
  }

  /** Opens the dialog, or focuses the inline box. */
  open(): void {
    if (this.dialog && !this.dialog.open) this.dialog.showModal();
    this.panel?.input.focus();
    this.panel?.input.select();
  }

  private readonly onShortcut = (event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey, defaultPrevented } = event;
    const isOurs = key?.toLowerCase() === "k" && (ctrlKey || metaKey) && !altKey && !shiftKey;
    // A page may have one for phones and one for desktops, of which only one shows.
    const isShown = this.getClientRects().length > 0;
    if (!isOurs || defaultPrevented || !isShown || this.hasAttribute("no-shortcut")) return;
    event.preventDefault();
    this.open();
  };

  private setting(name: string): string | undefined {
    return this.getAttribute(name) ?? undefined;
  }

  private chosenEndpoint(): GenerationOptions["endpoint"] {
    const url = this.setting("endpoint");
    if (this.endpoint || !url) return this.endpoint;
    const provider = this.setting("provider") as Endpoint["provider"];
    return { url: new URL(url, document.baseURI).href, model: this.setting("model"), provider };
  }

  private build(): void {
    const root = this.attachShadow({ mode: "open" });
    // Unlike a <style> element, this passes a strict content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    // Many sites have shortcuts on bare keys, and cannot see that a field in here has the focus.
    for (const type of ["keydown", "keypress", "keyup"]) {
      root.addEventListener(type, (event) => {
        if (!(event as KeyboardEvent).ctrlKey && !(event as KeyboardEvent).metaKey)
          event.stopPropagation();
      });
    }
    this.panel = new Panel({
      say: labelsOf(this),
      endpoint: () => this.chosenEndpoint(),
      instructions: () => this.setting("instructions"),
      semantic: () => this.setting("semantic") ?? "offer",
      sort: () => {
        const [key, direction = "asc"] = this.setting("sort")?.split(":") ?? [];
        return key ? { [key]: direction as "asc" } : undefined;
      },
      connect: async () => {
        const { openSite }: typeof import("./search.ts") = await import(API).catch(() => {
          throw new Error(`Could not load ${API}. Check your connection.`);
        });
        return openSite({
          index: this.setting("index"),
          baseUrl: this.setting("base-url"),
          language: this.setting("lang"),
        });
      },
    });
    root.addEventListener("click", ({ target }) => {
      const result = (target as Element).closest<HTMLAnchorElement>("a[role=option]");
      if (result && !this.hasAttribute("no-marks")) markWhereItLeads(result);
    });
    const parts = this.hasAttribute("inline") ? [this.panel.element] : this.inDialog(this.panel);
    root.append(h("div", { id: "reset" }, ...parts));
  }

  private inDialog(panel: Panel): Node[] {
    const say = labelsOf(this);
    const dialog = (this.dialog = h(
      "dialog",
      { part: "dialog", "aria-label": say("search") },
      panel.element,
    ));
    panel.bar.append(button("close", say("close"), () => dialog.close()));
    dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
    // A link within this page loads no other, so the dialog would go on covering it.
    dialog.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
      if ((target as Element).closest("a") && !ctrlKey && !metaKey) dialog.close();
    });
    const trigger = button("button", say("search"), () => this.open());
    trigger.ariaHasPopup = "dialog";
    if (!this.hasAttribute("no-shortcut")) {
      trigger.ariaKeyShortcuts = isApple ? "Meta+K" : "Control+K";
      trigger.append(h("kbd", { "aria-hidden": "true" }, isApple ? "⌘K" : "Ctrl K"));
    }
    return [trigger, dialog];
  }
}

if (!customElements.get("citelet-search")) {
  customElements.define("citelet-search", CiteletSearch);
  // By then a framework has mostly taken the page over, and will not stumble on an element of ours.
  const settle = () => (mountIfAsked(), markOnArrival());
  if (document.readyState === "complete") settle();
  else addEventListener("load", settle);
}
