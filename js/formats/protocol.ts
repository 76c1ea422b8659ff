// What passes between the reader, its worker and the formats module.

import type { Bytes } from "../runtime/rpc.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import type { Markup, ReadOptions } from "../types/documents.ts";

/** A file in a zip, packed between `start` and `end`. */
export interface Entry {
  path: string;
  start: number;
  end: number;
  size: number;
  /** What an export, such as Notion's, says of it. */
  title: string | null;
  date: string | null;
}

export type Content = { document: Bytes } | { entries: Entry[] };

export interface FormatsWorker {
  read(assets: Assets, path: string, bytes: Bytes, options: ReadOptions): Promise<Content>;
  readMarkup(assets: Assets, markup: Markup, text: string): Promise<Bytes>;
  /** The pages of a site, each with its path. */
  readPages(assets: Assets, pages: [string, Bytes][]): Promise<Bytes[]>;
  unpack(assets: Assets, entry: Entry, packed: Bytes): Promise<Bytes>;
}

export interface FormatsHost {
  /** Also the worker's sign of life. */
  progress(done: number, total: number): void;
}

/** `pdf::Run` in the formats crate. */
export interface Run {
  text: string;
  glyphs?: string[];
  spaced?: boolean;
  x: number;
  y: number;
  angle: number;
  length: number;
  size: number;
  bold?: boolean;
  monospace?: boolean;
  font?: string;
  colour?: number;
  isUnpainted?: boolean;
  isMasked?: boolean;
  shapesBelow?: number;
  firstEdge?: number;
}

/** `pdf::Overlay` in the formats crate. */
export interface Overlay {
  kind: "value" | "ticked" | "unticked" | "comment" | "link" | "strike" | "figure";
  text: string;
  rect: [number, number, number, number];
}

/** `pdf::Page` in the formats crate. */
export interface Page {
  width?: number;
  height?: number;
  runs?: Run[];
  overlays?: Overlay[];
  failure?: string;
  confidence?: number;
}

/** What a worker needs to read one file. */
export interface Job extends ReadOptions {
  assets: Assets;
  progress(done: number, total: number): void;
}
