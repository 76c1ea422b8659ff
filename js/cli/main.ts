import { newError, toFailure } from "../runtime/errors.ts";
import { parseArguments, type Command, type Outcome } from "./command.ts";
import { print, printFailure } from "./terminal.ts";

const commands: Record<string, () => Promise<{ command: Command }>> = {
  index: () => import("./index.ts"),
  search: () => import("./search.ts"),
  ask: () => import("./ask.ts"),
  list: () => import("./list.ts"),
  mcp: () => import("./mcp/index.ts"),
  eval: () => import("./eval/index.ts"),
  site: () => import("./site.ts"),
  publish: () => import("./publish.ts"),
  serve: () => import("./serve.ts"),
  models: () => import("./models.ts"),
  extract: () => import("./extract.ts"),
};

async function describe(name: string): Promise<string> {
  const { command } = await commands[name]!();
  return `citelet ${name} ${command.usage}\n    ${command.summary}`;
}

async function help(names: string[]): Promise<Outcome> {
  const entries = await Promise.all(names.map(describe));
  const text = `${entries.join("\n\n")}\n\nWith --json, a command prints one JSON value.`;
  return { json: { help: text }, text };
}

async function run([name, ...args]: string[], wantsJson: boolean): Promise<Outcome> {
  if (name === undefined || ["help", "--help", "-h"].includes(name)) {
    return help(Object.keys(commands));
  }
  if (!Object.hasOwn(commands, name)) {
    throw newError("usage", `There is no command "${name}". Try citelet --help.`);
  }
  const { command } = await commands[name]!();
  const given = parseArguments(name, command, args);
  return given ? command.run(given.positionals, given.flags, wantsJson) : help([name]);
}

const args = process.argv.slice(2);
const wantsJson = args.includes("--json");
// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());
try {
  const outcome = await run(args, wantsJson);
  print(outcome, wantsJson);
  process.exitCode = outcome.exitCode ?? 0;
} catch (error) {
  printFailure(toFailure(error), wantsJson);
  process.exitCode = 1;
}
