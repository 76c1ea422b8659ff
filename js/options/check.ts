// How a value from a caller is checked, and refused in JavaScript's words.

import { closestMatch } from "leven";
import { newError } from "../runtime/errors.ts";

export interface Place {
  /** Such as `filter.sources[2]`. Empty for the options themselves. */
  name: string;
  code: "invalid-option" | "invalid-filter" | "invalid-endpoint" | "invalid-input";
}

/** Gives the value to go on with, or throws. */
export type Rule = (value: unknown, at: Place) => unknown;

/** One for every field, so that a field which the core gains fails to compile until it has one. */
export type Rules<T> = Record<keyof T, Rule>;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function describe(value: unknown, { code }: Place): string {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "an array";
  const kind = isObject(value) ? (value.constructor?.name ?? "Object") : typeof value;
  // Any of an endpoint's values may be a key in the wrong place.
  if (isObject(value) || kind === "function" || code === "invalid-endpoint")
    return kind === "Object" ? "an object" : `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
  return `the ${kind} ${kind === "string" ? JSON.stringify(value).slice(0, 60) : String(value)}`;
}

function refuse(value: unknown, at: Place, wanted: string): never {
  const message = `${at.name || "The options"} must be ${wanted}, but got ${describe(value, at)}.`;
  throw newError(at.code, message);
}

const warned = new Set<string>();

function warnOnce(message: string): void {
  if (!warned.has(message)) console.warn(`Citelet: ${message}`);
  warned.add(message);
}

export const rule =
  (wanted: string, accepts: (value: unknown) => boolean): Rule =>
  (value, at) =>
    accepts(value) ? value : refuse(value, at, wanted);

export const string = rule("a string", (value) => typeof value === "string");
export const number = rule("a number", (value) => typeof value === "number");
export const boolean = rule("true or false", (value) => typeof value === "boolean");
export const callback = rule("a function", (value) => typeof value === "function");

/** The core counts in 32 bits. */
export const whole = (least = 0, most = 2 ** 32 - 1) =>
  rule(
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  );

export const oneOf = (...names: string[]) =>
  rule(`one of "${names.join('", "')}"`, (value) => names.includes(value as string));

/** For a field of `data` that may be absent. */
export const optional =
  (own: Rule): Rule =>
  (value, at) =>
    value === undefined || value === null ? undefined : own(value, at);

export const listOf =
  (what: string, item: Rule): Rule =>
  (value, at) =>
    isObject(value) && Symbol.iterator in value
      ? Array.from(value as Iterable<unknown>, (one, index) =>
          item(one, { ...at, name: `${at.name}[${index}]` }),
        )
      : refuse(value, at, `an array of ${what}`);

export const recordOf =
  (item: Rule): Rule =>
  (value, at) => {
    const record = value instanceof Map ? Object.fromEntries(value) : value;
    const rules = Object.keys(Object(record)).map((key) => [key, item]);
    return object(Object.fromEntries(rules))(record, at);
  };

/** For what the first release took in any type: its programs get a warning, and keep working. */
export const lenient =
  (strict: Rule): Rule =>
  (value, at) => {
    try {
      return strict(value, at);
    } catch (error) {
      warnOnce((error as Error).message);
      return value;
    }
  };

/** `null` counts as absent. With `data`, every field is needed, and others may come with them. */
export function object(rules: Record<string, Rule>, kind?: "filter" | "data"): Rule {
  const known = Object.keys(rules);
  return (value, at) => {
    const given = kind === "data" ? value : (value ?? {});
    if (!isObject(given) || Symbol.iterator in given) return refuse(given, at, "an object");
    const nameOf = (key: string) => (at.name ? `${at.name}.${key}` : key);
    for (const key of kind === "data" ? [] : Object.keys(given)) {
      if (known.includes(key) || (kind !== "filter" && given[key] === undefined)) continue;
      const nearest = closestMatch(key, known, kind === "filter" ? {} : { maxDistance: 3 });
      const unknown = `There is no option ${JSON.stringify(nameOf(key))}`;
      const hint = nearest ? ` Did you mean "${nearest}"?` : "";
      // A filter that is ignored would search, and send to an endpoint, what was to be left out.
      if (kind === "filter") throw newError("invalid-filter", `${unknown}.${hint}`);
      warnOnce(`${unknown}, so it is ignored.${hint}`);
    }
    const present = known.filter((key) => kind === "data" || (given[key] ?? null) !== null);
    const checked = present.map((key) => {
      const field = rules[key]!(given[key], { ...at, name: nameOf(key) });
      return [key, typeof field === "function" ? field.bind(given) : field];
    });
    return Object.fromEntries(checked.filter(([, field]) => field !== undefined));
  };
}

export function checker<T>(own: Rule, name = "", code: Place["code"] = "invalid-option") {
  return (value: T | null | undefined) => own(value, { name, code }) as T;
}

export const optionsOf = <T>(rules: Rules<T>) => checker<T>(object(rules));

export const checkString = (value: string, name: string) =>
  checker<string>(string, name, "invalid-input")(value);
