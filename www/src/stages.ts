// Reading a trace.

import type { Answer, AnswerStages, Prompt, SearchResult, Stage, Trace } from "citelet";
import { baseName, joined, nameOf, placeLabel } from "./format.ts";

const LABELS: Record<string, string> = {
  translation: "Translation",
  turn: "Kind of turn",
  details: "Details",
  compare: "Comparison",
  "table-query": "Write a query",
  table: "Table query",
  strategy: "Choose a way",
  question: "Instructions",
  "follow-up": "Follow-up",
  rewrite: "Rewrite",
  variants: "Rewordings",
  hypothetical: "Imagined answer",
  keyword: "BM25",
  vector: "Vectors",
  impact: "Learned terms",
  "word-vectors": "Word vectors",
  fusion: "Fusion",
  feedback: "Feedback",
  document: "Document",
  route: "Route",
  operators: "Operators",
  abbreviations: "Abbreviations",
  hints: "Hints",
  opening: "Opening",
  place: "Place",
  repeats: "Repeats",
  excerpts: "Excerpts",
  rerank: "Rerank",
  evidence: "Evidence",
  parts: "Parts",
  units: "Whole units",
  scope: "Whole scope",
  selection: "Selection",
  context: "Packing",
  generate: "Model",
  quote: "Quoting",
  support: "Support",
  check: "Checks",
};

export const stageLabel = (name: string) => LABELS[name] ?? name;

/** The runs of each stage, in the order in which the stages first ran. */
export function byName({ stages }: Trace): [string, Stage[]][] {
  const groups = new Map<string, Stage[]>();
  for (const stage of stages) {
    if (!groups.get(stage.name)?.push(stage)) groups.set(stage.name, [stage]);
  }
  return [...groups];
}

export function detailsOf<Name extends keyof AnswerStages>(trace: Trace, name: Name) {
  return trace.stages.flatMap((stage) =>
    stage.name === name && stage.detail ? [stage.detail as Partial<AnswerStages[Name]>] : [],
  );
}

/** What the stages decided, a sentence each. */
export const decisionsOf = ({ stages }: Trace) =>
  stages.flatMap(({ name, detail }) =>
    typeof detail?.summary === "string" ? [{ name, summary: detail.summary }] : [],
  );

export const promptsOf = ({ stages }: Trace) =>
  stages.flatMap(({ detail }) => (detail?.prompt as Prompt | undefined) ?? []);

/** Every wording that was searched for. */
export function queriesOf({ stages }: Trace): string[] {
  const wordings = stages.flatMap(({ detail }) => [
    detail?.query,
    detail?.variants,
    ...((detail?.parts as AnswerStages["parts"]["parts"] | undefined) ?? []).map(
      ({ query }) => query,
    ),
    detail?.hypothetical,
  ]);
  return [...new Set(wordings.flat().filter((text) => typeof text === "string"))];
}

/** What the keyword search made of the question. */
export function keywordsOf({ stages }: Trace) {
  const { terms = [], corrections = [] } = (stages.find(({ name }) => name === "keyword")?.detail ??
    {}) as Partial<{ terms: string[] } & Pick<SearchResult, "corrections">>;
  return { terms, corrections };
}

/** The trace knows a passage by id and document; the answer knows more of those that it used. */
export function describePassage(answer: Answer, { id, source }: { id: string; source: string }) {
  const used = answer.sources.find(({ chunks }) => chunks.includes(id));
  if (!used) return { used, label: baseName(source) };
  // A narrow column cuts the end off, and the file is often the same.
  const { page, slide, ...rest } = used;
  return { used, label: joined(placeLabel({ page, slide }), nameOf(used), placeLabel(rest)) };
}
