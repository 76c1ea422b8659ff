// What the tools take and give. An agent pays for each field, so results have only what it can use.

import { z } from "zod";

const strings = z.array(z.string());
const [text, number] = [z.string().optional(), z.number().optional()];
const span = z.array(z.number()).optional();
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const value = z.union([scalar, z.array(scalar)]);
const metadata = z.record(z.string(), value).optional();
const bounds = z.strictObject({ gt: scalar, gte: scalar, lt: scalar, lte: scalar }).partial();

export const filter = z
  .strictObject({
    sources: strings.describe("Paths of documents"),
    folders: strings,
    formats: strings.describe("Such as pdf or docx"),
    tags: strings,
    from: z.string().describe("The first date to include: YYYY, YYYY-MM or YYYY-MM-DD"),
    to: z.string().describe("The last date to include"),
    metadata: z.record(z.string(), z.union([value, bounds])),
  })
  .partial()
  .optional()
  .describe("A document must meet every condition. Any entry of a list will do.");

export const source = z.string().describe("The document's path, as search and list give it");
export const offset = z.int().min(0).default(0).describe("How many to pass over");

const PLACE = { page: number, slide: number, sheet: text, chapter: text, rows: span, lines: span };

export const part = z.object({ ...PLACE, start: z.number(), text: z.string() });

export const passage = z.object({
  source: z.string(),
  title: z.string(),
  date: text,
  url: text,
  headings: strings,
  ...part.shape,
  metadata,
});

export const document = z.object({
  source: z.string(),
  title: z.string(),
  format: z.string(),
  date: text,
  author: text,
  url: text,
  tags: strings,
  metadata,
  pageCount: number,
  textBytes: z.number(),
  warnings: z.array(z.object({ message: z.string() })),
});

export const heading = z.object({
  text: z.string(),
  depth: z.number(),
  start: z.number(),
  page: number,
});

export const verdict = z
  .enum(["none", "weak", "strong"])
  .describe("How likely the passages are to bear on the question");
