/** An attribute `label-<name>` replaces each. */
const LABELS = {
  search: "Search",
  placeholder: "Search this site",
  close: "Close",
  loading: "Searching…",
  results: "Results for “{query}”",
  none: "Nothing was found for “{query}”.",
  corrected: "Showing results for “{query}”",
  more: "More results",
  any: "{filter}: all",
  failed: "Search is not available. {cause}",
  semantic: "Improve search by meaning ({size} MB download)",
  downloading: "Downloading the model: {percent}%",
  ask: "Ask",
  answer: "Answer",
  answering: "Writing an answer…",
  unanswered: "This site does not seem to cover that.",
  nearest: "These pages come nearest:",
  unavailable: "Answers are not available right now. Search still works.",
  incomplete: "This answer is incomplete. {cause}",
  caution: "Written by a language model. Check the sources.",
};

export type Say = (name: keyof typeof LABELS, values?: Record<string, string | number>) => string;

export function labelsOf(element: Element): Say {
  return (name, values = {}) =>
    (element.getAttribute(`label-${name}`) ?? LABELS[name]).replace(
      /\{(\w+)\}/g,
      (whole, key: string) => String(values[key] ?? whole),
    );
}
