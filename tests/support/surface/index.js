// What programs may rely on in a built checkout, as sorted lines of text.

import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { typeLines } from "./types.js";

const PROSE = "Either party must give sixty days' notice before the lease ends.";
const FILES = {
  "docs/lease.md": `# Lease\n\n## Ending\n\n${PROSE}\n`,
  "docs/empty.txt": "",
  "site/index.html": `<html lang="en"><title>Lease</title><main><h1>Lease</h1><p>${PROSE}</p></main>`,
  "site/gone.html": '<meta http-equiv="refresh" content="0; url=index.html">',
  "beir/corpus.jsonl": JSON.stringify({ _id: "d", title: "Lease", text: PROSE }),
  "beir/queries.jsonl": JSON.stringify({ _id: "q", text: "notice" }),
  "beir/qrels.tsv": "query-id\tcorpus-id\tscore\nq\td\t1\n",
};
const RUNS = [
  ["extract", "docs/lease.md"],
  ["extract", "absent.md"],
  ["index", "docs", "--out", "library", "--keyword-only"],
  ["search", "library", "notise"],
  ["ask", "library", "How much notice must a party give?", "--no-rerank"],
  ["eval", "beir", "--mode", "keyword"],
  ["site", "site"],
  ["publish", "docs", "--out", "app", "--keyword-only"],
];

function run(root, args, options = {}) {
  return new Promise((resolve) =>
    execFile(process.execPath, [join(root, "pkg/cli.js"), ...args, "--json"], options, (_, out) =>
      resolve(JSON.parse(out)),
    ),
  );
}

function* fieldsOf(path, value) {
  if (Array.isArray(value)) for (const item of value) yield* fieldsOf(`${path}[]`, item);
  else if (value && typeof value === "object") {
    const at = value.name && value.milliseconds !== undefined ? `${path}<${value.name}>` : path;
    for (const [key, field] of Object.entries(value)) yield* fieldsOf(`${at}.${key}`, field);
  } else yield `${path}: ${value === null ? "null" : typeof value}`;
}

async function jsonLines(root) {
  const cwd = await mkdtemp(join(tmpdir(), "citelet-surface-"));
  try {
    for (const [path, text] of Object.entries(FILES)) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), text);
    }
    const env = { ...process.env, CITELET_CACHE: join(cwd, "cache") };
    const lines = [];
    for (const args of RUNS)
      lines.push(...fieldsOf(`json ${args[0]} `, await run(root, args, { cwd, env })));
    return lines;
  } finally {
    await rm(cwd, { recursive: true });
  }
}

async function exportLines(root) {
  const names = async (file) => Object.keys(await import(pathToFileURL(join(root, "pkg", file))));
  return [
    ...(await names("node/index.js")).map((name) => `export citelet ${name}`),
    ...(await names("search.js")).map((name) => `export citelet/search ${name}`),
  ];
}

/** The exports, their types, and the fields that the commands print. */
export async function observe(root, options) {
  const types = typeLines(root, options).map((line) => `type ${line}`);
  return [...new Set([...(await exportLines(root)), ...types, ...(await jsonLines(root))])].sort();
}

/** `flags` are written as they are typed: `--out=x`, `--ocr`. Gives the complaint, if any. */
export async function refusalOf(root, command, flags) {
  return (await run(root, [command, ...flags, "--help"])).error?.message;
}

/** The text of the files under these folders, without tests and generated code. */
export async function sourceText(root, folders) {
  const texts = [];
  for (const folder of folders) {
    for (const name of await readdir(join(root, folder), { recursive: true })) {
      if (/\.(rs|ts)$/.test(name) && !/tests|generated/.test(name))
        texts.push(await readFile(join(root, folder, name), "utf8"));
    }
  }
  return texts.join("\n");
}
