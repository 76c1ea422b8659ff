// What `citelet publish` writes, on a plain static host under a sub-path: online, offline, updated.

import assert from "node:assert/strict";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { officeFiles, useApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { hostFolder } from "../support/static-host.js";
import { until } from "../support/until.js";
import { SLOW } from "../support/faults/scenarios.js";

const suite = useApp();
const blobsAmong = (paths) =>
  [...new Set(paths.flatMap((path) => /blobs\/(.*)/.exec(path)?.[1] ?? []))].sort();

test(
  "a published knowledge base works offline, and an update fetches only what changed",
  SLOW,
  async (t) => {
    const [docs, out] = [await scratchFolder(t, await officeFiles()), await scratchFolder(t)];
    async function publish() {
      const { status, stderr } = await citelet(["publish", docs, "--out", out, "--name", "Office"]);
      assert.equal(status, 0, stderr);
      // These leave out the word vectors, for which a saved copy has the model.
      const library = await Library.open(join(out, "library"), {
        readOnly: true,
        keywordOnly: true,
      });
      return blobsAmong(await library.files().finally(() => library.close()));
    }
    const first = await publish();
    const host = await hostFolder(t, out);
    const elsewhere = [];
    const prepare = (context) =>
      context.on("request", (request) => {
        if (!request.url().startsWith(host.url)) elsewhere.push(request.url());
      });
    const app = await suite.open(t, { url: host.url, prepare });
    const { page } = app;

    const savedBlobs = async () =>
      blobsAmong(
        await page.evaluate(async () => {
          const name = (await caches.keys()).find((name) => name.startsWith("citelet-app library"));
          return (await (await caches.open(name)).keys()).map(({ url }) => url);
        }),
      );
    const row = () => app.dialog.getByRole("group", { name: "This knowledge base" });
    async function reopen(isOnline, drops = isOnline ? undefined : /./) {
      host.drops = drops;
      await page.context().setOffline(!isOnline);
      await app.reload();
    }

    await t.test("looking at the settings downloads no model", async () => {
      await app.button("Settings").click();
      await app.dialog.getByRole("group", { name: "Reranking" }).getByText("Not yet").waitFor();
      await app.confirm("Close");
      assert.deepEqual(
        host.paths.filter((path) => path.includes("models/")),
        [],
      );
    });

    await t.test("once saved, it searches by meaning and shows a PDF's text offline", async () => {
      await app.button("Use it offline").click();
      await app.button("Save for offline").click();
      await row().getByText("Available").waitFor();
      assert.deepEqual(await savedBlobs(), first);
      const devtools = await page.context().newCDPSession(page);
      assert.equal((await devtools.send("Page.getAppManifest")).manifest.name, "Office");

      await reopen(false);
      assert.match((await app.search("where can I put my automobile?"))[0], /parking\.txt/);
      const answer = await app.ask("How much notice is needed to end the lease?");
      await app
        .button(/^Source \d: lease\.pdf/, answer)
        .first()
        .click();
      assert.match(await app.source.locator("mark").first().innerText(), /ninety days/);
      await app.source.getByText("page 2", { exact: true }).waitFor();
      assert.equal(await app.button("Download the original").count(), 0);
    });

    await t.test(
      "its saved copy opens when the host stalls, refuses or wants a login",
      async () => {
        let isLookStalled = false;
        const stall = ({ req }) => void (isLookStalled ||= req.url.endsWith("sw.js"));
        for (const reply of [
          stall,
          (response) => response.writeHead(403).end(),
          (response) => response.writeHead(404).end(),
          (response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Sign in"),
        ]) {
          host.instead = reply;
          await reopen(true);
          assert.match((await app.search("dishwasher"))[0], /kitchen\.html/);
        }
        // The browser's look for a new app may stall for good, which must not hold up the updates below.
        // It makes one look at a time, so one that stalled above is the last.
        host.instead = stall;
        await until("a look for a new app", async () => {
          await page.evaluate(async () => {
            (await navigator.serviceWorker.ready).update().catch(() => {});
          });
          return isLookStalled;
        });
        host.instead = undefined;
      },
    );

    await writeFile(join(docs, "parking.txt"), "Bicycles belong in the courtyard.\n");
    await rm(join(docs, "kitchen.html"));
    const second = await publish();
    const fresh = second.filter((name) => !first.includes(name));
    assert.ok(fresh.length > 0 && fresh.length < second.length);
    host.paths.length = 0;

    await t.test("an update that is cut short leaves the saved version whole", async () => {
      host.drops = new RegExp(fresh.join("|"));
      await page.context().setOffline(false);
      await page.reload();
      await page.getByText("4 documents", { exact: true }).waitFor();
      // The update in the background fails, which must be a message and no uncaught error.
      await page
        .getByRole("region", { name: "Messages" })
        .getByText(/blobs\//)
        .waitFor();
      await reopen(false);
      assert.match((await app.search("dishwasher"))[0], /kitchen\.html/);
    });

    await t.test("a whole update downloads the new blobs and drops the old", async () => {
      // The tab is open already, and notices.
      host.drops = undefined;
      await page.context().setOffline(false);
      await page.evaluate(() => dispatchEvent(new Event("focus")));
      await page.getByText("3 documents", { exact: true }).waitFor();
      await app.button("Settings").click();
      await row().getByText("Available").waitFor();
      assert.deepEqual(blobsAmong(host.paths), fresh);
      assert.deepEqual(
        host.paths.filter((path) => path.startsWith("citelet/")),
        [],
      );
      assert.deepEqual(await savedBlobs(), second);

      await reopen(false);
      await page.getByText("3 documents", { exact: true }).waitFor();
      assert.match((await app.search("bicycles"))[0], /courtyard/);
    });
    assert.deepEqual(elsewhere, []);
  },
);
