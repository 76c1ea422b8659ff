// Writes pkg/THIRD-PARTY-LICENSES.txt, for every crate and npm package that is built into pkg/.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** They build or test, and nothing of them ships. Any other package is taken to be bundled. */
const TOOLS =
  /^(@types\/.*|@ai-sdk\/.*|@langchain\/.*|@modelcontextprotocol\/client|ai|axe-core|dependency-cruiser|esbuild|oxlint|pdf-lib|playwright-core|prettier|puppeteer-core|typescript|vite|webpack)$/;

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

function textsIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name))
    .map(({ name }) => name)
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8").replaceAll("\r", "").trim());
}

function crates() {
  const flags = ["--format-version=1", "--locked", "--filter-platform=wasm32-unknown-unknown"];
  const metadata = JSON.parse(
    execFileSync("cargo", ["metadata", ...flags], { maxBuffer: 2 ** 28 }),
  );
  const packages = new Map(metadata.packages.map((crate) => [crate.id, crate]));
  const nodes = new Map(metadata.resolve.nodes.map((node) => [node.id, node]));
  const isMacro = (id) => packages.get(id).targets.some(({ kind }) => kind.includes("proc-macro"));
  const linked = new Set(metadata.workspace_members.filter((id) => id.includes("citelet-web-")));
  for (const id of linked) {
    for (const { pkg, dep_kinds } of nodes.get(id).deps) {
      if (dep_kinds.some(({ kind }) => kind === null) && !isMacro(pkg)) linked.add(pkg);
    }
  }
  return [...linked]
    .map((id) => packages.get(id))
    .filter(({ source }) => source)
    .map((crate) => ({ ...crate, texts: textsIn(dirname(crate.manifest_path)) }));
}

function npmPackages() {
  const { devDependencies } = readJson("package.json");
  const names = new Set(Object.keys(devDependencies).filter((name) => !TOOLS.test(name)));
  const found = [];
  for (const name of names) {
    const folder = join("node_modules", name);
    if (!existsSync(folder)) throw new Error(`${name} is not installed`);
    const { version, license, author, repository, dependencies } = readJson(
      `${folder}/package.json`,
    );
    for (const dependency of Object.keys(dependencies ?? {})) names.add(dependency);
    const authors = [author?.name ?? author ?? []].flat();
    const texts = textsIn(folder);
    found.push({
      name,
      version,
      license,
      authors,
      repository: repository?.url ?? repository,
      texts,
    });
  }
  return found;
}

const all = [...crates(), ...npmPackages()].sort((a, b) => (a.name < b.name ? -1 : 1));
const byText = new Map();
const lines = all.map(({ name, version, license, authors, repository, texts }) => {
  if (!license && texts.length === 0) throw new Error(`${name} states no licence`);
  for (const text of texts) byText.set(text, [...(byText.get(text) ?? []), name]);
  const credit = texts.length === 0 && authors.length > 0 && `by ${authors.join(", ")}`;
  return [`${name} ${version}`, license, credit, repository].filter(Boolean).join("  ");
});
const sections = [
  `Citelet\n\n${readFileSync("LICENSE", "utf8").trim()}`,
  `It includes the following software. The licence texts that come with it follow.\n\n${lines.join("\n")}`,
  readFileSync("scripts/embedded-licences.txt", "utf8").trim(),
  ...[...byText].map(([text, names]) => `${[...new Set(names)].join(", ")}\n\n${text}`),
];
writeFileSync("pkg/THIRD-PARTY-LICENSES.txt", `${sections.join(`\n\n${"=".repeat(80)}\n`)}\n`);
