// The app on a library whose list is far longer than what it fetches at a time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { serveApp, useApp } from "../support/app.js";
import { scratchFolder } from "../support/cli.js";
import { SLOW } from "../support/faults/scenarios.js";

const COUNT = 3000;
const suite = useApp();

test("a long list is scrolled, walked, filtered, selected and tagged", SLOW, async (t) => {
  const folder = await scratchFolder(t);
  const library = await Library.open(folder, { keywordOnly: true });
  const record = (_, at) => ({
    id: at === 2 ? "agenda.txt" : `box ${at % 2}/memo ${at}`,
    text: `Memo number ${at}, on crate${at}.`,
  });
  await library.add(Array.from({ length: COUNT }, record));
  const zip = Buffer.from(await (await library.export({ name: "Archive" })).arrayBuffer());
  await library.close();

  const app = await suite.open(t);
  const { page } = app;
  const file = { name: "archive.zip", mimeType: "application/zip", buffer: zip };
  await app.pick(() => app.fromLibraryMenu("Import a library"), file);
  await page.getByText("3,000 documents", { exact: true }).waitFor();
  const select = (name) => page.getByLabel(`Select ${name}`, { exact: true });

  await t.test("rows arrive as they are scrolled to, and the keys reach the last", async () => {
    await select("memo 0").focus();
    await page.locator(".virtual-list").evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
    await select("memo 1").waitFor();
    assert.ok(await select("memo 0").evaluate((box) => box === document.activeElement));
    await page.keyboard.press("End");
    await page.locator('[aria-label="Select memo 2999"]:focus').waitFor();
    await app.assertAccessible();
  });

  await t.test("all that a name matches can be selected and tagged at once", async () => {
    await page.getByLabel("Filter documents by name").fill("BOX 1/");
    await page.getByText("1,500 documents", { exact: true }).waitFor();
    await page.getByLabel("Select all").click();
    await page.getByText("1,500 selected").waitFor();
    await app.button("Tag selected").click();
    await app.dialog.getByLabel("Tags").fill("odd");
    await app.confirm("Add tags");
    await page.getByLabel("Select all").click();
    await page.getByLabel("Filter documents by name").fill("");
    await page.getByText("3,000 documents", { exact: true }).waitFor();
    await page.getByRole("group", { name: "Limit to tags" }).getByText("odd").click();
    await page.getByText("1,500 documents", { exact: true }).waitFor();
    assert.match((await app.search("memo 1777"))[0], /crate1777/);
  });

  await t.test("the menu offers to erase a replaced version for as long as it waits", async () => {
    await app.drop({ "agenda.txt": "The meeting is put off." });
    await app.confirm("Replace");
    await app.fromLibraryMenu("Erase replaced versions");
    await page.getByText("The earlier versions are erased.").first().waitFor();
    await app.reload();
    await page.getByText(/^[13],[05]00 documents$/).waitFor();
    await app.button(/^Library /).click();
    await page.getByRole("menuitem", { name: "Check and repair" }).waitFor();
    assert.equal(await page.getByRole("menuitem", { name: /^Erase/ }).count(), 0);
  });

  await t.test("served from its folder, its packs pass through the service worker", async (t) => {
    const server = await serveApp([folder]);
    t.after(server.close);
    const served = await suite.open(t, { url: server.url });
    await served.page.waitForFunction(() => navigator.serviceWorker.controller);
    await served.reload();
    assert.match((await served.search("crate2024"))[0], /Memo number 2024/);
  });
});
