// Two tabs of the app, and reloads in the middle of work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "citelet";
import { zipSync } from "fflate";
import { useApp } from "../support/app.js";
import { scratchFolder } from "../support/cli.js";
import { pdf, text } from "../support/pdf.js";
import { SLOW } from "../support/faults/scenarios.js";

const suite = useApp();
const open = (t, options) => suite.open(t, { models: false, ...options });
const locked = () => pdf([text("The vault opens at noon.", 60, 100)], { password: "open" });

/** Files whose text starts with "slow" are read only once the page calls `release`. */
const slowFiles = (context) =>
  context.addInitScript(() => {
    const released = new Promise((resolve) => (window.release = resolve));
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = async function () {
      if ((await this.slice(0, 4).text()) === "slow") await released;
      return arrayBuffer.call(this);
    };
  });

async function newLibrary(app, name) {
  await app.fromLibraryMenu("New library");
  await app.dialog.getByLabel("Name").fill(name);
  await app.confirm("Create");
}

test("what two tabs do to one library both survives", async (t) => {
  const first = await open(t);
  await first.add({ "a.txt": "Alder." });
  const second = await first.anotherTab();
  const tabs = Object.entries({ one: first, two: second });

  await t.test("files that wait for a password", async () => {
    for (const [name, app] of tabs) {
      await app.drop({ [`${name}.pdf`]: locked() });
      await app.button(new RegExp(`${name}.pdf Needs a password`)).waitFor();
    }
    await second.page.getByText("1 file needs your attention").first().waitFor();
    await first.reload();
    for (const [name] of tabs)
      await first.button(new RegExp(`${name}.pdf Needs a password`)).waitFor();
  });

  await t.test("files that wait for a name", async () => {
    for (const [name, app] of tabs) await app.drop({ "a.txt": `Version ${name}.` });
    for (const [, app] of tabs) await app.button("Keep both").waitFor();
    await Promise.all(tabs.map(([, app]) => app.confirm("Keep both")));
    await first.page.getByText("3 documents", { exact: true }).waitFor();
    assert.equal((await first.search("version ")).length, 2);
  });

  await t.test("tags", async () => {
    for (const [name, app] of tabs) {
      await app.button("Details of a.txt").click();
      await app.dialog.getByLabel("Tags").fill(name);
    }
    for (const [, app] of tabs) await app.confirm("Save");
    await first.row("one, two").waitFor();
  });
});

test(
  "each tab keeps its library and its scope, and a deleted library closes in both",
  SLOW,
  async (t) => {
    const first = await open(t);
    await first.add({ "a.txt": "Alder grows by water.", "b.txt": "Birch." });
    await first.page.getByLabel("Select a.txt").check();
    const second = await first.anotherTab();
    await newLibrary(second, "Other");
    await first.reload();
    await first.button("Scope: a.txt").waitFor();
    await second.reload();
    await second.button("Library Other").waitFor();

    await first.ask("Where does alder grow?");
    await first.button(/^Source 1/).click();
    await second.fromLibraryMenu("My documents");
    await second.fromLibraryMenu("Delete library");
    await second.confirm("Delete library");
    await first.button("Library Other").waitFor();
    await first.page.getByText("Alder grows").first().waitFor({ state: "detached" });
    assert.doesNotMatch(
      await first.page.evaluate(() => JSON.stringify([localStorage, sessionStorage])),
      /a\.txt/,
    );
  },
);

test(
  "a replacement that is cut short is named, but not while its tab is at work",
  SLOW,
  async (t) => {
    const first = await open(t, { prepare: slowFiles });
    await first.add({ "a.txt": "Alder." });
    await first.drop({ "a.txt": "slow aspen." });
    await first.confirm("Replace");
    await first.row("Reading").waitFor();
    const second = await first.anotherTab();
    await second.page.getByLabel("Select a.txt").waitFor();
    assert.equal(await second.row("closed").count(), 0);
    first.page.on("dialog", (dialog) => dialog.accept());
    await first.reload();
    for (const app of [first, second]) await app.row("before the new version was saved").waitFor();

    await t.test("and another file that is picked in its place keeps its own name", async () => {
      await first.button(/a\.txt The page was closed/).click();
      await first.pick(() => first.button("Choose the file again").click(), {
        name: "z.txt",
        mimeType: "text/plain",
        buffer: Buffer.from("Zelkova."),
      });
      await first.page.getByLabel("Select z.txt").waitFor();
      assert.match((await first.search("alder "))[0], /a\.txt/);
    });
  },
);

test("an export waits for files, says what it lacks, and comes back as the same library", async (t) => {
  const app = await open(t, { prepare: slowFiles });
  const { page } = app;
  await app.drop({ "locked.pdf": locked(), "late.txt": "slow larch." });
  await app.row("Needs a password").waitFor();
  const zip = await app.download(async () => {
    await app.fromLibraryMenu("Export");
    await page.getByText("once its files are read").first().waitFor();
    await page.evaluate(() => window.release());
  });
  await page
    .getByText("The export lacks 1 file that is not read yet: locked.pdf")
    .first()
    .waitFor();
  const copy = await Library.import(await scratchFolder(t), new Blob([zip.buffer]), {
    keywordOnly: true,
  });
  assert.equal(copy.status.documents, 1);
  await copy.close();

  for (const number of [2, 3]) {
    await app.drop({ "My documents.citelet (1).zip": zip.buffer });
    await app.confirm("Import");
    await app.button(`Library My documents (${number})`).waitFor();
  }
  await app.fromLibraryMenu("Search model");
  assert.equal(await app.dialog.getByLabel("Model", { exact: true }).inputValue(), "none");
});

test("a zip of PDFs ends, and its replacement shows in an open search", async (t) => {
  const app = await open(t);
  const zip = (...words) =>
    zipSync(
      Object.fromEntries(
        words.map((word) => [`${word}.pdf`, pdf([text(`The ${word} tree.`, 60, 100)])]),
      ),
    );
  await app.drop({ "trees.zip": zip("alder", "birch") });
  await app.page.getByText("2 documents", { exact: true }).waitFor();
  await app.idle();
  await app.reload();
  assert.equal(await app.documents.getByRole("listitem").count(), 2);

  await app.button("Search").click();
  await app.page.getByLabel("Search the documents").fill("tree ");
  const results = app.page.getByRole("list", { name: "Results" });
  await results.getByText("birch.pdf").waitFor();
  await app.drop({ "trees.zip": zip("alder", "cedar") });
  await app.confirm("Replace");
  await results.getByText("cedar.pdf").waitFor();
  await results.getByText("birch.pdf").waitFor({ state: "detached" });
});
