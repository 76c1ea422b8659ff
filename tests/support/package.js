// Installing the package as a user would, and reading the manual's snippets.

import { execFile } from "node:child_process";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const { CITELET_CACHE, XDG_CACHE_HOME = join(homedir(), ".cache") } = process.env;
const env = {
  ...process.env,
  // Named, so that a test may move the home folder.
  CITELET_CACHE: CITELET_CACHE ?? join(XDG_CACHE_HOME, "citelet"),
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
  npm_config_prefer_offline: "true",
  // npx must never fetch a package of this name.
  npm_config_yes: "false",
};

/** Resolves to standard output, and rejects if the command fails. */
export async function run(cwd, command, args, more = {}) {
  const options = { cwd, env: { ...env, ...more }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** The blocks of code in one language. */
export async function snippets(page, language) {
  const text = await readFile(join(ROOT, page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    (match) => match[1],
  );
}

export async function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(join(folder, path, ".."), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}

export async function installInto(folder, from) {
  await writeFiles(folder, { "package.json": '{ "private": true, "type": "module" }' });
  await run(folder, "npm", ["install", from]);
}

/** Commits the checkout's files as they are now to a new repository, and returns its URL. */
export async function repositoryIn(folder) {
  const listed = await run(ROOT, "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const path of listed.split("\0").filter((path) => path && existsSync(join(ROOT, path)))) {
    await cp(join(ROOT, path), join(folder, path));
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  await run(folder, "git", ["init", "--quiet"]);
  await run(folder, "git", ["add", "--all"]);
  await run(folder, "git", [...author, "commit", "--quiet", "--no-gpg-sign", "--message", "All"]);
  return `git+file://${folder}`;
}
