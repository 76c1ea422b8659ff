import assert from "node:assert/strict";
import { readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { SLOW } from "../support/faults/scenarios.js";
import { CHAPTERS, page, SITE } from "../support/site.js";

async function build(t, files, flags = []) {
  const site = await scratchFolder(t, files);
  const { status, json } = await citelet(["site", site, ...flags]);
  assert.equal(status, 0, JSON.stringify(json));
  const library = await Library.open(join(site, "citelet"), { readOnly: true, keywordOnly: true });
  t.after(() => library.close());
  const find = async (query) =>
    (await library.search(query, { typos: false })).hits.map(({ source }) => source);
  const skipped = Object.fromEntries(json.skipped.map(({ source, reason }) => [source, reason]));
  return { site, json, library, find, skipped };
}

async function contents(folder) {
  const files = {};
  for (const path of (await readdir(folder, { recursive: true })).toSorted()) {
    if ((await stat(join(folder, path))).isFile()) files[path] = await readFile(join(folder, path));
  }
  return files;
}

const isSame = (a, b) => {
  assert.deepEqual(Object.keys(a), Object.keys(b));
  for (const path of Object.keys(a)) assert.ok(a[path].equals(b[path]), path);
};

test("only real pages are indexed, without the site's name or navigation", async (t) => {
  const moved = "<p>This edition is no longer here. Please see the current one.</p>";
  const stubs = ["Apples", "Pears", "Plums", "Figs", "Limes"].map((name) => [
    `old/${name}.html`,
    page(name, `<h1>${name}</h1>${moved}`),
  ]);
  const { site, library, find, skipped } = await build(t, {
    ...SITE,
    ...Object.fromEntries(stubs),
    "404.html": page("Lost", "<p>Nothing grows here.</p>"),
    "moved.html": `<meta http-equiv="Refresh" content="0; URL=guide/harvest.html"><p>Redirecting</p>`,
    "live.html": page("Live", "<p>The thermometer reads well.</p>", {
      head: `<meta http-equiv="refresh" content="30">`,
    }),
    "draft.html": page("Draft", "<p>Unripe thoughts.</p>", {
      head: `<meta name="ROBOTS" content="nofollow,NOINDEX">`,
    }),
    "all.html": page(
      "Everything",
      Object.values(CHAPTERS)
        .map(([, body]) => body)
        .join(""),
    ),
    "guide/harvest-copy.html": SITE["guide/harvest.html"],
    "app.html": `<!doctype html><div id="root"></div><script>render("hidden")</script>`,
  });
  assert.deepEqual(skipped, {
    "404.html": "error-page",
    "all.html": "compilation",
    "app.html": "empty",
    "draft.html": "noindex",
    "guide/harvest-copy.html": "copy",
    "moved.html": "redirect",
    ...Object.fromEntries(stubs.map(([path]) => [path, "stub"])),
  });
  assert.deepEqual(
    (await library.list()).map(({ title, url }) => [title, url]),
    [
      ["Frost", "guide/frost%20%26%20hail%20%231.html"],
      ["Grafting", "guide/grafting.html"],
      ["Harvest", "guide/harvest.html"],
      ["Pruning", "guide/pruning/"],
      ["Welcome", "./"],
      ["Live", "live.html"],
    ],
  );
  assert.deepEqual(await find("handbook wheelbarrow copyright"), []);
  const [hit] = (await citelet(["search", join(site, "citelet"), "secateurs"])).json.hits;
  assert.deepEqual([hit.source, hit.anchor], ["guide/pruning/index.html", "tools"]);
});

test("pages that all have the site's title are named by their headings", async (t) => {
  const plain = (name) =>
    `<title>Orchard</title><h1>Orchard</h1><h2>${name}</h2><p>Notes on ${name}.</p>`;
  const { library } = await build(t, {
    "a.html": plain("Apples"),
    "b.html": plain("Beans"),
    "c.html": plain("Cherries"),
  });
  assert.deepEqual(
    (await library.list()).map(({ title }) => title),
    ["Apples", "Beans", "Cherries"],
  );
});

test("the versions of a page are not taken for a template", async (t) => {
  const versions = Array.from({ length: 12 }, (_, n) => [
    `v${n}/a.html`,
    `<title>Setup</title><h1>Setup</h1><p>Plant the tree.</p><p>Version ${n}</p>`,
  ]);
  const { find } = await build(t, { ...SITE, ...Object.fromEntries(versions) });
  assert.ok((await find("plant")).length >= 10);
});

test("a section that many pages repeat is found once, and its heading stays above other text", async (t) => {
  const command = (_, n) => [
    `command-${n}.html`,
    page(
      `Command ${n}`,
      `<h1>Command ${n}</h1><p>Does job ${n}.</p><h2>Flags</h2><pre>--verbose</pre><h3>Own</h3><p>Takes level${n}.</p>`,
    ),
  ];
  const { library, find } = await build(t, Object.fromEntries(Array.from({ length: 25 }, command)));
  assert.deepEqual(await find("verbose"), ["command-0.html"]);
  const [hit] = (await library.search("level24")).hits;
  assert.deepEqual(hit.headings, ["Command 24", "Flags", "Own"]);
});

test("reference pages that share a name and most of their text all stay", async (t) => {
  const shared = "<h2>Methods</h2><p>" + "Walks the rows in turn. ".repeat(20) + "</p>";
  const reference = (name, n) => [
    `${name}/iter.html`,
    page(`Iter in ${name}`, `<h1>Iter</h1><p>Of ${name}${".".repeat(n)}</p>${shared}`),
  ];
  const { skipped } = await build(
    t,
    Object.fromEntries(["map", "set", "heap", "list", "deque"].map(reference)),
  );
  assert.deepEqual(skipped, {});
});

test("Pagefind's attributes are honoured", async (t) => {
  const { library, find, skipped } = await build(t, {
    "index.html": page("Welcome", "<p>Unmarked greeting.</p>"),
    "post.html": page(
      "Post",
      `<p>Outside matter.</p><h1 data-pagefind-body id="h">Quinces</h1>
       <article data-pagefind-body data-pagefind-meta="date:2024-05-06, late">
         <p>Golden fruit. <span data-pagefind-ignore>Sponsored <b data-pagefind-filter="kind">Recipe</b></span></p>
         <p data-pagefind-ignore="all" data-pagefind-filter="kind">Secret</p>
         <img src="q.png" alt="Medlar" data-pagefind-index-attrs="alt" data-pagefind-meta="image[src], image_alt[alt]">
         <p data-pagefind-filter="season, kind:Jam, jelly">Autumn</p>
       </article>`,
      { head: `<meta data-pagefind-meta="title[content]" content="On quinces | a post">` },
    ),
  });
  assert.deepEqual(skipped, { "index.html": "unmarked" });
  const [{ title, tags, metadata, date }] = await library.list();
  assert.deepEqual(
    { title, tags, metadata, date },
    {
      title: "On quinces | a post",
      tags: ["kind:Jam, jelly", "kind:Recipe", "season:Autumn"],
      metadata: { date: "2024-05-06, late", image: "q.png", image_alt: "Medlar" },
      date: "2024-05-06",
    },
  );
  assert.deepEqual(await find("outside sponsored secret greeting"), []);
  for (const word of ["golden", "medlar", "autumn"])
    assert.deepEqual(await find(word), ["post.html"]);
});

test("a rebuild gives the same bytes, embeds only what changed, and keeps others' files", async (t) => {
  const cache = await scratchFolder(t);
  const embed = (site, folder = cache) => citelet(["site", site, "--embed", "--cache", folder]);
  const site = await scratchFolder(t, {
    ...SITE,
    "citelet/notes.txt": "mine",
    "citelet/blobs/mine.bin": "mine",
  });
  const out = join(site, "citelet");
  await citelet(["site", site]);
  const plain = await contents(out);

  const first = (await embed(site)).json;
  assert.equal(first.embedded, first.chunks);
  await writeFile(
    join(site, "guide/harvest.html"),
    page("Harvest", "<h1>Harvest</h1><p>Store pears in a cool cellar.</p>"),
  );
  assert.equal((await embed(site)).json.embedded, 1);
  const incremental = await contents(out);
  const { hits } = (await citelet(["search", out, "basement", "--mode", "semantic"])).json;
  assert.equal(hits[0].source, "guide/harvest.html");

  // A cache that lost its blobs is as good as none.
  const [own] = await readdir(cache);
  await rm(join(cache, own, "blobs"), { recursive: true });
  assert.equal((await embed(site)).json.embedded, first.chunks);
  isSame(await contents(out), incremental);

  await writeFile(join(site, "guide/harvest.html"), SITE["guide/harvest.html"]);
  await citelet(["site", site]);
  isSame(await contents(out), plain);
  assert.equal(String(plain["blobs/mine.bin"]) + String(plain["notes.txt"]), "minemine");
  assert.equal((await embed(site, join(site, "cache"))).json.error.code, "usage");
});

test("a bad page fails alone, and a folder with nothing to index says why", async (t) => {
  const site = await scratchFolder(t, {
    ...SITE,
    "photo.html": Buffer.from([0, 1, 2, 0, 0, 255, 3, 0, 9, 0, 0, 0, 7]),
  });
  const { status, json } = await citelet(["site", site]);
  assert.deepEqual(
    [status, json.pages, json.failures.map(({ source }) => source)],
    [2, 5, ["photo.html"]],
  );

  const staging = await scratchFolder(t, {
    "index.html": `<meta name="robots" content="noindex"><p>Soon</p>`,
  });
  const { error } = (await citelet(["site", staging])).json;
  assert.equal(error.code, "no-pages");
  assert.match(error.message, /1 noindex/);
  assert.equal((await citelet(["site", join(staging, "dist")])).json.error.code, "not-found");
});

test("--inject adds one script to each page, once, and changes no other byte", async (t) => {
  const latin = Buffer.from(
    "<html><head><meta charset=latin1></head><body><p>Caf\xe9 $& cider",
    "latin1",
  );
  const { site } = await build(t, { ...SITE, "a/b.html": latin }, ["--inject", "old"]);
  await citelet(["site", site, "--inject", 'nav[title="é"]']);
  const tag = `<script type="module" src="../citelet/widget.js" data-citelet-into="nav[title=&#34;&#233;&#34;]"></script>`;
  assert.equal(
    await readFile(join(site, "a/b.html"), "latin1"),
    latin.toString("latin1").replace("</head>", `${tag}</head>`),
  );
});

test("a site with more files than a host takes is told so", SLOW, async (t) => {
  const pictures = Object.fromEntries(Array.from({ length: 19_990 }, (_, n) => [`${n}.png`, ""]));
  const { json } = await build(t, { ...SITE, ...pictures });
  assert.match(
    json.warnings[0].message,
    new RegExp(`19995 files and its search ${json.files}, .* Host citelet/ elsewhere`),
  );
});
