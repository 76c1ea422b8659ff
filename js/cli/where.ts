// The flag `--where`, as a filter.

import { newError, toFailure } from "../runtime/errors.ts";
import type { Filter } from "../types/search.ts";

const BOUNDS = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" };
const COMPARISON = /^([^!<>=]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*)$/s;

export function readWhere(text: string): Filter {
  if (text.trimStart().startsWith("{")) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw newError("invalid-filter", `--where has faulty JSON: ${toFailure(error).message}`);
    }
  }
  const [, key, operator, value = ""] = COMPARISON.exec(text.trim()) ?? [];
  if (!key)
    throw newError(
      "invalid-filter",
      `--where takes a comparison such as kind=faq or year>=2020, or a filter in JSON, not "${text}".`,
    );
  const bound = BOUNDS[operator as keyof typeof BOUNDS];
  const filter = { metadata: { [key]: bound ? { [bound]: value } : value } };
  return operator === "!=" ? { not: filter } : filter;
}
