import type { Curation } from "../types/search.ts";
import { checker, listOf, object, rule, string, type Rule, type Rules } from "./check.ts";

const fields = {
  synonyms: listOf("groups", listOf("strings", string)),
  pins: listOf("pins", object({ query: string, source: string }, "data")),
} satisfies Rules<Curation>;

/** A misspelt field that was ignored would wipe out what had been set. */
const known = rule("an object with only synonyms and pins", (value) =>
  Object.keys(Object(value)).every((key) => key in fields),
);

export const curation: Rule = (value, at) => object(fields)(known(value, at), at);
export const checkCuration = checker<Curation>(curation, "curation", "invalid-input");
