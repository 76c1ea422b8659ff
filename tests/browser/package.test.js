// The package, installed outside the checkout, running the manual's snippets on every kind of host.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { PATIENCE } from "../support/app.js";
import { launchChromium } from "../support/browser.js";
import { SLOW } from "../support/faults/scenarios.js";
import { defaultModels, hubFile } from "../support/models.js";
import { installInto, repositoryIn, ROOT, run, snippets, writeFiles } from "../support/package.js";
import { pdf, text } from "../support/pdf.js";
import { hostFolder } from "../support/static-host.js";

const [readme] = await snippets("README.md", "js");
const [api] = await snippets("docs/api.md", "js");
const [importMap] = await snippets("docs/api.md", "html");
const PRINTED = [
  /^lease\.txt Either party must give sixty days' notice\.$/m,
  /^lease “.*sixty days.*” \[1\]$/im,
];
const SCRIPT = '<script type="module" src="./main.js"></script>';
/** It needs pdf.js, and one of its character maps. */
const JAPANESE = [...pdf([text("新幹線", 72, 200, { font: "Japanese" })])];

const scratch = await mkdtemp(join(tmpdir(), "citelet-package-"));
const project = join(scratch, "project");
let browser;

before(async () => {
  const [{ filename }] = JSON.parse(
    await run(ROOT, "npm", ["pack", "--json", "--pack-destination", scratch]),
  );
  await installInto(project, join(scratch, filename));
  await writeFiles(project, {
    "readme.js": readme,
    "api.js": api,
    "main.js": `
      import { Library } from "citelet";
      globalThis.Library = Library;
      globalThis.runSnippets = () => import("./readme.js").then(() => import("./api.js"));`,
    "index.html": SCRIPT,
    "plain.html": importMap + SCRIPT,
  });
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  await rm(scratch, { recursive: true, force: true });
});

/** The hub is played here. It has the embedder only once `hub.isUp` is set. */
async function openPage(t, url) {
  const context = await browser.newContext();
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE);
  const hub = { isUp: false };
  await context.route("https://huggingface.co/**", async (route) => {
    const body = hub.isUp && (await hubFile(new URL(route.request().url()).pathname));
    return route.fulfill({
      status: body ? 200 : 404,
      body: body || "",
      headers: { "access-control-allow-origin": "*" },
    });
  });
  const page = await context.newPage();
  await page.goto(url);
  await page.waitForFunction(() => globalThis.Library);
  return { page, hub };
}

/** Adds a PDF and a record, and gives the source of the best hit, or the failure. */
function find(page, query, options) {
  return page.evaluate(
    async ([query, options, bytes]) => {
      try {
        const library = await Library.open("more", options);
        const files = [
          new File([Uint8Array.from(bytes)], "train.pdf"),
          { id: "pets", text: "Dogs are welcome." },
        ];
        const [failed] = (await library.add(files)).failed;
        if (failed) return failed.error;
        await library.idle();
        return (await library.search(query)).hits[0]?.source;
      } catch ({ code, message }) {
        return { code, message };
      }
    },
    [query, options, JAPANESE],
  );
}

async function assertWorksAt(t, url) {
  const { page, hub } = await openPage(t, url);
  const printed = await page.evaluate(async () => {
    const lines = [];
    console.log = (...values) => lines.push(values.join(" "));
    await runSnippets();
    return lines.join("\n");
  });
  for (const line of PRINTED) assert.match(printed, line);
  assert.equal(await find(page, "新幹線", { keywordOnly: true }), "train.pdf");
  return { page, hub };
}

test("the README's commands run through npx, as do site and serve", async (t) => {
  const commands = (await snippets("README.md", "sh")).find((code) =>
    code.includes("npx citelet index"),
  );
  await writeFiles(scratch, {
    "home/contracts/lease.md": "Either party must give sixty days of notice.\n",
  });
  const printed = await run(project, "bash", ["-ec", commands], { HOME: join(scratch, "home") });
  assert.match(printed, /1 added.*1\. lease\.md.*sixty days.*\[1\].*Published 1 document/s);

  await writeFiles(project, {
    "site/index.html": "<title>Home</title><p>Welcome to the manual.</p>",
  });
  assert.match(await run(project, "npx", ["citelet", "site", "site"]), /Indexed 1 page/);

  const args = ["--no", "citelet", "serve", "knowledge-base", "--port", "0"];
  const server = spawn("npx", args, {
    cwd: project,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  server.stderr.pipe(process.stderr);
  t.after(() => process.kill(-server.pid));
  const [url] = /http\S+/.exec(await once(server.stdout, "data"));
  assert.equal((await (await fetch(`${url}config.json`)).json()).library, "library/");
});

test("the snippets run under Node, and pass a strict type check", async () => {
  for (const [index, name] of ["readme.js", "api.js"].entries()) {
    assert.match(await run(project, "node", [name]), PRINTED[index]);
  }
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
    types: [],
  };
  await writeFiles(project, {
    "typed/readme.ts": readme,
    "typed/api.ts": `${api}\n// @ts-expect-error\nlibrary.search(1);`,
    "typed/search.ts":
      'import { openSite } from "citelet/search"; await (await openSite()).search("a");',
    "typed/tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  await run(project, join(ROOT, "node_modules/.bin/tsc"), ["--project", "typed"]).catch(
    ({ stdout }) => assert.fail(stdout),
  );
});

test("with no bundler, under a sub-path", async (t) => {
  const host = await hostFolder(t, project);
  await assertWorksAt(t, `${host.url}plain.html`);
});

test("from a second origin, with errors that name what a host or a policy lacks", async (t) => {
  const cdn = await hostFolder(t, project, { "access-control-allow-origin": "*" });
  const site = await hostFolder(t, project);
  await writeFiles(project, { "cdn.html": importMap.replace("./", cdn.url) + SCRIPT });
  await assertWorksAt(t, `${site.url}cdn.html`);
  assert.deepEqual(
    site.paths.filter((path) => path.includes("citelet")),
    [],
  );

  const origin = new URL(cdn.url).origin;
  const under = async (policy) => {
    site.headers = { "content-security-policy": policy };
    return find((await openPage(t, `${site.url}cdn.html`)).page, "新幹線", { keywordOnly: true });
  };
  const scripts = `script-src 'self' 'unsafe-inline' ${origin}`;
  const workers = `worker-src blob: ${origin}; connect-src ${origin}`;
  assert.equal(await under(`${scripts} 'wasm-unsafe-eval'; ${workers}`), "train.pdf");
  const blocked = await under(`${scripts}; ${workers}`);
  assert.equal(blocked.code, "wasm-blocked");
  assert.match(blocked.message, /'wasm-unsafe-eval'/);
  assert.match(
    (await under(`${scripts} 'wasm-unsafe-eval'`)).message,
    /workers\/engine\.js.*worker-src/,
  );
});

test("in Vite's dev server", async (t) => {
  const options = { root: project, configFile: false, logLevel: "error" };
  const server = await vite.createServer({
    ...options,
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  t.after(() => server.close());
  await server.listen();
  await assertWorksAt(t, server.resolvedUrls.local[0]);
});

test("built by Vite, with the model from the hub", async (t) => {
  await vite.build({
    root: project,
    configFile: false,
    logLevel: "error",
    base: "/project/",
    build: { reportCompressedSize: false },
  });
  const host = await hostFolder(t, join(project, "dist"));
  const { page, hub } = await assertWorksAt(t, host.url);
  assert.deepEqual(
    host.paths.filter((path) => /tract|tesseract|traineddata/.test(path)),
    [],
  );
  hub.isUp = true;
  assert.equal(await find(page, "may I keep a puppy?", {}), "pets");
});

async function pack(entry, folder, options) {
  const stats = await promisify(webpack)({
    context: project,
    entry,
    mode: "production",
    // Minifying pdf.js a second time would be most of this file's time.
    optimization: { minimize: false },
    performance: false,
    output: { path: join(project, folder), filename: options ? "main.cjs" : "main.js" },
    ...options,
  });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
}

test("built by webpack, with the site's own models", SLOW, async (t) => {
  await pack("./main.js", "packed");
  await writeFiles(project, { "packed/index.html": '<script src="main.js"></script>' });
  await symlink((await defaultModels()).root, join(project, "packed/models"));
  const { page } = await assertWorksAt(t, (await hostFolder(t, join(project, "packed"))).url);
  assert.equal(await find(page, "may I keep a puppy?", { modelFolder: "models" }), "pets");
});

test("importing it on a server does nothing, whichever build is picked", async () => {
  await writeFiles(project, {
    "server.js":
      'import "citelet/search"; import { Library } from "citelet"; console.log(typeof Library.open);',
  });
  await pack("./server.js", "server", { target: "node" });
  const browserBuild =
    'console.log(typeof (await import("./node_modules/citelet/pkg/index.js")).Library.open)';
  for (const args of [
    ["server.js"],
    ["server/main.cjs"],
    ["--input-type=module", "--eval", browserBuild],
  ]) {
    assert.equal(await run(project, "node", args), "function\n");
  }
});

test(
  "an install from git builds the same files, with the licences of what they bundle",
  SLOW,
  async () => {
    const fromGit = join(scratch, "from-git");
    await installInto(fromGit, await repositoryIn(join(scratch, "repository")));
    const filesIn = async (folder) =>
      (await readdir(join(folder, "node_modules/citelet"), { recursive: true })).sort();
    assert.deepEqual(await filesIn(fromGit), await filesIn(project));
    assert.deepEqual(
      (await readdir(join(fromGit, "node_modules"))).filter((name) => name[0] !== "."),
      ["citelet"],
    );

    await writeFiles(fromGit, { "docs/pets.txt": "Dogs are welcome.\n" });
    await run(fromGit, "npx", ["citelet", "index", "docs", "--out", "library", "--keyword-only"]);
    assert.match(
      await run(fromGit, "npx", ["citelet", "ask", "library", "Are dogs welcome?", "--no-rerank"]),
      /pets\.txt/,
    );

    const licences = await readFile(
      join(fromGit, "node_modules/citelet/pkg/THIRD-PARTY-LICENSES.txt"),
      "utf8",
    );
    for (const name of [
      "tract-onnx",
      "html5ever",
      "pdfjs-dist",
      "@preact/signals-core",
      "fflate",
    ]) {
      assert.match(licences, new RegExp(`^${name} \\d`, "m"));
    }
    assert.match(licences, /SIL Open Font License/i);
  },
);
