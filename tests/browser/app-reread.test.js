// The app's offer to read again what an older version read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useApp } from "../support/app.js";
import { EXPORT, PASSWORD } from "../support/first-reader.js";
import { FIXTURES } from "../support/fixtures.js";

const suite = useApp();

async function openWith(t, zip, options) {
  const app = await suite.open(t, { models: false, serviceWorkers: "block", ...options });
  // The fixtures have vectors, and these tests need no model for them.
  await app.page.route("**/models/**", (route) => route.abort());
  const file = { name: "Old.zip", mimeType: "application/zip", buffer: zip };
  await app.pick(() => app.fromLibraryMenu("Import a library"), file);
  const offer = app.page.getByRole("region", { name: "Documents that an older version read" });
  await offer.waitFor();
  return { app, offer };
}

test("the offer can be put off, and taken up from a document's details or the menu", async (t) => {
  const { app, offer } = await openWith(t, FIXTURES[0].zip);
  assert.match(await offer.innerText(), /read 3 documents/);
  await app.assertAccessible();
  await app.button("Not now").click();
  await offer.waitFor({ state: "detached" });
  assert.match(await app.page.locator(":focus").innerText(), /Add documents/);
  await app.reload();
  await app.row("keys.csv").waitFor();
  assert.equal(await offer.count(), 0);

  await app.button("Details of keys.csv").click();
  await app.confirm("Read again");
  await app.page.locator(".toast", { hasText: "1 document was read again." }).waitFor();
  await app.fromLibraryMenu("Read documents again");
  await app.page.locator(".toast", { hasText: "2 documents were read again." }).waitFor();
  await app.button(/^Library /).click();
  assert.doesNotMatch(await app.page.getByRole("menu").innerText(), /again/);
});

test("on a phone, what needs a password or OCR is named, and gets it", async (t) => {
  const { app, offer } = await openWith(t, EXPORT);
  const { page } = app;
  await page.setViewportSize({ width: 360, height: 640 });
  await page.locator("#drawer-button").click();
  const { x, width } = await offer.boundingBox();
  assert.ok(x >= 0 && x + width <= 360);
  await app.button("Read again").click();
  await page.getByText("5 documents keep their earlier text.").waitFor();

  await app.button("See why").click();
  assert.match(await app.dialog.innerText(), /OCR[^]*mixed\.pdf[^]*password[^]*locked\.pdf/);
  await app.assertAccessible();
  await app.dialog.getByLabel("Password").fill("wrong");
  await app.button("Unlock").click();
  await app.dialog.getByRole("alert").waitFor();
  await app.dialog.getByLabel("Password").fill(PASSWORD);
  await app.confirm("Unlock");

  await page.getByText("3 documents keep their earlier text.").waitFor();
  await app.button("See why").click();
  await app.confirm("Read with OCR");
  await app.confirm("Read with OCR");
  await page.getByText(/earlier text\./).waitFor({ state: "detached" });
  assert.equal(await offer.count(), 0);
});

test("a citation follows its passage when the document's text changes", async (t) => {
  const app = await suite.open(t, { models: false });
  const lease = (opening, days) =>
    `# Lease\n\n## Parties\n\n${opening}\n\n## Notice\n\nEither party may end the lease by giving ${days} days of written notice to the other.\n`;
  await app.add({ "lease.md": lease("Two firms.", "3045") });
  const answer = await app.ask("How many days of written notice end the lease?");
  async function openAfter(text) {
    await app.drop({ "lease.md": text });
    await app.confirm("Replace");
    await app.row("lease.md").getByText(`${text.length} bytes`).waitFor();
    await app
      .button(/^Source \d/, answer)
      .first()
      .click();
    return app.source.getByLabel("Document text").locator("mark").innerText();
  }

  assert.match(
    await openAfter(lease("Two firms of this town.", "3045")),
    /^Either.*3045.*other\.$/,
  );
  assert.equal(await app.source.getByText(/has changed/).count(), 0);
  await app.button("Close panel").click();

  assert.match(await openAfter(lease("Two.", "45")), /^Either.* 45 .*other\.$/);
  await app.source.getByText(/has changed/).click();
  assert.match(await app.source.locator("blockquote").innerText(), /3045/);
  await app.assertAccessible();
});
