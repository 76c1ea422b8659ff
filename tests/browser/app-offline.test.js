// The app as a static folder under a sub-path: offline, updated, and with a published library.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { hostUnderPath, officeFiles, serveApp, useApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";

const suite = useApp();
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

async function openSettings(app) {
  await app.button("Settings").click();
  await app.dialog.getByRole("group", { name: "The app" }).getByText("Available").waitFor();
}

async function goOffline(app, host) {
  host.isUp = false;
  await app.page.context().setOffline(true);
  await app.reload();
}

test("after one visit the app works offline, and an update is all or nothing", async (t) => {
  const host = await hostUnderPath(t, suite.server.url);
  const app = await suite.open(t, { url: host.url });
  const { page } = app;
  await openSettings(app);
  await app.assertAccessible();
  assert.deepEqual(
    host.paths.filter((path) => !path.startsWith("/some/project/")),
    [],
  );
  assert.deepEqual(
    host.paths.filter((path) => /\/ocr\/|tract\.wasm/.test(path)),
    [],
  );

  await t.test("the manifest makes it installable", async () => {
    const devtools = await page.context().newCDPSession(page);
    const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
    const errors = installabilityErrors.map(({ errorId }) => errorId);
    assert.deepEqual(
      errors.filter((id) => id !== "in-incognito"),
      [],
    );
    const { manifest } = await devtools.send("Page.getAppManifest");
    assert.equal(manifest.startUrl, host.url);
  });

  await t.test("offline, it adds files, searches, quotes and draws a page", async () => {
    await goOffline(app, host);
    await app.add(await officeFiles());
    assert.match((await app.search("dishwasher"))[0], /kitchen\.html/);
    const answer = await app.ask("How much notice is needed to end the lease?");
    await app
      .button(/^Source \d: lease\.pdf/, answer)
      .first()
      .click();
    const canvas = app.source.getByRole("group", { name: "Page 2" }).locator("canvas");
    const hasInk = await canvas.evaluate((c) =>
      c
        .getContext("2d")
        .getImageData(0, 0, c.width, c.height)
        .data.some((value) => value < 100),
    );
    assert.ok(hasInk);

    await page.getByText(/New documents are found by keyword only/).waitFor();
    await openSettings(app);
    await app.dialog
      .getByRole("group", { name: "Search by meaning" })
      .getByText("Not yet", { exact: true })
      .waitFor();
    await app.confirm("Close");
  });

  await t.test(
    "a half-deployed version is refused, and a whole one waits for the user",
    async () => {
      const read = async (path) => (await fetch(suite.server.url + path)).text();
      const [html, worker] = [await read("index.html"), await read("sw.js")];
      const nextHtml = html.replace("<body>", '<body data-version="next">');
      const version = () => page.evaluate(() => document.body.dataset.version);
      const update = () =>
        page.evaluate(async () => {
          const registration = await navigator.serviceWorker.ready;
          await registration.update();
          const { installing } = registration;
          if (installing)
            await new Promise((resolve) => installing.addEventListener("statechange", resolve));
          return (installing ?? registration.waiting)?.state === "installed";
        });
      host.isUp = true;
      await page.context().setOffline(false);
      host.files.set("sw.js", worker.replace(sha256(html), sha256(nextHtml)));
      assert.equal(await update(), false);

      host.files.set("index.html", nextHtml);
      host.paths.length = 0;
      assert.equal(await update(), true);
      const fetched = host.paths.filter(
        (path) => !/(sw\.js|config\.json|webmanifest)$|\/models\//.test(path),
      );
      assert.deepEqual(fetched, ["/some/project/index.html"]);
      await app.reload();
      assert.equal(await version(), undefined);

      await Promise.all([page.waitForEvent("load"), app.button("Update").click()]);
      assert.equal(await version(), "next");
      await page.getByText("4 documents", { exact: true }).waitFor();
    },
  );
});

test("a served library is read-only, and shows its originals", async (t) => {
  const folder = await scratchFolder(t, await officeFiles());
  const library = `${await scratchFolder(t)}/library`;
  assert.equal((await citelet(["index", folder, "--out", library, "--keyword-only"])).status, 0);
  const server = await serveApp([library]);
  t.after(server.close);
  const host = await hostUnderPath(t, server.url);
  const app = await suite.open(t, { url: host.url });
  await app.page.getByText("4 documents", { exact: true }).waitFor();
  assert.equal(await app.button("Add documents").count(), 0);
  await app.drop({ "new.txt": "Not wanted." });
  await app.page.getByText("This library is read-only.").first().waitFor();

  await app.row("lease.pdf").getByText("2 pages", { exact: true }).click();
  await app.source.getByRole("group", { name: "Page 1" }).locator("canvas").waitFor();
  await app.button("Download the original").waitFor();
});
