// Site search beside Pagefind, on the Rust book, on a site ten times its size, and on one of 20,000 pages.

import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readdir, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../../tests/support/browser.js";
import { CLI } from "../../tests/support/cli.js";
import { serveFolder } from "../../tests/support/host.js";
import { compare, mean, median, sum } from "../support/report.js";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const execute = promisify(execFile);
const BUILDS = { book: 3, large: 3, many: 1 };
const MANY_PAGES = 20_000;
/** Smaller pages are redirects, and larger ones list a trait's implementations by the thousand. */
const [LEAST_BYTES, MOST_BYTES] = [1000, 50_000];
const TARGETS = { keywords: 0.95, typos: 0.9, questions: 0.75 };

const TOOLS = {
  citelet: {
    build: (site, ...flags) => execute(process.execPath, [CLI, "site", site, ...flags]),
    page: `<script type="module" src="/citelet/widget.js"></script><citelet-search inline></citelet-search>`,
    result: "[role=option]",
    async top({ queries, withModel }) {
      const site = await (await import("/citelet/search.js")).openSite();
      if (withModel) await site.loadModel();
      const found = [];
      for (const query of queries)
        found.push((await site.search(query, { limit: 5 })).pages.map(({ url }) => url));
      return found;
    },
  },
  pagefind: {
    build: (site) =>
      execute(
        here(`node_modules/@pagefind/${process.platform}-${process.arch}/bin/pagefind_extended`),
        ["--site", site],
      ),
    page: `<link href="/pagefind/pagefind-ui.css" rel="stylesheet"><script src="/pagefind/pagefind-ui.js"></script>
      <div id="search"></div><script>new PagefindUI({ element: "#search", showImages: false })</script>`,
    result: "a.pagefind-ui__result-link",
    async top({ queries }) {
      const { search } = await import("/pagefind/pagefind.js");
      const urls = async (query) =>
        Promise.all(
          (await search(query)).results
            .slice(0, 5)
            .map(async (result) => (await result.data()).url),
        );
      return Promise.all(queries.map(urls));
    },
  },
};

async function pagesOf(folder) {
  const paths = (await readdir(folder, { recursive: true }))
    .filter((path) => path.endsWith(".html"))
    .sort();
  return Promise.all(
    paths.map(async (path) => ({ path, size: (await stat(join(folder, path))).size })),
  );
}

/** The book as it is; and the book with pages of std, in order, up to ten times its HTML; and the book with pages of core. */
async function makeSites(docs, scratch, log) {
  const [book, large] = [join(scratch, "book"), join(scratch, "large")];
  await cp(join(docs, "book"), book, { recursive: true });
  await cp(book, large, { recursive: true });
  const bookPages = await pagesOf(book);
  const bookBytes = sum(bookPages.map(({ size }) => size));
  let [count, bytes] = [bookPages.length, bookBytes];
  for (const { path, size } of await pagesOf(join(docs, "std"))) {
    if (bytes >= 10 * bookBytes) break;
    await cp(join(docs, "std", path), join(large, "std", path));
    [count, bytes] = [count + 1, bytes + size];
  }
  log(
    `book: ${bookPages.length} pages, ${(bookBytes / 1e6).toFixed(1)} MB; large: ${count} pages, ${(bytes / 1e6).toFixed(1)} MB`,
  );
  const many = join(scratch, "many");
  await cp(book, many, { recursive: true });
  const usual = (await pagesOf(join(docs, "core"))).filter(
    ({ size }) => size > LEAST_BYTES && size < MOST_BYTES,
  );
  const added = usual.slice(0, MANY_PAGES - bookPages.length);
  for (const { path } of added) await cp(join(docs, "core", path), join(many, "core", path));
  log(
    `many: ${bookPages.length + added.length} pages, ${((bookBytes + sum(added.map(({ size }) => size))) / 1e6).toFixed(1)} MB`,
  );
  return { book, large, many };
}

async function buildSeconds(site, builds) {
  const times = { citelet: [], pagefind: [] };
  for (let round = 0; round < builds; round++) {
    for (const [name, tool] of Object.entries(TOOLS)) {
      await rm(join(site, name), { recursive: true, force: true });
      const start = performance.now();
      await tool.build(site);
      times[name].push((performance.now() - start) / 1000);
    }
  }
  return [median(times.citelet), median(times.pagefind)];
}

/** Runs `work` on a page that has the tool's search box, in a browser with an empty cache. */
async function visit(browser, site, tool, work) {
  const host = await serveFolder(site, {
    pages: { "/bench": `<!doctype html><html lang="en"><body>${tool.page}` },
  });
  const page = await browser.newPage();
  try {
    await page.goto(`${host.url}bench`);
    return await work(page, host);
  } finally {
    await page.close();
    await once(host.close(), "close");
  }
}

/** A new visitor's download so far, after each query's results. Pagefind packs its index itself. */
function kilobytes(browser, site, tool, queries) {
  return visit(browser, site, tool, async (page, host) => {
    const totals = [];
    for (const query of queries) {
      await page.locator("input").first().fill(query);
      await page.locator(tool.result).first().waitFor();
      await host.quiet();
      const bodies = [...host.served].filter(([path]) => path !== "/bench").map(([, body]) => body);
      const sizes = bodies.map((body) =>
        Math.min(body.length, gzipSync(body, { level: 9 }).length),
      );
      totals.push(sum(sizes) / 1000);
    }
    return totals;
  });
}

/** The mean download for a visitor's first search, and for their second. */
async function firstAndNext(browser, site, entries) {
  const [firsts, nexts] = [[], []];
  for (let at = 0; at + 1 < entries.length; at += 5) {
    const queries = [entries[at].query, entries[at + 1].query];
    const [first, both] = await kilobytes(browser, site, TOOLS.citelet, queries);
    firsts.push(first);
    nexts.push(both - first);
  }
  return [mean(firsts), mean(nexts)];
}

async function share(browser, site, tool, entries, log, withModel) {
  const queries = entries.map(({ query }) => query);
  const found = await visit(browser, site, tool, (page) =>
    page.evaluate(tool.top, { queries, withModel }),
  );
  const isRight = ({ pages }, at) =>
    found[at].some((url) =>
      pages.some((page) => new URL(url, "http://site").pathname.startsWith(`/${page}`)),
    );
  const missed = entries.filter((entry, at) => !isRight(entry, at));
  if (tool === TOOLS.citelet) missed.forEach(({ query }) => log(`missed: ${query}`));
  return 1 - missed.length / entries.length;
}

export async function run({ options, log }) {
  const sysroot = () => dirname(dirname(execFileSync("rustup", ["which", "rustc"]).toString()));
  const docs = options["rust-docs"] ?? join(sysroot(), "share/doc/rust/html");
  const queries = JSON.parse(await readFile(here("queries/rust-book.json"), "utf8"));
  const scratch = await mkdtemp(join(tmpdir(), "citelet-bench-"));
  const browser = await launchChromium();
  try {
    const sites = await makeSites(docs, scratch, log);
    const rows = [];
    const weights = {};
    for (const [name, site] of Object.entries(sites)) {
      const [ours, peer] = await buildSeconds(site, BUILDS[name]);
      rows.push(compare(`Build, ${name}`, "s", ours, "Pagefind", peer, 1));
      const files = async (tool) => (await readdir(join(site, tool), { recursive: true })).length;
      rows.push(
        compare(
          `Files written, ${name}`,
          "",
          await files("citelet"),
          "Pagefind",
          await files("pagefind"),
        ),
      );
      const sizes = { citelet: [], pagefind: [] };
      for (const { query } of queries.keywords.filter((_, at) => at % 5 === 0)) {
        for (const tool of Object.keys(TOOLS))
          sizes[tool].push(...(await kilobytes(browser, site, TOOLS[tool], [query])));
      }
      weights[name] = mean(sizes.citelet);
      rows.push(
        compare(
          `Download to first results, ${name}`,
          "KB",
          weights[name],
          "Pagefind",
          mean(sizes.pagefind),
          1,
        ),
      );
    }
    const growth = weights.large / weights.book;
    rows.push({
      work: "Download, large over book",
      ours: growth,
      target: "under 2",
      met: growth < 2,
    });

    const peers = {};
    const quality = async (work, kind, least, withModel) => {
      const ours = await share(browser, sites.book, TOOLS.citelet, queries[kind], log, withModel);
      const peer = (peers[kind] ??= await share(
        browser,
        sites.book,
        TOOLS.pagefind,
        queries[kind],
        log,
      ));
      rows.push({
        work,
        ours,
        peerName: "Pagefind",
        peer,
        target: `at least ${least}`,
        met: ours >= least,
      });
    };
    for (const [kind, least] of Object.entries(TARGETS))
      await quality(`Top five, ${kind}`, kind, least);
    const mixed = [...queries.keywords, ...queries.questions];
    const plain = await firstAndNext(browser, sites.book, mixed);
    await TOOLS.citelet.build(
      sites.book,
      "--embed",
      "--cache",
      join(tmpdir(), "citelet-bench-vectors"),
    );
    const withWords = await firstAndNext(browser, sites.book, mixed);
    for (const [at, [which, most]] of Object.entries({ first: 120, next: 40 }).entries()) {
      const ours = withWords[at] - plain[at];
      const work = `KB more with word vectors, ${which} search`;
      rows.push({ work, ours, target: `at most ${most}`, met: ours <= most });
    }
    for (const [kind, least] of Object.entries(TARGETS))
      await quality(`Top five, ${kind}, with word vectors`, kind, least);
    await quality("Top five, questions, with the model", "questions", 0.9, true);
    return rows;
  } finally {
    await browser.close();
    await rm(scratch, { recursive: true, force: true });
  }
}
