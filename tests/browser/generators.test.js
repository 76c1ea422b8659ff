// The manual's recipes, on sites that the real generators build.

import assert from "node:assert/strict";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium } from "../support/browser.js";
import { scratchFolder } from "../support/cli.js";
import { SLOW } from "../support/faults/scenarios.js";
import { serveFolder } from "../support/host.js";
import { ROOT, run, snippets } from "../support/package.js";

const MANUAL = "docs/site-generators.md";
const HOME = "# Orchard\n\nAll about growing fruit in a small garden.\n";
const PRUNING = `# Pruning\n\nCut apple trees back in winter.\n\n## Tools\n\nSharpen the secateurs and disinfect the blade between trees, since canker travels on steel from one wound to the next, and is very hard to be rid of.\n`;
const front = (title, text) => `---\ntitle: ${title}\n---\n${text}`;

const SITES = {
  Vite: {
    isQuick: true,
    build: "vite build",
    out: "dist",
    files: {
      "vite.config.js": (config) => config,
      "index.html": `<!doctype html><html lang="en"><title>Orchard</title><main><h1>Orchard</h1><h2 id="tools">Tools</h2><p>Sharpen the secateurs.</p></main>`,
    },
    leadsTo: /\/#tools$/,
  },
  VitePress: {
    build: "vitepress build",
    out: ".vitepress/dist",
    files: {
      ".vitepress/config.js": (config) => config.replace("{ vite", '{ base: "/docs/", vite'),
      "index.md": HOME,
      "guide/pruning.md": PRUNING,
    },
    prefix: "/docs/",
    within: ".VPNavBarSearch",
  },
  Astro: {
    build: "astro build",
    out: "dist",
    files: {
      "astro.config.js": (config) => config,
      "src/pages/index.md": HOME,
      "src/pages/guide/pruning.md": PRUNING,
    },
  },
  Docusaurus: {
    out: "build",
    files: {
      "docusaurus.config.cjs": `module.exports = { title: "Orchard", url: "https://example.com", baseUrl: "/",
        themeConfig: { navbar: { title: "Orchard" } },
        presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]] };`,
      "docs/index.md": HOME,
      "docs/guide/pruning.md": PRUNING,
    },
    within: ".navbar__items--right",
  },
  MkDocs: {
    out: "site",
    files: {
      "mkdocs.yml": "site_name: Orchard\nplugins: []\ntheme: { name: mkdocs, highlightjs: false }",
      "docs/index.md": HOME,
      "docs/guide/pruning.md": PRUNING,
    },
    within: ".navbar .container",
  },
  Sphinx: {
    out: "_build/html",
    files: {
      "conf.py": `import sys; sys.path.insert(0, ".")\nproject = "Orchard"\nextensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode"]`,
      "orchard.py": `def graft(scion):\n    """Join a scion to a rootstock."""\n\nclass Tools:\n    """What a gardener carries."""\n    def sharpen(self, angle=20):\n        """Hone the secateurs."""\n`,
      "index.rst": "Orchard\n=======\n\nGrowing fruit.\n\n.. toctree::\n\n   api\n",
      "api.rst": "Reference\n=========\n\n.. automodule:: orchard\n   :members:\n",
    },
    within: ".sphinxsidebarwrapper",
    leadsTo: /api\.html#orchard\.Tools\.sharpen$/,
  },
  Hugo: {
    out: "public",
    files: {
      "hugo.toml": 'title = "Orchard"\ndisableKinds = ["taxonomy", "term"]',
      "layouts/all.html": `<!doctype html><html lang="en"><head><title>{{ .Title }}</title></head><body><header></header><main>{{ .Content }}</main></body></html>`,
      "content/_index.md": front("Orchard", HOME),
      "content/guide/pruning.md": front("Pruning", PRUNING),
    },
    within: "header",
  },
  mdBook: {
    out: "book",
    files: {
      "book.toml": '[book]\ntitle = "Orchard"\n[output.html.search]\nenable = false',
      "src/SUMMARY.md": "- [Orchard](home.md)\n- [Pruning](guide/pruning.md)",
      "src/home.md": HOME,
      "src/guide/pruning.md": PRUNING,
    },
    within: ".right-buttons",
  },
};

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const manual = await readFile(join(ROOT, MANUAL), "utf8");
const configs = await snippets(MANUAL, "js");

/** A folder with the site's sources, in which Citelet and the generators are installed. */
async function project(t, name, files) {
  const config = configs.find((code) => code.startsWith(`// ${name}:`));
  const filled = Object.entries(files).map(([path, text]) => [
    path,
    text.call ? text(config) : text,
  ]);
  const type = name === "Docusaurus" ? undefined : "module";
  const root = await scratchFolder(
    t,
    Object.fromEntries(
      [["package.json", JSON.stringify({ type })], ...filled].map(([path, text]) => [
        `site/${path}`,
        text,
      ]),
    ),
  );
  const generators = join(
    name === "Vite" ? ROOT : process.env.CITELET_NPM_GENERATORS,
    "node_modules",
  );
  await symlink(generators, join(root, "node_modules"));
  await mkdir(join(root, "site/node_modules/.bin"), { recursive: true });
  await symlink(ROOT, join(root, "site/node_modules/citelet"));
  await symlink(join(ROOT, "pkg/cli.js"), join(root, "site/node_modules/.bin/citelet"));
  return {
    folder: join(root, "site"),
    PATH: join(generators, ".bin") + delimiter + process.env.PATH,
  };
}

for (const [name, site] of Object.entries(SITES)) {
  test(
    `a ${name} site gets a search box that leads to a section`,
    site.isQuick ? {} : SLOW,
    async (t) => {
      const { folder, PATH } = await project(t, name, site.files);
      const command = site.build ?? new RegExp(`^\\| ${name} \\| \`(.*?)\``, "m").exec(manual)[1];
      await run(folder, "sh", ["-c", command], {
        PATH,
        ASTRO_TELEMETRY_DISABLED: "1",
        NO_UPDATE_NOTIFIER: "1",
      });
      const host = await serveFolder(join(folder, site.out), { prefix: site.prefix });
      const page = await browser.newPage();
      t.after(() => page.close().then(host.close));
      await page.route(
        (url) => !url.href.startsWith(host.url),
        (route) => route.abort(),
      );
      await page.goto(host.url);
      const element = page.locator(`${site.within ?? "body"} > citelet-search`);
      await element.getByRole("button", { name: "Search" }).click();
      await page.keyboard.type("secateurs");
      const results = element.getByRole("option");
      await results.first().waitFor();
      assert.equal(await results.count(), 1);
      assert.ok(
        await results.evaluate((one) => one.scrollWidth <= one.clientWidth),
        "the excerpt is cut off",
      );
      if (process.env.CITELET_SCREENSHOTS)
        await page.screenshot({ path: join(process.env.CITELET_SCREENSHOTS, `${name}.png`) });
      await page.keyboard.press("Enter");
      await page.waitForURL(site.leadsTo ?? /guide\/pruning(\/|\.html)#tools$/);
      await element.waitFor();
      await page.waitForFunction(() =>
        [...(CSS.highlights.get("citelet-search") ?? [])].some(
          ({ startContainer }) => startContainer.isConnected,
        ),
      );
    },
  );
}
