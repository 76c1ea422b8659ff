// What the app does about deletion, damage, eviction and a full quota.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { hostUnderPath, useApp } from "../support/app.js";
import { scratchFolder } from "../support/cli.js";
import { dumpDatabase, restoreDatabase } from "../support/faults/database.js";
import { storedText, textIn } from "../support/faults/scenarios.js";
import { FIXTURES } from "../support/fixtures.js";
import { until } from "../support/until.js";

const suite = useApp();
const open = (t, options) => suite.open(t, { models: false, serviceWorkers: "block", ...options });

async function libraryNames({ page }) {
  const databases = await page.evaluate(() => indexedDB.databases());
  return databases.flatMap(({ name }) => /^citelet:(.*)/.exec(name)?.[1] ?? []);
}

const importZip = (app, buffer) =>
  app.pick(() => app.fromLibraryMenu("Import a library"), {
    name: "Old.zip",
    mimeType: "application/zip",
    buffer,
  });

test("deleting, repairing and keeping a library", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      if (!navigator.storage) return;
      // No test can make the browser agree.
      navigator.storage.persisted = async () => "agrees" in localStorage;
      navigator.storage.persist = async () => (
        (localStorage.asked = true),
        "agrees" in localStorage
      );
    });
  const app = await open(t, { prepare });
  const { page } = app;
  const [name] = await libraryNames(app);
  const dump = () => page.evaluate(dumpDatabase, name);
  const folder = await scratchFolder(t, {
    "fruit/apples.txt": "Apples ripen in autumn.",
    "fruit/plums.txt": "Plums ripen in summer.",
  });
  async function addFolder() {
    await app.pick(() => app.fromMenu("Add documents", "Folder"), `${folder}/fruit`);
    await page.getByText("2 documents", { exact: true }).waitFor();
  }

  await t.test(
    "it asks for persistent storage, and warns for as long as that is refused",
    async () => {
      const warning = app.button("The browser may erase this library");
      assert.equal(await warning.count(), 0);
      await addFolder();
      assert.ok(await page.evaluate(() => localStorage.asked));
      await warning.click();
      await app.dialog.getByText(/^[1-9][\d.]* [kM]B used$/).waitFor();
      await app.button("Ask the browser to keep them").click();
      await app.dialog.getByText(/may erase your libraries.*It declined/).waitFor();
      await page.evaluate(() => (localStorage.agrees = true));
      await app.button("Ask the browser to keep them").click();
      await app.dialog.getByText(/has agreed to keep/).waitFor();
      await app.confirm("Close");
      assert.equal(await warning.count(), 0);
    },
  );

  await t.test("a deleted folder is not found after a reload, and can be added again", async () => {
    await app.add({ "keep.txt": "Stones last." });
    for (const file of ["apples.txt", "plums.txt"]) await page.getByLabel(`Select ${file}`).check();
    await app.button("Remove selected").click();
    await app.confirm("Remove");
    await app.reload();
    const answer = await app.ask("When do plums ripen?");
    await answer.getByText("No evidence").waitFor();
    await until(
      "the removed text to be purged",
      async () => !/ripen/.test(storedText(await dump())),
    );

    await page.getByLabel("Select keep.txt").check();
    await app.button("Remove selected").click();
    await app.confirm("Remove");
    await addFolder();
    assert.match(await (await app.ask("When do plums ripen?")).innerText(), /in summer/);
  });

  async function damage(isWanted) {
    const spoilt = Object.entries((await dump()).blobs).filter(([, bytes]) =>
      isWanted(textIn([Buffer.from(bytes, "base64")])),
    );
    await page.evaluate(restoreDatabase, [
      name,
      { blobs: Object.fromEntries(spoilt.map(([id]) => [id, ""])) },
    ]);
    return spoilt.map(([id]) => id);
  }

  await t.test("a search that meets damage names it and offers a repair", async () => {
    const [id] = await damage((text) => text.includes("\x04plum") && !text.includes("Plums"));
    await app.reload();
    await app.button("Search").click();
    await page.getByLabel("Search the documents").fill("plums ");
    await page
      .getByRole("alert")
      .getByText(/^Part \w{32} of the library is damaged/)
      .waitFor();
    await app.button("Repair the library").click();
    await app.dialog.getByText(id).waitFor();
    await app.dialog.getByText("Every document is whole again.").waitFor();
    await app.assertAccessible();
    await app.confirm("Close");
    assert.match((await app.search("plums"))[0], /in summer/);
    await app.fromLibraryMenu("Check and repair");
    await page.getByText("The library is whole.").first().waitFor();
  });

  await t.test("so does a library that does not open, and what was lost is named", async () => {
    await damage((text) => text.includes("Apples ripen"));
    await page.evaluate(restoreDatabase, [name, { state: { manifest: btoa("citelet\x01") } }]);
    await page.reload();
    await page.getByText("This library cannot be opened").waitFor();
    await app.button("Repair the library").click();
    await app.dialog.getByRole("alert").getByText("fruit/apples.txt").waitFor();
    await app.confirm("Close");
    await app.ready();
  });
});

test("an import that fills the quota, or is cut short, leaves nothing behind", async (t) => {
  const source = await Library.open(await scratchFolder(t), { keywordOnly: true });
  await source.add([
    new File([`<p>Large.</p><!-- ${randomBytes(3e6).toString("base64")} -->`], "large.html"),
  ]);
  const zip = Buffer.from(await (await source.export()).arrayBuffer());
  await source.close();

  const prepare = async (context) => {
    const devtools = await context.newCDPSession(await context.newPage());
    await devtools.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(suite.server.url).origin,
      quotaSize: 2e6,
    });
  };
  const app = await open(t, { prepare });
  const { page } = app;
  await app.add({ "keep.txt": "Stones last." });
  const names = await libraryNames(app);
  await importZip(app, zip);
  await page
    .getByText(/The browser has no more room/)
    .first()
    .waitFor();
  assert.deepEqual(await libraryNames(app), names);

  // With the new library's lock never granted, the import stops once it has made its database.
  await page.context().route(
    "**/workers/engine.js",
    async (route) => {
      const response = await route.fetch();
      const body = `navigator.locks.request = () => new Promise(() => {});${await response.text()}`;
      await route.fulfill({ response, body });
    },
    { times: 1 },
  );
  await importZip(app, FIXTURES[0].zip);
  await until(
    "the import to make its database",
    async () => (await libraryNames(app)).length !== names.length,
  );
  await app.reload();
  await page.getByText("The import of “Old” was interrupted.").first().waitFor();
  assert.deepEqual(await libraryNames(app), names);
  assert.match((await app.search("stones"))[0], /keep\.txt/);
});

test("offline with the model gone from the cache, keyword search works and the app says why", async (t) => {
  const host = await hostUnderPath(t, suite.server.url);
  const app = await suite.open(t, { url: host.url });
  const { page } = app;
  await importZip(app, FIXTURES[0].zip);
  await page.getByText("5 documents", { exact: true }).waitFor();
  await until(
    "a search by meaning to work",
    async () => /handbook\.md/.test((await app.search("where does my automobile go "))[0]),
    { everyMilliseconds: 200 },
  );
  await app.button("Settings").click();
  await app.dialog.getByRole("group", { name: "The app" }).getByText("Available").waitFor();

  host.isUp = false;
  await page.context().setOffline(true);
  assert.ok(await page.evaluate(() => caches.delete("citelet-models")));
  await app.reload();
  await app.button("Search").click();
  await page.getByLabel("Search the documents").fill("garage ");
  await page.getByText(/^Only keywords were searched\. The model all-MiniLM-L6-v2 is/).waitFor();
  await page.getByRole("list", { name: "Results" }).getByText("handbook.md").waitFor();
});
