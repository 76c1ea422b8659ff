import { signal } from "@preact/signals";
import type { Hit, Place } from "citelet";
import type { Range } from "../ui/marked-text.tsx";

export type Passage = Place & Pick<Hit, "text" | "lead" | "start" | "end">;

export interface SourceTarget {
  library: string;
  source: string;
  title: string;
  /** Absent when the document is opened where it was left. */
  passage?: Passage;
  /** What to highlight within the passage, as ranges of the document's text. */
  marks?: Range[];
  /** Identifies the control that opened it, so that it can show as the current one. */
  opener?: string;
  /** All the citations of its answer, itself among them. */
  series?: SourceTarget[];
}

export type Panel = { kind: "source"; target: SourceTarget } | { kind: "trace"; exchange: string };

export type View = "chat" | "search" | "notes" | "overview" | "review" | "compare";

export const view = signal<View>("chat");
/** The paths of the earlier and the later document. */
export const compared = signal(["", ""]);
export const notesQuery = signal("");
export const panel = signal<Panel | undefined>(undefined);
/** On a narrow screen the sidebar is a drawer. */
export const drawerOpen = signal(false);

let opener: Element | null = null;
// Safari gives a button no focus when it is clicked.
let lastClicked: Element | null = null;
addEventListener(
  "click",
  ({ target }) => (lastClicked = (target as Element).closest?.("button") ?? null),
  true,
);

export function openPanel(next: Panel): void {
  const active = document.activeElement === document.body ? lastClicked : document.activeElement;
  if (!active?.closest(".panel")) opener = active;
  panel.value = next;
  drawerOpen.value = false;
}

/** The opener may have been drawn anew or be hidden by now. Then something near it has to do. */
function restoreFocus(): void {
  const isInList = opener?.closest(".document");
  const near = [
    isInList ? "#drawer-button" : "",
    "#question",
    "[role=search] input",
    "main button",
  ];
  const label = opener?.getAttribute("aria-label");
  const twin = label ? [`[aria-label="${CSS.escape(label)}"]`] : [];
  const others = [...twin, ...near]
    .filter(Boolean)
    .map((selector) => [...document.querySelectorAll(selector)].at(-1));
  for (const candidate of [opener, ...others]) {
    (candidate as HTMLElement | null)?.focus();
    if (candidate && document.activeElement === candidate && candidate !== document.body) return;
  }
}

export function closePanel(): void {
  panel.value = undefined;
  // After the render that makes the rest of the page reachable again.
  requestAnimationFrame(() => setTimeout(restoreFocus));
}

export const openSource = (target: SourceTarget) => openPanel({ kind: "source", target });

export const isOpenedBy = (id: string) =>
  panel.value?.kind === "source" && panel.value.target.opener === id;

export function showView(next: View): void {
  view.value = next;
  drawerOpen.value = false;
}

export function showComparison(before: string, after: string): void {
  compared.value = [before, after];
  panel.value = undefined;
  showView("compare");
}

function matches(query: string) {
  const media = matchMedia(query);
  const state = signal(media.matches);
  media.addEventListener("change", () => (state.value = media.matches));
  return state;
}

/** Too narrow for the panel to sit beside the chat. */
export const isNarrow = matches("(max-width: 820px)");
/** Too narrow for sidebar, chat and panel together. */
export const isMedium = matches("(max-width: 1240px)");
