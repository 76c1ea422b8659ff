// Runs each file in examples/ as its opening comment says. Cargo tests those in Rust.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { PATIENCE } from "../support/app.js";
import { launchChromium } from "../support/browser.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { IS_FULL_RUN } from "../support/faults/scenarios.js";
import { GGUF, installLocalLlm } from "../support/local-llm.js";
import { defaultModels } from "../support/models.js";
import { ROOT, run } from "../support/package.js";
import { hostFolder } from "../support/static-host.js";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const tested = new Set();

function example(name, claim, body) {
  tested.add(name);
  test(`${name} ${claim}`, (t) => body(t, `examples/${name}`));
}

const read = (path) => readFile(join(ROOT, path), "utf8");
const node = (...args) => run(ROOT, process.execPath, args);

async function visit(t, folder, path = "") {
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  await page.goto((await hostFolder(t, folder)).url + path);
  return page;
}

/** Opens the widget, and gives its results. */
async function searchSite(page, query) {
  await page.getByRole("button", { name: /search/i }).click();
  await page.getByRole("combobox").first().fill(query);
  return page.getByRole("listbox").getByRole("option");
}

example("page-with-no-bundler.html", "adds files, and finds them later", async (t, path) => {
  const page = await visit(t, ROOT, path);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.locator("fieldset:not([disabled])").waitFor();
  await page
    .getByLabel("Files")
    .setInputFiles([
      file("lease.txt", "Give sixty days of notice."),
      file("pets.txt", "Dogs are welcome."),
      file("blank.txt", ""),
    ]);
  await page.getByText("2 added. blank.txt: The file is empty.").waitFor();

  await page.reload();
  await page.getByLabel("Query").fill("notice");
  await page.getByRole("button", { name: "Search" }).click();
  const hits = page.getByRole("listitem");
  await hits.first().waitFor();
  assert.deepEqual(await hits.allTextContents(), ["lease.txt: Give sixty days of notice."]);
});

example("widget-on-a-static-site.html", "leads to the right section", async (t, path) => {
  const site = await scratchFolder(t, { "index.html": await read(path) });
  assert.equal((await citelet(["site", site])).json.pages, 1);
  assert.deepEqual((await citelet(["search", join(site, "citelet"), "newsletter"])).json.hits, []);
  const page = await visit(t, site);
  await (await searchSite(page, "secateurs")).filter({ hasText: "secateurs" }).first().click();
  await page.waitForURL(/#pruning$/);
});

example("model-in-the-page.html", "has SmolLM2 write an answer", async (t, path) => {
  if (!IS_FULL_RUN) return t.skip("slow; set CITELET_ALL_FAULTS=1");
  if (!(await installLocalLlm(t, "llama"))) return;
  const page = await visit(t, ROOT, path);
  await page.getByLabel("Model").setInputFiles(GGUF);
  await page.getByRole("button", { name: "Ask" }).click();
  await page.getByText(/^The answer is/).waitFor({ timeout: 4 * PATIENCE });
  const answer = await page.locator("output").innerText();
  t.diagnostic(answer);
  // Neither word is in the question.
  assert.match(answer, /sixty|lease/i);
});

example("node-script.js", "quotes the answer, and reads no file twice", async (t, path) => {
  await defaultModels();
  const folder = await scratchFolder(t, {
    "lease.txt": "Either party must give sixty days of notice to end the lease.",
    "pets.txt": "Dogs are welcome.",
  });
  const files = ["lease.txt", "pets.txt", "absent.txt"].map((name) => join(folder, name));
  const ask = () => node(path, join(folder, "library"), "How much notice must we give?", ...files);
  assert.match(
    await ask(),
    /^2 added.*\nabsent\.txt failed: unreadable-file\n“.*sixty days.*” \[1\]\n\[1\] lease\.txt\n$/,
  );
  assert.match(await ask(), /^0 added, 0 updated, 2 unchanged\n/);
});

example("own-embedder.js", "finds what keywords cannot", async (t, path) => {
  assert.equal(
    await node(path, await scratchFolder(t)),
    "keyword: nothing\nhybrid: Dogs are welcome in the building.\n",
  );
});

async function smallLibrary(t) {
  const root = await scratchFolder(t, {
    "docs/lease.txt": "Give sixty days of notice.",
    "docs/pets.txt": "Dogs are welcome.",
  });
  await citelet(["index", join(root, "docs"), "--out", join(root, "library"), "--keyword-only"]);
  return join(root, "library");
}

example("langchain-retriever.js", "feeds a chain", async (t, path) => {
  const printed = await node(path, await smallLibrary(t), "How much notice?");
  assert.equal(printed, "lease.txt: Give sixty days of notice.\n");
});

example("ai-sdk-tool.js", "gives a model what it searches for", async (t, path) => {
  const call = {
    id: "1",
    type: "function",
    function: { name: "search", arguments: '{"query":"dogs"}' },
  };
  const server = await startEndpoint({
    reply: ({ body: { messages } }) => {
      const { role, content } = messages.at(-1);
      const message = role === "tool" ? { content } : { tool_calls: [call] };
      return { status: 200, body: { choices: [{ message, finish_reason: "stop" }] } };
    },
  });
  t.after(() => server.close());
  const printed = await node(path, await smallLibrary(t), "Pets?", server.url, "scripted");
  assert.deepEqual(JSON.parse(printed).passages, [
    { source: "pets.txt", text: "Dogs are welcome." },
  ]);
});

example("sqlite-records.sql", "keeps a library in step with a table", async (t, path) => {
  const folder = await scratchFolder(t);
  const [database, out] = [join(folder, "help.db"), join(folder, "library")];
  async function mirrorAfter(sql) {
    await run(ROOT, "sqlite3", [database, sql]);
    const input = await run(ROOT, "sqlite3", [database, `.read ${path}`]);
    const { json } = await citelet(["index", "-", "--out", out, "--keyword-only"], { input });
    return [json.added, json.updated, json.removed, json.failed];
  }
  const filled = await mirrorAfter(`
    CREATE TABLE articles (id, title, body, team, views, is_public, updated_at);
    INSERT INTO articles VALUES
      (1, 'Refunds', '## Cards' || char(10) || 'It takes a "week".', 'billing', 40, 1, '2024-03-05 10:00:00'),
      (2, 'Delivery', 'It takes a week.', NULL, 7, 1, NULL);`);
  assert.deepEqual(filled, [2, 0, 0, 0]);
  const { hits } = (await citelet(["search", out, "week", "--where", "views>9"])).json;
  assert.deepEqual(
    hits.map(({ source, date, headings, metadata }) => [source, date, headings, metadata]),
    [["article/1", "2024-03-05", ["Cards"], { team: "billing", views: 40 }]],
  );
  assert.deepEqual(
    await mirrorAfter("UPDATE articles SET views = 8, is_public = id - 1"),
    [0, 1, 1, 0],
  );
});

example("build-site-from-code.js", "writes a working widget and app", async (t, path) => {
  const [site, app] = [await scratchFolder(t), await scratchFolder(t)];
  assert.equal(
    await node(path, site, app),
    "Indexed 2 pages.\nPublishing index.html, pruning.html.\n",
  );

  const page = await visit(t, site);
  await (await searchSite(page, "dormant")).first().click();
  await page.waitForURL(/pruning\.html/);
  await (await visit(t, app)).getByText("Pruning").first().waitFor();
});

test("every example has a test, opens with a comment, and is in the README", async () => {
  const [cargo, readme] = await Promise.all([read("Cargo.toml"), read("README.md")]);
  for (const name of await readdir(join(ROOT, "examples"))) {
    const code = await read(`examples/${name}`);
    const isTestedByCargo =
      cargo.includes(`[[example]]\nname = "${basename(name, ".rs")}"\ntest = true\n`) &&
      code.includes("#[test]");
    assert.ok(tested.has(name) || isTestedByCargo, `${name} has no test`);
    assert.match(code, /^(\/\/|<!--|--)/, `${name} does not say how to run it`);
    assert.ok(readme.includes(`(examples/${name})`), `the README does not link to ${name}`);
  }
});
