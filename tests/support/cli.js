import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../pkg/cli.js", import.meta.url));

/** Runs the built command with `--json`. */
export function citelet(args, { env, input } = {}) {
  const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 };
  return new Promise((resolve, reject) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args, "--json"],
      options,
      (error, stdout, stderr) => {
        try {
          resolve({ status: error?.code ?? 0, json: JSON.parse(stdout), stderr });
        } catch {
          reject(new Error(`citelet ${args.join(" ")} printed no JSON:\n${stdout}\n${stderr}`));
        }
      },
    );
    if (input !== undefined) child.stdin.end(input);
  });
}

const scratch = [];
process.on("exit", () => scratch.forEach((path) => rmSync(path, { recursive: true, force: true })));

/** A folder holding `files` (path to content). It outlasts the test `t`, whose libraries close late. */
export async function scratchFolder(t, files = {}) {
  const folder = await mkdtemp(join(tmpdir(), "citelet-"));
  t.after(() => scratch.push(folder));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}
