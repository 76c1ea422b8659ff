// The app's own records. Documents and their index are the package's, in databases of their own.

import type {
  Answer,
  AskOptions,
  EmbeddingEndpoint,
  Endpoint,
  Failure,
  Filter,
  OpenOptions,
  Row,
  Source,
  Table,
} from "citelet";
import { openDB, type DBSchema, type IDBPDatabase } from "idb";

/** What is left out takes the engine's default. */
export type AnswerSettings = Omit<
  AskOptions,
  "endpoint" | "approve" | "signal" | "also" | "filter" | "history" | "resume" | "lastSources"
>;

export interface Settings {
  theme: "system" | "light" | "dark";
  /** Holds its key only if the user asked to remember it. */
  endpoint: (Endpoint & { url: string }) | undefined;
  /** The browser's own model writes, in place of an endpoint. */
  usesBrowserModel?: boolean;
  previewPrompts: boolean;
  answers: AnswerSettings;
  ocrLanguage: string;
}

export interface LibraryRecord {
  /** The name under which the package stores it, or the URL of a published library. */
  id: string;
  name: string;
  createdAt: number;
  published?: boolean;
  /** It was published with its text alone. */
  lacksOriginals?: boolean;
  /** Until its import has ended, it is not shown. */
  importing?: boolean;
  /** How many documents were outdated when the offer to read them again was last answered. */
  putOff?: number;
  /** An endpoint holds its key only if the user asked to remember it. */
  options: Pick<OpenOptions, "model" | "runtime" | "workers" | "keywordOnly"> & {
    embeddingEndpoint?: EmbeddingEndpoint & { url: string };
  };
}

export interface LinkedFolder {
  library: string;
  name: string;
  handle: FileSystemDirectoryHandle;
  /** The size and time of each file when it was last read, by path. */
  stamps: Map<string, string>;
}

export interface Problem {
  source: string;
  error: Failure;
  /** The tab that stored it. */
  owner?: string;
  /** The hash of the document that the file was to replace. */
  replaces?: string;
}

export interface Chat {
  id: string;
  library: string;
  title: string;
  updatedAt: number;
  /** The documents whose text its answers and traces hold. */
  quotes: { library: string; source: string }[];
}

/** A question and what came of it. With neither answer nor error, the tab closed meanwhile. */
export interface Exchange {
  id: string;
  chat: string;
  askedAt: number;
  /** For a question that was run again: when it was first asked, which bounds its history. */
  firstAskedAt?: number;
  question: string;
  settings: AnswerSettings;
  filter: Filter;
  /** The ids of further libraries that were searched. */
  also: string[];
  /** The model that wrote the answer. */
  model?: string;
  answer?: Answer;
  error?: Failure;
  /** The finished rows of a table that is not whole yet. */
  rows?: Row[];
  /** What had been written of an answer that has not come to an end. */
  streamed?: { text: string; sources: Source[] };
  /** The answer that this one is to replace, until it is complete. */
  earlier?: Pick<Exchange, "answer" | "model" | "settings" | "filter" | "also">;
}

export interface SavedReview {
  id: string;
  library: string;
  createdAt: number;
  /** Which documents are its rows. */
  filter: Filter;
  columns: Table[];
}

interface Schema extends DBSchema {
  settings: { key: "settings"; value: Partial<Settings> };
  libraries: { key: string; value: LibraryRecord };
  /** By library: the files that were given to it but are not in it, and why. */
  problems: { key: string; value: Problem[] };
  folders: { key: [string, string]; value: LinkedFolder; indexes: { library: string } };
  chats: { key: string; value: Chat };
  exchanges: { key: string; value: Exchange; indexes: { chat: string } };
  reviews: { key: string; value: SavedReview; indexes: { library: string } };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export function database(): Promise<IDBPDatabase<Schema>> {
  return (opened ??= openDB<Schema>("citelet-app", 2, {
    upgrade(db, from) {
      db.createObjectStore("reviews", { keyPath: "id" }).createIndex("library", "library");
      if (from >= 1) return;
      db.createObjectStore("settings");
      db.createObjectStore("libraries", { keyPath: "id" });
      db.createObjectStore("problems");
      const folders = db.createObjectStore("folders", { keyPath: ["library", "name"] });
      folders.createIndex("library", "library");
      db.createObjectStore("chats", { keyPath: "id" });
      db.createObjectStore("exchanges", { keyPath: "id" }).createIndex("chat", "chat");
    },
    // A newer version of the app, in another tab, waits for this one to let go.
    blocking: () => location.reload(),
    terminated: () => (opened = undefined),
  }));
}

type Topic = "settings" | "libraries" | "chats" | "reviews";
const otherTabs = new BroadcastChannel("citelet-app");

export const tellOtherTabs = (topic: Topic) => otherTabs.postMessage(topic);

export function onChangeElsewhere(topic: Topic, listener: () => unknown): void {
  otherTabs.addEventListener("message", ({ data }) => data === topic && listener());
}

export const newId = (): string => crypto.randomUUID();
