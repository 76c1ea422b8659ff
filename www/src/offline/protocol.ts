/** `app` is saved on the first visit; the rest when it is first used, or when the user asks. */
export type Part = "app" | "ocr" | "tract" | "ocr-language" | "rare";

export interface OfflineFile {
  path: string;
  /** SHA-256, in hex. */
  hash: string;
  bytes: number;
  part: Part;
}

export type WorkerRequest = { type: "list" } | { type: "activate" };

/** Whoever hosts the app edits these, so they belong to no version. */
export const HOSTS_OWN = ["config.json", "manifest.webmanifest"];

/** Where a published library's manifest is kept once all the blobs that it names are saved. */
export const wholeKey = (url: string) => `${url}?whole`;

/** Before a published file's path, it asks for the host's version and not for the saved one. */
export const LATEST = "latest/";

/** One cache for each copy of the app, since several may share an origin. */
export const cacheName = (scope: string, kind: "files" | "library") =>
  `citelet-app ${kind} ${scope}`;

/** Keyed by content, so that versions share what they have in common and nothing else. */
export const cacheKey = (scope: string, file: OfflineFile) => `${scope}${file.path}?${file.hash}`;
