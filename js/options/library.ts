// The type of every option that the library takes. The core checks the ranges of its own.

import { newError } from "../runtime/errors.ts";
import type * as Answers from "../types/answers.ts";
import type { AddOptions, Markup, RecordInput, RereadOptions } from "../types/documents.ts";
import type { PageOptions, SavedPassage, TagChange, Typed } from "../types/documents.ts";
import type { EmbeddingEndpoint, ExportOptions, OpenOptions } from "../types/library.ts";
import type { FacetChoice, SearchOptions, SimilarOptions } from "../types/search.ts";
import type { BriefKind, BriefOptions, DocumentChange, ReviewOptions } from "../types/study.ts";
import type { Rule, Rules } from "./check.ts";
import { boolean, callback, checker, lenient, listOf, number } from "./check.ts";
import { object, oneOf, optionsOf, rule, string, whole } from "./check.ts";
import { date, filter, metadata, nestedFilter } from "./filter.ts";

const has = (value: unknown, method: string) => typeof Object(value)[method] === "function";

const count = whole();
const flag = lenient(boolean);
const strings = listOf("strings", string);
const address = lenient(
  rule("a string or a URL", (at) => typeof at === "string" || at instanceof URL),
);
const signal = rule("an AbortSignal", (value) => has(value, "addEventListener"));
const also = listOf(
  "libraries",
  rule("an open library", (value) => has(Object(value).engine, "remote")),
);

const server = object({
  provider: string,
  url: string,
  model: string,
  apiKey: string,
  contextLength: count,
  maxAnswerTokens: count,
  temperature: number,
  timeout: number,
  idleTimeout: number,
  retries: count,
} satisfies Rules<Answers.Endpoint>);

const endpoint: Rule = (value, { name }) =>
  has(value, "generate") ? value : server(value, { name, code: "invalid-endpoint" });

const GENERATION: Rules<Answers.GenerationOptions> = {
  endpoint,
  approve: lenient(callback),
  signal,
};

const isDrawnOn = (source: unknown) => typeof (Object(source).source ?? source) === "string";
const drawnOn = listOf("citations", rule("a citation or a path", isDrawnOn));
const turn = object(
  {
    role: oneOf("user", "assistant"),
    content: string,
    // The first release let a turn carry anything beside the two.
    sources: (value, at) => (value ? lenient(drawnOn)(value, at) : undefined),
  },
  "data",
);

/** The core takes the turns' sources as a list of their own. */
export function historySources({ history = [] }: SearchOptions) {
  return history.map(({ sources }) =>
    (Array.isArray(sources) ? sources : []).filter(isDrawnOn).map((one) => ({
      source: String(one.source ?? one),
      library: typeof one.library === "string" ? one.library : "",
    })),
  );
}

const SEARCH: Rules<SearchOptions & { also: never }> = {
  limit: count,
  perDocument: count,
  offset: count,
  sort: oneOf("relevance", "newest", "oldest"),
  facets: object(
    {
      formats: strings,
      folders: strings,
      tags: strings,
      years: strings,
      sources: strings,
    } satisfies Rules<FacetChoice>,
    "filter",
  ),
  prefix: boolean,
  mode: oneOf("keyword", "semantic", "hybrid"),
  filter,
  history: listOf("turns", turn),
  variants: strings,
  hypothetical: string,
  translation: string,
  typos: boolean,
  exact: boolean,
  embedBudget: number,
  wordVectors: boolean,
  fusion: oneOf("blend", "rrf"),
  keywordWeight: number,
  impactWeight: number,
  rrfConstant: number,
  feedback: number,
  documentWeight: number,
  titleWeight: number,
  rerank: boolean,
  rerankDepth: count,
  rerankWeight: number,
  rerankBudget: number,
  traceDepth: count,
  also,
  onFirstHits: lenient(callback),
};

const ASK: Rules<Answers.AskOptions> = {
  ...SEARCH,
  ...GENERATION,
  strategy: oneOf(
    "auto",
    "retrieve",
    "whole",
    "per-document",
    "per-passage",
    "research",
    "quotations",
  ),
  force: boolean,
  budget: count,
  rewrite: boolean,
  multiQuery: boolean,
  hyde: boolean,
  maxSteps: count,
  maxAutoTokens: count,
  instructions: string,
  lastSources: listOf(
    "an answer's sources",
    rule("a source", (source) => typeof Object(source).text === "string"),
  ),
  resume: rule("an earlier answer's table", (table) => Array.isArray(Object(table).rows)),
};

export const MODEL = {
  model: rule("a name, a folder or a URL", (value) => typeof value === "string" && value !== ""),
  runtime: oneOf("auto", "fused", "tract", "webgpu"),
  workers: whole(1, 64),
};

export const READ = {
  password: lenient(string),
  ocr: lenient(
    rule("true, false or a language", (ocr) => ["boolean", "string"].includes(typeof ocr)),
  ),
};

const embeddingServer = object({
  provider: string,
  url: string,
  model: string,
  apiKey: string,
  timeout: number,
  retries: count,
  prefixes: object({ query: string, passage: string }, "data"),
} satisfies Rules<EmbeddingEndpoint>);

const embeddingEndpoint: Rule = (value, { name }) => {
  const at = { name, code: "invalid-endpoint" } as const;
  const checked = embeddingServer(value, at) as EmbeddingEndpoint;
  MODEL.model(checked.model, { ...at, name: `${name}.model` });
  return checked;
};

const scale = rule(
  "an object with the numbers weak and strong, the first below the second",
  (it) => {
    const { weak, strong } = Object(it);
    return Number.isFinite(weak) && Number.isFinite(strong) && weak < strong;
  },
);

const sparse = object({ model: MODEL.model, documentOnly: boolean });
const sparseModel: Rule = (value, at) => {
  if (value === false) return value;
  MODEL.model(typeof value === "object" ? Object(value).model : value, at);
  return typeof value === "object" ? sparse(value, at) : value;
};

const open = object({
  ...MODEL,
  embedder: rule(
    "an object with an id and an embed function",
    (it) => Object(it).id && has(it, "embed"),
  ),
  embeddingEndpoint,
  dimensions: whole(1, 8192),
  reranker: rule(
    "a name, a folder, a URL, or an object with a score function",
    (it) => (typeof it === "string" && it !== "") || has(it, "score"),
  ),
  thresholds: object({ embedder: scale, reranker: scale }),
  sparseModel,
  modelFolder: address,
  assets: address,
  keywordOnly: flag,
  waitForModels: flag,
  readOnly: flag,
  memoryBudget: count,
  headers: callback,
  hasShare: boolean,
} satisfies Rules<OpenOptions>);

export function checkOpen(given: OpenOptions | undefined): OpenOptions {
  const options = checker<OpenOptions>(open)(given);
  if (options.model && options.embedder)
    throw newError("invalid-option", "Give either a model or an embedder, not both.");
  if (options.embeddingEndpoint && (options.model || options.embedder))
    throw newError(
      "invalid-option",
      "An endpoint that embeds has a model of its own, so give no other model or embedder.",
    );
  return options;
}

export const checkAdd = optionsOf<AddOptions>({
  ...READ,
  signal,
  onProgress: lenient(callback),
  embedLargeTables: flag,
  chunking: oneOf("paragraphs", "topics"),
  reread: boolean,
  force: flag,
  addedBy: string,
});
export const checkReread = optionsOf<RereadOptions>({
  ...READ,
  filter: nestedFilter,
  signal,
  onProgress: callback,
});
export const checkPage = optionsOf<PageOptions>({
  filter: nestedFilter,
  name: string,
  offset: count,
  limit: count,
});
export const checkTagChange = optionsOf<TagChange>({ add: strings, remove: strings });
export const checkExport = checker<ExportOptions>(
  lenient(object({ name: string, chats: (chats) => chats })),
);
export const checkSearch = <Library>(options?: SearchOptions & { also?: Library[] }) =>
  checker<NonNullable<typeof options>>(object(SEARCH))(options);
export const checkSimilar = optionsOf<SimilarOptions>({ limit: count, filter });
export const checkHit = checker<{ source: string; id: string }>(
  object({ source: string, id: string }, "data"),
  "hit",
  "invalid-input",
);
export const checkAsk = <Library>(options?: Answers.AskOptions<Library>) =>
  checker<NonNullable<typeof options>>(object(ASK))(options);
export const checkNotes = optionsOf<Answers.NotesOptions>({
  ...GENERATION,
  filter: nestedFilter,
  onProgress: lenient(callback),
});
export const checkUpdate = checker<DocumentChange>(
  object({
    source: string,
    folder: string,
    title: string,
    author: string,
    date,
    tags: strings,
    metadata,
  } satisfies Rules<DocumentChange>),
  "change",
  "invalid-input",
);
export const checkBrief = optionsOf<BriefOptions>({
  ...GENERATION,
  filter: nestedFilter,
  instructions: string,
});
export const checkBriefKind = checker<BriefKind>(
  oneOf("briefing", "faq", "timeline"),
  "kind",
  "invalid-input",
);
export const checkReview = optionsOf<ReviewOptions>({
  ...GENERATION,
  filter: nestedFilter,
  budget: count,
  instructions: string,
  mode: SEARCH.mode,
  rerank: boolean,
  resume: object({ columns: listOf("tables", ASK.resume) }, "data"),
});

/** Trimmed, and each once. */
export function checkQuestions(given: readonly string[]): string[] {
  const questions = checkStrings(given as string[], "questions").map((one) => one.trim());
  if (questions.length > 0 && !questions.includes("")) return [...new Set(questions)];
  throw newError("invalid-input", "A review needs questions, and none may be empty.");
}

export const checkProbe = optionsOf<Answers.ProbeOptions>({ assets: address, signal });
export const checkEndpoint = checker<Answers.Endpoint>(server, "endpoint", "invalid-endpoint");
export const checkDetails = checker<Partial<Typed<RecordInput>>>(
  object({ title: string, url: string, date, tags: strings, metadata }),
  "",
  "invalid-input",
);

// The first release let a record carry other fields, such as a book's `format`.
const checkFormat = checker<string>(
  lenient(oneOf("markdown", "html", "text")),
  "A record's format",
);

/** Nothing for plain text. */
export function markupOf(record: Pick<RecordInput, "format">): Markup | undefined {
  const format = checkFormat(record.format ?? "text");
  return format === "markdown" || format === "html" ? format : undefined;
}

const checkSaved = checker<Required<SavedPassage>>(
  object({ source: string, text: string, lead: whole(), start: whole() }, "data"),
  "passage",
  "invalid-input",
);
export const checkPassage = (passage: SavedPassage) =>
  checkSaved({ ...passage, lead: passage?.lead ?? 0, start: passage?.start ?? 0 });

export const checkStrings = (value: string[], name: string) =>
  checker<string[]>(strings, name, "invalid-input")(value);
