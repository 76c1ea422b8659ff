// What a subcommand is, and how its arguments are read.

import { parseArgs } from "node:util";
import { newError, toFailure } from "../runtime/errors.ts";

/** A kind of flag, whose value is a `T`. All but `read` is for `parseArgs`. */
export interface Flag<T> {
  type: "string" | "boolean";
  multiple?: boolean;
  read?(text: string, flag: string): T;
}

const numeric = (pattern: RegExp, wanted: string): Flag<number> => ({
  type: "string",
  read(text, flag) {
    if (pattern.test(text)) return Number(text);
    throw new Error(`${flag} takes ${wanted}, not "${text}".`);
  },
});

export const boolean: Flag<boolean> = { type: "boolean" };
/** Where it is cast to a narrower type, the library checks the value. */
export const string: Flag<string> = { type: "string" };
export const number = numeric(/^\d*\.?\d+$/, "a number");
export const count = numeric(/^[1-9]\d{0,8}$/, "a whole number above 0");
export const whole = numeric(/^\d{1,9}$/, "a whole number");
export const list: Flag<string[]> = { type: "string", multiple: true };

/** By name in camel case: `keywordOnly` is typed as `--keyword-only`. */
type Flags = Record<string, Flag<unknown>>;

export type Values<F> = { [Name in keyof F]?: F[Name] extends Flag<infer T> ? T : never };

export interface Outcome {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise, unless empty. */
  text: string;
  exitCode?: number;
}

/** One subcommand. `main.ts` prints its outcome and reports its errors. */
export interface Command<F extends Flags = Flags> {
  /** The arguments and flags, as shown after the command's name. */
  usage: string;
  summary: string;
  /** The least and the most positional arguments. */
  arity: [number, number];
  flags: F;
  /** Progress goes to standard error. */
  run(positionals: string[], flags: Values<F>, wantsJson: boolean): Promise<Outcome>;
}

export const defineCommand = <F extends Flags>(command: Command<F>) => command;

const spell = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Gives nothing if help was asked for. */
export function parseArguments(name: string, command: Command, args: string[]) {
  const flags = Object.entries(command.flags);
  const options = Object.fromEntries(flags.map(([key, flag]) => [spell(key), flag]));
  try {
    const { positionals, values } = parseArgs({
      args,
      allowPositionals: true,
      options: { ...options, json: boolean, help: { ...boolean, short: "h" } } as typeof options,
    });
    if (values.help) return undefined;
    if (positionals.length < command.arity[0]) throw new Error("An argument is missing.");
    if (positionals.length > command.arity[1]) throw new Error("There are too many arguments.");
    const given = flags.map(([key, { read }]) => {
      const value = values[spell(key)];
      return [key, read && typeof value === "string" ? read(value, `--${spell(key)}`) : value];
    });
    return { positionals, flags: Object.fromEntries(given) };
  } catch (error) {
    const usage = `Usage: citelet ${name} ${command.usage}`;
    throw newError("usage", `${toFailure(error).message}\n${usage}`);
  }
}
