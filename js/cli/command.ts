import type { ParseArgsConfig } from "node:util";

export type Flags = Record<string, string | string[] | boolean | undefined>;

export interface Outcome {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise, unless empty. */
  text: string;
  exitCode?: number;
}

/** One subcommand. `main.ts` parses its arguments, prints its outcome and reports its errors. */
export interface Command {
  /** The arguments and flags, as shown after the command's name. */
  usage: string;
  summary: string;
  /** The least and the most positional arguments. */
  arity: [number, number];
  flags: NonNullable<ParseArgsConfig["options"]>;
  /** `flags.json` is set when the outcome will be printed as JSON. Progress goes to standard error. */
  run(positionals: string[], flags: Flags): Promise<Outcome>;
}
