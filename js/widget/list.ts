// The results, as the list box of the search field.

import type { SitePage, SiteSection } from "../types/site.ts";
import { h, withRanges } from "./dom.ts";

function option(
  page: SitePage,
  { url, heading, excerpt, highlights }: SiteSection,
  isFirst: boolean,
) {
  const details = Object.entries(page.meta ?? {}).filter(([name]) => !/^image(_alt)?$/.test(name));
  return h(
    "a",
    { role: "option", href: url, tabindex: "-1", part: isFirst ? "result" : "result section" },
    h(
      "span",
      { part: "title" },
      isFirst ? page.title : (heading ?? page.title),
      isFirst && heading && h("span", { part: "heading" }, ` › ${heading}`),
    ),
    h(
      "span",
      { part: "excerpt" },
      ...withRanges(excerpt, highlights, (word) => h("mark", { part: "mark" }, word)),
    ),
    isFirst &&
      details.length > 0 &&
      h("span", { part: "meta" }, details.map((pair) => pair.join(": ")).join(" · ")),
  );
}

export class ResultList {
  readonly element: HTMLElement;
  private options: HTMLAnchorElement[] = [];
  private active = 0;

  constructor(
    private readonly input: HTMLInputElement,
    label: string,
  ) {
    this.element = h("div", { role: "listbox", id: "results", "aria-label": label });
    this.show([]);
  }

  /** With `keepPlace`, the chosen result stays chosen if it is still there. */
  show(pages: SitePage[], keepPlace = false): void {
    const chosen = keepPlace && this.active > 0 && this.options[this.active]?.href;
    this.options = pages.flatMap((page) =>
      page.sections.map((section, at) => option(page, section, at === 0)),
    );
    this.options.forEach((element, at) => (element.id = `result-${at}`));
    this.element.replaceChildren(...this.options);
    this.element.hidden = pages.length === 0;
    this.input.ariaExpanded = String(pages.length > 0);
    this.choose(
      Math.max(
        0,
        this.options.findIndex(({ href }) => href === chosen),
      ),
    );
  }

  get isAtEnd(): boolean {
    return this.active >= this.options.length - 1;
  }

  move(step: number): void {
    this.choose(Math.max(0, Math.min(this.active + step, this.options.length - 1)));
    this.options[this.active]?.scrollIntoView({ block: "nearest" });
  }

  follow(): void {
    this.options[this.active]?.click();
  }

  private choose(at: number): void {
    this.active = at;
    this.options.forEach((element, own) => (element.ariaSelected = String(own === at)));
    if (this.options[at]) this.input.setAttribute("aria-activedescendant", this.options[at].id);
    else this.input.removeAttribute("aria-activedescendant");
  }
}
