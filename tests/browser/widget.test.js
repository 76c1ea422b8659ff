import assert from "node:assert/strict";
import { readdir, writeFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { launchChromium } from "../support/browser.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { serveFolder } from "../support/host.js";
import { page as html, SITE } from "../support/site.js";

const MODULE = `<script type="module" src="citelet/widget.js"></script>`;
const STRICT = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** Builds the site, hosts it under /project/, and opens a page with `markup`. */
async function visit(t, markup, { files = SITE, flags = [], lang = "en", ...hosting } = {}) {
  const site = await scratchFolder(t, files);
  assert.equal((await citelet(["site", site, ...flags])).status, 0);
  const pages = {
    "/project/find": `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Find</title><main><h1>Find</h1>${markup}</main>`,
  };
  const host = await serveFolder(site, { prefix: "/project/", pages, ...hosting });
  const page = await browser.newPage();
  t.after(() => page.close().then(host.close));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`${host.url}find`);
  const [input, results] = [
    page.getByRole("combobox").first(),
    page.getByRole("listbox").getByRole("option"),
  ];
  async function search(query) {
    await input.fill(query);
    await page.locator("[part=panel][aria-busy=false]").waitFor();
    return results.locator("[part=title]").allTextContents();
  }
  const loaded = (pattern) => [...host.served.keys()].filter((path) => pattern.test(path));
  return { site, page, host, input, results, search, requests, loaded };
}

async function violations(page) {
  await page.evaluate(axe.source);
  const report = await page.evaluate(() => globalThis.axe.run());
  return report.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test("the dialog loads nothing until used, and works by keyboard under a sub-path and a strict policy", async (t) => {
  const { page, host, results, search, loaded } = await visit(
    t,
    `${MODULE}<citelet-search></citelet-search>`,
    {
      headers: { "content-security-policy": STRICT },
    },
  );
  await host.quiet();
  assert.deepEqual(loaded(/citelet/), ["/project/citelet/widget.js"]);

  await page.keyboard.press("Control+k");
  assert.deepEqual(
    await search("pruning"),
    ["Pruning", "Tools", "Grafting"],
    "the page of that name leads",
  );
  assert.deepEqual(await search("secat"), ["Pruning › Tools"]);
  assert.deepEqual(await results.locator("mark").allTextContents(), ["secateurs"]);
  assert.equal((await search("rootsotck"))[0], "Grafting");
  assert.match(await page.getByRole("status").textContent(), /“rootstock”/);
  assert.equal((await search("How do I protect blossom on a cold night?"))[0], "Frost");
  assert.equal(
    await results.first().getAttribute("href"),
    `${host.url}guide/frost%20%26%20hail%20%231.html`,
  );
  await search("onerror");
  assert.match(await results.first().textContent(), /<img src=x/);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(await violations(page), []);
  assert.deepEqual(await search("zzzz"), []);
  assert.deepEqual(loaded(/engine|stemmers|neural/), []);

  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("dialog").count(), 0);
  await page.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type("sharpen blade");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${host.url}guide/pruning/#tools`);
});

test("the inline box has filters, details, labels and more results, from a classic script", async (t) => {
  const post = (n) => [
    `post-${n}.html`,
    html(
      `Post ${n}`,
      `<p data-pagefind-filter="kind:${n % 2 ? "odd" : "even"}">Cider batch number ${n}.</p><i data-pagefind-filter="size:${n < 4 ? "small" : "large"}" data-pagefind-meta="barrel:B${n}"></i>`,
    ),
  ];
  const files = Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map(post));
  const markup = `<script src="citelet/widget.js"></script><citelet-search inline label-more="Mehr" style="--citelet-background: rgb(250, 240, 230)"></citelet-search>`;
  const { page, results, search } = await visit(t, markup, { files });
  assert.equal((await search("cider")).length, 5);
  await page.getByRole("button", { name: "Mehr" }).click();
  await results.nth(6).waitFor();
  await page.getByLabel("kind").selectOption("odd");
  await page.getByLabel("size").selectOption("small");
  assert.deepEqual((await search("cider batch")).toSorted(), ["Post 1", "Post 3"]);
  await page.getByText("barrel: B3").waitFor();
  const panel = page.locator("[part=panel]");
  assert.equal(
    await panel.evaluate((element) => getComputedStyle(element).backgroundColor),
    "rgb(250, 240, 230)",
  );
  assert.deepEqual(await violations(page), []);
});

test("the headless API searches the page's language, with its stemmer", async (t) => {
  const files = {
    "en.html": html("Cider", "<p>Pressing cider. Guests are greeted with приветствиями.</p>", {
      lang: "en-US",
    }),
    "de.html": html("Cider", "<p>Cider aus alten Gärten.</p>", { lang: "de" }),
    "cn.html": html("Cider", "<p>苹果酒</p>", { lang: "zh-CN" }),
    "tw.html": html("Cider", "<p>蘋果酒</p>", { lang: "zh-TW" }),
  };
  const find = (page, query, options) =>
    page.evaluate(
      async ([query, options]) => {
        const site = await (await import("./citelet/search.js")).openSite(options);
        return (await site.search(query, { prefix: false })).pages
          .map(({ source }) => source)
          .toSorted();
      },
      [query, options],
    );
  const { page } = await visit(t, "", { files, lang: "de-AT" });
  assert.deepEqual(await find(page, "cider"), ["de.html"]);
  assert.deepEqual(await find(page, "Gartens"), ["de.html"]);
  assert.deepEqual(await find(page, "cider", { language: "zh-TW" }), ["tw.html"]);
  assert.deepEqual(await find(page, "cider", { language: "en" }), ["en.html"]);
  assert.equal((await find(page, "cider", { language: "all" })).length, 4);

  const english = await visit(t, "", { files: { "en.html": files["en.html"] } });
  assert.deepEqual(await find(english.page, "guest"), ["en.html"]);
  assert.deepEqual(english.loaded(/stemmers/), []);
  assert.deepEqual(await find(english.page, "приветствию"), ["en.html"]);
});

test("the model loads only on consent, and Ask cites sections", async (t) => {
  const endpoint = await startEndpoint();
  t.after(endpoint.close);
  const markup = `${MODULE}<citelet-search inline endpoint="${endpoint.url}" model="scripted"></citelet-search>`;
  const flags = ["--embed", "--no-word-vectors", "--cache", await scratchFolder(t)];
  const { page, host, results, search, requests, loaded } = await visit(t, markup, { flags });
  assert.deepEqual(await search("freezing temperatures"), []);

  await search("What should I do with the secateurs?");
  await page.getByRole("button", { name: "Ask" }).click();
  const citation = page.getByRole("region", { name: "Answer" }).getByRole("link", { name: "[1]" });
  assert.equal(await citation.getAttribute("href"), `${host.url}guide/pruning/#tools`);
  assert.deepEqual(await violations(page), []);
  assert.deepEqual(loaded(/models|neural/), []);

  await search("freezing temperatures");
  await page.getByRole("button", { name: /Improve search by meaning \(24 MB/ }).click();
  await results.first().getByText("Frost").waitFor({ timeout: 90_000 });
  const unrelated = await page.evaluate(async () => {
    const site = await (await import("./citelet/search.js")).openSite();
    await site.loadModel();
    return (await site.search("quarterly tax invoices")).pages;
  });
  assert.deepEqual(unrelated, []);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(host.url) && !url.startsWith(endpoint.origin)),
    [],
  );
});

test("word vectors find a page by its meaning, with no model and no engine", async (t) => {
  const markup = (more) => `${MODULE}<citelet-search inline ${more}></citelet-search>`;
  const { page, results, search, loaded } = await visit(t, markup(""), { flags: ["--embed"] });
  await search("freezing temperatures");
  await results.first().getByText("Frost").waitFor();
  assert.deepEqual(await search("quarterly tax invoices"), []);
  assert.deepEqual(loaded(/models|neural|engine/), []);
  await page.getByRole("button", { name: /Improve search by meaning/ }).waitFor();

  const off = await visit(t, markup('semantic="off"'), { flags: ["--embed"] });
  assert.deepEqual(await off.search("freezing temperatures"), []);
});

test("a policy without wasm-unsafe-eval, and a missing index, are named", async (t) => {
  const status = async (markup, hosting) => {
    const { page, search } = await visit(t, MODULE + markup, hosting);
    await search("frost");
    return page.getByRole("status").textContent();
  };
  const headers = { "content-security-policy": "default-src 'self'" };
  assert.match(
    await status("<citelet-search inline></citelet-search>", { headers }),
    /'wasm-unsafe-eval'/,
  );
  assert.match(
    await status(`<citelet-search inline index="other/"></citelet-search>`, {
      fallback: "<p>Home",
    }),
    /\/project\/other\/site\.json is missing/,
  );
});

test("an open page follows the site when it is published again", async (t) => {
  const { site, search } = await visit(t, `${MODULE}<citelet-search inline></citelet-search>`);
  await search("zzzz");
  await writeFile(
    `${site}/cider.html`,
    html("Cider", "<p>Press the windfalls after the harvest.</p>"),
  );
  await citelet(["site", site]);
  assert.deepEqual(await search("harvest"), ["Harvest", "Cider"]);
});

test("a visitor is not asked for a key, and Enter that picks a word submits nothing", async (t) => {
  const endpoint = await startEndpoint({ apiKey: "secret" });
  t.after(endpoint.close);
  const { page, host, input, search } = await visit(
    t,
    `${MODULE}<citelet-search inline endpoint="${endpoint.url}" model="scripted"></citelet-search>`,
  );
  await search("pruning apple trees");
  const isTaken = (keyCode) =>
    input.evaluate(
      (box, keyCode) =>
        !box.dispatchEvent(
          new KeyboardEvent("keydown", {
            key: "Enter",
            keyCode,
            ctrlKey: true,
            bubbles: true,
            cancelable: true,
          }),
        ),
      keyCode,
    );
  assert.deepEqual(
    [await isTaken(229), await isTaken(13), page.url()],
    [false, true, `${host.url}find`],
  );
  await page.getByText("Answers are not available right now.").waitFor();
  assert.equal(await page.getByText("API key").count(), 0);
});

test("results lead to a function, to a heading with no id and to each of two namesakes, and mark their words there", async (t) => {
  const filler = "<p>Nothing much.</p>".repeat(80);
  const files = {
    ...SITE,
    "api.html": html(
      "Reference",
      `${MODULE}<h1>Reference</h1><dl><dt id="press.run">run(force=3)<a href="_modules/press.html">[source]</a><a href="#press.run">¶</a></dt><dd>Squeezes pomace.</dd></dl>
      <h2 id="one">Example</h2><p>Ferment the first must.</p><h2 id="two">Example</h2><p>Ferment the second must.</p>
      <h2>Pause</h2>${filler}<h2>Re-racking, later</h2><p>Siphon it off the lees.</p>${filler}`,
    ),
    "genindex.html": html("Index", "<p>run, pomace, pomace</p>"),
    "_modules/press.html": html("Source", "<pre>def run(): pomace</pre>"),
  };
  const markup = `${MODULE}<div style="white-space: nowrap; text-transform: uppercase"><citelet-search inline></citelet-search></div>`;
  const { page, host, results, search } = await visit(t, markup, { files });
  const links = async () =>
    (await results.evaluateAll((all) => all.map(({ href }) => href))).map((url) =>
      url.slice(host.url.length),
    );
  assert.deepEqual(
    [await search("pomace"), await links()],
    [["Reference › press.run"], ["api.html#press.run"]],
  );
  assert.doesNotMatch(await results.first().textContent(), /source|¶/);
  await search("ferment");
  assert.deepEqual((await links()).toSorted(), ["api.html#one", "api.html#two"]);
  const style = await results
    .first()
    .evaluate((one) => [getComputedStyle(one).whiteSpace, getComputedStyle(one).textTransform]);
  assert.deepEqual(style, ["normal", "none"]);

  await search("siphoning lees");
  await results.first().click();
  await page.waitForFunction(() => CSS.highlights.has("citelet-search") && scrollY > 1000);
  const marked = await page.evaluate(() =>
    Array.from(CSS.highlights.get("citelet-search"), (one) =>
      one.startContainer.data.slice(one.startOffset, one.endOffset),
    ),
  );
  assert.deepEqual(marked, ["Siphon", "lees"]);
});

test("a site has weights, sort keys, synonyms and pins, and its box searches once for a query", async (t) => {
  const batch = (name, weight, litres) => [
    `${name}.html`,
    html(
      name,
      `<p data-pagefind-weight="${weight}">Cider of the ${name} year.</p>${litres ? `<i data-pagefind-sort="litres:${litres}"></i>` : ""}`,
    ),
  ];
  const files = Object.fromEntries([
    batch("dry", 0.2, 100),
    batch("wet", 1, 9),
    batch("hot", 5, 20),
    batch("odd", 2),
  ]);
  const curation = {
    synonyms: [["cider", "apple wine"]],
    pins: [{ query: "best year", source: "dry.html" }],
  };
  const flags = [
    "--curation",
    `${await scratchFolder(t, { "c.json": `\ufeff${JSON.stringify(curation)}` })}/c.json`,
  ];
  const { page, search } = await visit(t, `${MODULE}<citelet-search inline></citelet-search>`, {
    files,
    flags,
  });
  assert.deepEqual(await search("cider"), ["hot", "odd", "wet", "dry"]);
  await page.evaluate(async () => {
    const site = Object.getPrototypeOf(await (await import("./citelet/search.js")).openSite());
    const own = site.search;
    globalThis.searches = 0;
    site.search = function (...given) {
      globalThis.searches++;
      return own.apply(this, given);
    };
  });
  assert.deepEqual(await search("apple wines"), ["hot", "odd", "wet", "dry"]);
  assert.equal((await search("the best years"))[0], "dry");
  assert.equal(await page.evaluate(() => globalThis.searches), 2);
  for (const [sort, expected] of [
    ["litres", ["wet", "hot", "dry"]],
    ["litres:desc", ["dry", "hot", "wet"]],
  ]) {
    await page
      .locator("citelet-search")
      .evaluate((element, sort) => element.setAttribute("sort", sort), sort);
    assert.deepEqual(await search("cider"), expected);
  }
});

test("on a site with so much text that its pages are listed in directories, each hit has its own text", async (t) => {
  const section = (n) =>
    `<h2 id="s${n}">Tree ${n}</h2><p>Label${n}x. ${"It bears well. ".repeat(40)}</p>`;
  const row = (first) => Array.from({ length: 100 }, (_, at) => section(first + at)).join("");
  const rows = Array.from({ length: 60 }, (_, n) => [`${n}.html`, html(`Row ${n}`, row(100 * n))]);
  const markup = `${MODULE}<citelet-search inline></citelet-search>`;
  const { site, search, results } = await visit(t, markup, { files: Object.fromEntries(rows) });
  assert.ok((await readdir(`${site}/citelet/blobs`)).length > 500);
  for (const n of [0, 2718, 5999]) {
    assert.equal((await search(`"label${n}x"`))[0], `Row ${Math.floor(n / 100)} › Tree ${n}`);
    assert.match(await results.first().textContent(), new RegExp(`Label${n}x`));
  }
});
