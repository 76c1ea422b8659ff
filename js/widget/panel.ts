// The search field and all below it, in a dialog or inline alike.

import { toFailure } from "../runtime/errors.ts";
import type { GenerationOptions } from "../types/answers.ts";
import type { SiteFilters, SiteResults, SiteSearch, SiteSearchOptions } from "../types/site.ts";
import { showAnswer } from "./answer.ts";
import { button, h } from "./dom.ts";
import type { Say } from "./labels.ts";
import { ResultList } from "./list.ts";

const PAGES_AT_A_TIME = 5;
/** Spares the downloads for most of a word's first letters. */
const TYPING_MILLISECONDS = 90;
const CONSENT = "citelet-search model";

export interface Owner {
  say: Say;
  connect(): Promise<SiteSearch>;
  endpoint(): GenerationOptions["endpoint"];
  instructions(): string | undefined;
  semantic(): string;
  sort(): SiteSearchOptions["sort"];
}

/** Reading or writing throws where the browser blocks storage. */
function consent(isGiven?: true): boolean {
  try {
    if (isGiven) localStorage.setItem(CONSENT, "yes");
    return localStorage.getItem(CONSENT) !== null;
  } catch {
    return false;
  }
}

export class Panel {
  readonly element: HTMLElement;
  readonly input: HTMLInputElement;
  readonly bar: HTMLElement;
  private readonly list: ResultList;
  private readonly filters = h("div", { part: "filters" });
  private readonly status = h("p", { role: "status", part: "status" });
  private readonly footer = h("div", { part: "footer" });
  private readonly answer: HTMLElement;
  private readonly more: HTMLElement;
  private readonly askButton: HTMLElement;
  private site?: Promise<SiteSearch>;
  private hasModel = false;
  private limit = PAGES_AT_A_TIME;
  private turn = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private asking?: AbortController;

  constructor(private readonly owner: Owner) {
    const { say } = owner;
    this.input = h("input", {
      type: "text",
      part: "input",
      role: "combobox",
      placeholder: say("placeholder"),
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "search",
      "aria-label": say("search"),
      "aria-controls": "results",
      "aria-autocomplete": "list",
    });
    this.list = new ResultList(this.input, say("search"));
    this.answer = h("section", {
      part: "answer",
      hidden: "",
      "aria-live": "polite",
      "aria-label": say("answer"),
    });
    this.more = button("more", say("more"), () => {
      this.input.focus({ preventScroll: true });
      void this.showMore();
    });
    this.askButton = button("ask", say("ask"), () => void this.ask());
    this.more.hidden = this.askButton.hidden = true;
    this.bar = h("div", { part: "bar" }, this.input, this.askButton);
    const body = h("div", { part: "body" }, this.answer, this.status, this.list.element, this.more);
    this.element = h(
      "div",
      { role: "search", part: "panel" },
      this.bar,
      this.filters,
      body,
      this.footer,
    );

    this.input.addEventListener(
      "focus",
      // A search that is under way tells of the failure itself.
      () =>
        void this.open().catch(
          (error: unknown) => this.element.ariaBusy === "true" || this.fail(error),
        ),
    );
    this.input.addEventListener("keydown", (event) => this.onKey(event));
    this.input.addEventListener("input", () => this.onChange());
    this.filters.addEventListener("change", () => this.onChange());
  }

  close(): void {
    this.asking?.abort();
    this.site?.then((site) => site.close()).catch(() => {});
    this.site = undefined;
    this.hasModel = false;
  }

  private open(): Promise<SiteSearch> {
    this.site ??= this.owner.connect().then(
      (site) => (this.offer(site), site),
      (error: unknown) => {
        this.site = undefined;
        throw error;
      },
    );
    return this.site;
  }

  /** Shows what this site has: filters, and the model. */
  private offer(site: SiteSearch): void {
    const { say } = this.owner;
    const menus = Object.entries(site.filters).map(([filter, values]) =>
      h(
        "select",
        { name: filter, part: "filter", "aria-label": filter },
        h("option", { value: "" }, say("any", { filter })),
        ...values.map((value) => h("option", { value }, value)),
      ),
    );
    this.filters.replaceChildren(...menus);
    const wish = this.owner.semantic();
    if (!site.modelBytes || wish === "off") return;
    if (wish === "on" || consent()) void this.loadModel(site);
    else this.offerModel(site);
  }

  private offerModel(site: SiteSearch, failure = ""): void {
    const label = this.owner.say("semantic", { size: Math.round(site.modelBytes! / 1e6) });
    const accept = () => {
      consent(true);
      this.input.focus();
      void this.loadModel(site);
    };
    this.footer.replaceChildren(button("semantic", label, accept), failure);
  }

  private async loadModel(site: SiteSearch): Promise<void> {
    this.footer.replaceChildren();
    try {
      await site.loadModel((loaded, total) => {
        this.footer.textContent = this.owner.say("downloading", {
          percent: Math.floor((100 * loaded) / (total || 1)),
        });
      });
      this.hasModel = true;
      this.footer.replaceChildren();
      await this.search(true);
    } catch (error) {
      this.offerModel(site, ` ${toFailure(error).message}`);
    }
  }

  private onChange(): void {
    this.turn++;
    this.limit = PAGES_AT_A_TIME;
    this.asking?.abort();
    this.answer.hidden = true;
    this.askButton.hidden = !this.owner.endpoint() || !this.input.value.trim();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.search(false), TYPING_MILLISECONDS);
    this.element.ariaBusy = "true";
  }

  private onKey(event: KeyboardEvent): void {
    // Enter also picks a word in an input method; Safari marks that by the key code alone.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "ArrowUp") this.list.move(-1);
    else if (event.key === "ArrowDown") void this.stepDown();
    else if (event.key === "Enter") void this.submit(event.ctrlKey || event.metaKey);
    else return;
    event.preventDefault();
  }

  private async stepDown(): Promise<void> {
    if (this.list.isAtEnd && !this.more.hidden) await this.showMore();
    this.list.move(1);
  }

  private async submit(isQuestion: boolean): Promise<void> {
    if (isQuestion && !this.askButton.hidden) return this.ask();
    // What is shown may be for an earlier query.
    if (this.element.ariaBusy === "true") await this.search(false);
    this.list.follow();
  }

  private showMore(): Promise<void> {
    this.limit += PAGES_AT_A_TIME;
    return this.search(true);
  }

  private chosen(): SiteFilters {
    const menus = [...this.filters.querySelectorAll("select")].filter(({ value }) => value);
    return Object.fromEntries(menus.map(({ name, value }) => [name, value]));
  }

  private async search(keepPlace: boolean): Promise<void> {
    clearTimeout(this.timer);
    const turn = ++this.turn;
    const query = this.input.value.trimStart();
    if (!query) return this.show("", { pages: [], corrections: [] }, false);
    if (this.list.element.hidden) this.status.textContent = this.owner.say("loading");
    try {
      const site = await this.open();
      const byMeaning = this.hasModel || (site.hasWordVectors && this.owner.semantic() !== "off");
      const options = { limit: this.limit, filters: this.chosen(), sort: this.owner.sort() };
      const found = await site.search(query, { ...options, meta: true, keywordOnly: !byMeaning });
      if (turn === this.turn) this.show(query.trim(), found, keepPlace);
    } catch (error) {
      if (turn === this.turn) this.fail(error);
    }
  }

  private show(query: string, { pages, corrections }: SiteResults, keepPlace: boolean): void {
    const corrected = corrections.reduce(
      (text, { typed, searched }) => text.replace(typed, searched),
      query,
    );
    const outcome = pages.length === 0 ? "none" : corrections.length > 0 ? "corrected" : "results";
    this.status.textContent =
      query && this.owner.say(outcome, { query: outcome === "none" ? query : corrected });
    this.list.show(pages, keepPlace);
    this.more.hidden = pages.length < this.limit;
    this.element.ariaBusy = "false";
    if (!keepPlace) this.status.parentElement!.scrollTop = 0;
  }

  private fail(error: unknown): void {
    this.show("", { pages: [], corrections: [] }, false);
    this.status.textContent = this.owner.say("failed", { cause: toFailure(error).message });
  }

  private async ask(): Promise<void> {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const [endpoint, instructions] = [this.owner.endpoint(), this.owner.instructions()];
    const options = { endpoint, instructions, filters: this.chosen(), signal };
    try {
      const events = (await this.open()).ask(this.input.value, options);
      await showAnswer(this.answer, events, signal, this.owner.say);
    } catch (error) {
      this.fail(error);
    }
  }
}
