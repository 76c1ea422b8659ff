// Filters, and the dates and metadata that they test.

import { newError } from "../runtime/errors.ts";
import type { AnyFilter, Bounds, Filter } from "../types/search.ts";
import { checker, listOf, object, recordOf, rule, string } from "./check.ts";
import type { Rule, Rules } from "./check.ts";

/** It stops a filter that holds itself. */
const MAX_DEPTH = 16;

const isDate = (value: unknown): value is Date => value instanceof Date && !isNaN(+value);

const orDate =
  (other: Rule): Rule =>
  (value, at) =>
    isDate(value) ? value.toISOString() : other(value, at);

export const date = orDate(rule("a string or a valid Date", (it) => typeof it === "string"));

const scalar = orDate(
  rule(
    "a string, a finite number, true, false or a valid Date",
    (it) => ["string", "boolean"].includes(typeof it) || Number.isFinite(it),
  ),
);

const isList = (value: unknown) => Array.isArray(value) || value instanceof Set;
const metadataValue: Rule = (value, at) =>
  (isList(value) ? listOf("values", scalar) : scalar)(value, at);

export const metadata = recordOf(metadataValue);

const given = rule("given", (it) => it !== undefined && it !== null);

const bounds = object(
  { gt: scalar, gte: scalar, lt: scalar, lte: scalar } satisfies Rules<Bounds>,
  "filter",
);

const condition: Rule = (value, at) => {
  if (typeof value !== "object" || value instanceof Date || isList(value))
    return metadataValue(value, at);
  const checked = bounds(value, at) as Bounds;
  if (Object.keys(checked).length > 0) return checked;
  throw newError("invalid-filter", `${at.name} needs a bound: gt, gte, lt or lte.`);
};

/** `{ owner: undefined }` is more likely a slip than a wish for everyone's documents. */
const conditions: Rule = (value, { name }) => {
  const at = { name, code: "invalid-filter" } as const;
  const checked = recordOf(condition)(value, at);
  const entries = value instanceof Map ? [...value] : Object.entries(value as object);
  for (const [key, wanted] of entries) given(wanted, { ...at, name: `${at.name}.${key}` });
  return checked;
};

const strings = listOf("strings", string);

function filterAt(depth: number): Rule {
  const inner: Rule = (value, at) => {
    if (depth < MAX_DEPTH) return filterAt(depth + 1)(value, at);
    throw newError("invalid-filter", `Filters can be nested ${MAX_DEPTH} deep at most.`);
  };
  const member: Rule = (value, at) => inner(given(value, { ...at, code: "invalid-filter" }), at);
  return object(
    {
      sources: strings,
      folders: strings,
      formats: strings,
      tags: strings,
      tagGroups: listOf("arrays of strings", strings),
      languages: strings,
      from: date,
      to: date,
      metadata: conditions,
      not: inner,
      any: listOf("filters", member),
      all: listOf("filters", member),
    } satisfies Rules<Filter>,
    "filter",
  );
}

export const filter = filterAt(0);
export const nestedFilter: Rule = (value, { name }) =>
  filter(value, { name, code: "invalid-filter" });
export const checkFilter = checker<AnyFilter>(filter, "filter", "invalid-filter");
