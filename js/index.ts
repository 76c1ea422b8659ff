export {
  browserModel,
  browserModelState,
  type BrowserModelState,
} from "./library/browser-model.ts";
export { tableToCsv } from "./library/csv.ts";
export { listModels, testConnection } from "./library/probes.ts";
export { providers } from "./library/providers.ts";
export { CiteletError, type Failure } from "./runtime/errors.ts";
export { FILE_EXTENSIONS, OCR_LANGUAGES } from "./formats/supported.ts";
export { Library } from "./library/library.ts";
export type * from "./types/documents.ts";
export type * from "./types/library.ts";
export type * from "./types/search.ts";
export type * from "./types/answers.ts";
export type * from "./types/notes.ts";
export type * from "./types/study.ts";
export type { Notebook } from "./library/notebook.ts";
