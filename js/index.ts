export { CiteletError, type Failure } from "./errors.ts";
export { FILE_EXTENSIONS, OCR_LANGUAGES } from "./formats/supported.ts";
export { Library } from "./library/library.ts";
export type * from "./types/documents.ts";
export type * from "./types/library.ts";
export type * from "./types/search.ts";
export type * from "./types/answers.ts";
