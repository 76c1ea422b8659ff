// Models that are not the app's own: a server that embeds, the browser's, and a stand-in for one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { officeFiles, useApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { hostFolder } from "../support/static-host.js";
import { until } from "../support/until.js";

const suite = useApp();
const FILES = { "leave.txt": "Staff get annual leave.", "pets.txt": "Dogs are welcome." };

test("no text goes to a server that embeds until the user has agreed", async (t) => {
  const endpoint = await startEndpoint();
  t.after(endpoint.close);
  const app = await suite.open(t, { models: false });
  await app.add(FILES);
  await app.fromLibraryMenu("Search model");
  await app.dialog.getByLabel("Model", { exact: true }).selectOption("endpoint");
  await app.dialog.getByLabel("Provider").selectOption("openai-compatible");
  await app.dialog.getByLabel("Address").fill(endpoint.url);
  await app.dialog.getByLabel("Embedding model").fill("scripted");
  await app.button("Save", app.dialog).click();
  await app.dialog.getByText(/^Tick the box/).waitFor();
  await app.assertAccessible();
  assert.deepEqual(endpoint.requests, []);

  await app.dialog.getByLabel(/^Send this library's text to 127/).check();
  await app.confirm("Save");
  await app.reload();
  await app.idle();
  assert.match((await app.search("vacation"))[0], /leave\.txt/);

  const other = await app.anotherTab();
  await other.fromLibraryMenu("Search model");
  await other.dialog.getByLabel("Model", { exact: true }).selectOption("none");
  await other.confirm("Save");
  await app.page.getByText("Nothing leaves this device").waitFor();
  await until("a search that stays in the first tab", async () => {
    const sent = endpoint.requests.length;
    await app.search("dogs");
    return endpoint.requests.length === sent;
  });
});

/** Runs in the page. Chromium's test builds have no model behind the Prompt API. */
function providePromptApi() {
  window.LanguageModel = {
    availability: async () => "available",
    create: async ({ initialPrompts = [] }) => ({
      contextWindow: 4096,
      destroy() {},
      async *promptStreaming(input) {
        const prompt = [...initialPrompts.map(({ content }) => content), input].join();
        yield* prompt.includes("Dogs are welcome") ? ["Yes, dogs ", "are welcome [1]."] : ["No."];
      },
    }),
  };
}

test("the browser's own model writes answers, after a reload too", async (t) => {
  const prepare = (context) => context.addInitScript(providePromptApi);
  const app = await suite.open(t, { models: false, prepare });
  await app.add(FILES);
  await app.button("Connect a model").click();
  await app.button("Use this browser's model").waitFor();
  await app.confirm("Use this browser's model");
  await app.reload();
  const answer = await app.ask("Are dogs welcome?");
  assert.match(await answer.innerText(), /Yes, dogs are welcome/);
  await app
    .button(/^Source 1: pets\.txt/, answer)
    .first()
    .waitFor();
});

test("a publication searches by meaning while its model is on its way", async (t) => {
  const [docs, out] = [await scratchFolder(t, await officeFiles()), await scratchFolder(t)];
  assert.equal((await citelet(["publish", docs, "--out", out])).status, 0);
  const prepare = (context) => context.route("**/models/**", () => {});
  const { url } = await hostFolder(t, out);
  const app = await suite.open(t, { url, prepare, serviceWorkers: "block" });
  assert.match((await app.search("automobile"))[0], /parking\.txt/);
});
