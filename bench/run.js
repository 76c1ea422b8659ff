// Measures Citelet and its peers in one run, in Chromium. docs/performance.md has the method.
// A section is a file in sections/ that exports `run(bench)` and returns rows for `printTable`.

import { readdir, writeFile } from "node:fs/promises";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { Browsers } from "./support/browsers.js";
import { loadData } from "./support/data.js";
import { printTable } from "./support/report.js";
import { startSite } from "./support/site.js";

const available = (await readdir(new URL("sections/", import.meta.url))).map((file) =>
  file.replace(/\.js$/, ""),
);
const USAGE = `Usage: ./build.sh bench [SECTION…] [FLAG…]

Sections: ${available.join(", ")}; by default all.

  --data DIR       a BEIR folder, such as SciFact; by default the project's own docs
  --passages N     passages to embed (200)
  --documents N    documents to index end to end (1000)
  --chunks N       chunks in the large library (100000); growth goes to ten times that
  --ceiling        have growth go on until the library takes no more
  --library DIR    for vectors: the library/ that publish wrote, to test recall on its vectors
  --questions FILE the questions to ask of that, one to a line
  --rust-docs DIR  Rust's HTML documentation, for the site section; by default rustup's
  --js-flags=FLAGS for V8, such as --no-enable-avx-vnni
  --out FILE       also write the rows as JSON`;

function readArguments() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const sizes = { passages: text("200"), documents: text("1000"), chunks: text("100000") };
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        ...sizes,
        data: text(),
        out: text(),
        library: text(),
        questions: text(),
        ceiling: { type: "boolean" },
        "rust-docs": text(),
        "js-flags": text(),
        help: { type: "boolean" },
      },
    });
    for (const name of Object.keys(sizes)) {
      if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} must be a positive number.`);
      values[name] = Number(values[name]);
    }
    if (!values.library !== !values.questions)
      throw new Error("Give both --library and --questions.");
    const unknown = positionals.find((name) => !available.includes(name));
    if (unknown) throw new Error(`There is no section "${unknown}".`);
    if (!values.help)
      return { options: values, sections: positionals.length ? positionals : available };
    console.log(USAGE);
    process.exit(0);
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(1);
  }
}

const { options, sections } = readArguments();
const data = await loadData(options.data);
const site = await startSite();
const browsers = new Browsers(site, options["js-flags"]);
const bench = { options, data, site, browsers, log: (line) => console.error(`  ${line}`) };
const results = {};
try {
  console.log(
    `${cpus().length} × ${cpus()[0].model}; Chromium ${await browsers.version()}; ${data.name}`,
  );
  for (const name of sections) {
    console.error(`bench: ${name}`);
    const load = loadavg()[0];
    results[name] = await (await import(`./sections/${name}.js`)).run(bench);
    console.log(`\n${name} (load average before it: ${load.toFixed(1)})\n`);
    printTable(results[name]);
    if (options.out) await writeFile(options.out, JSON.stringify(results, null, 2));
  }
} finally {
  await browsers.close();
  site.close();
}
