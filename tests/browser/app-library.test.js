import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { useApp } from "../support/app.js";
import { scratchFolder } from "../support/cli.js";
import { pdf, text } from "../support/pdf.js";
import { until } from "../support/until.js";
import { SLOW } from "../support/faults/scenarios.js";

const suite = useApp();
const open = (t, options) => suite.open(t, { models: false, serviceWorkers: "block", ...options });

test("managing documents and libraries", async (t) => {
  const app = await open(t);
  const { page } = app;
  const found = async (query) => (await app.search(query)).join("\n");

  await t.test("a folder keeps its paths and loses its litter; text can be pasted", async () => {
    const folder = await scratchFolder(t, {
      "fruit/apples.txt": "Apples ripen in autumn.",
      "fruit/stone/plums.txt": "Plums ripen in summer.",
      "fruit/.git/config": "Nothing ripens here.",
    });
    await app.pick(() => app.fromMenu("Add documents", "Folder"), `${folder}/fruit`);
    await page.getByText("2 documents", { exact: true }).waitFor();
    assert.match(await found("plums"), /fruit\/stone\/plums\.txt/);

    await app.fromMenu("Add documents", "Paste text");
    await app.dialog.getByLabel("Title").fill("Figs");
    await app.dialog.getByLabel("Text", { exact: true }).fill("Figs ripen twice a year.");
    await app.confirm("Add");
    await page.getByText("3 documents", { exact: true }).waitFor();
  });

  await t.test("ticks and tags set the scope", async () => {
    assert.equal((await app.search("ripen")).length, 3);
    await page.getByLabel("Select apples.txt").check();
    assert.deepEqual(
      (await app.search("ripen")).map((hit) => /Apples ripen/.test(hit)),
      [true],
    );
    await page.getByLabel("Select Figs.txt").check();
    await app.button("Tag selected").click();
    await app.dialog.getByLabel("Tags").fill("orchard");
    await app.confirm("Add tags");
    await page.getByLabel("Select all").click();
    await app.button("orchard").click();
    assert.equal((await app.search("ripen")).length, 2);
    const answer = await (await app.ask("When do apples and plums ripen?")).innerText();
    assert.match(answer, /Tagged orchard[^]*autumn/);
    assert.doesNotMatch(answer, /summer/);
    await app.button(/^Scope/).click();
    await app.assertAccessible();
    await app.button("Clear all").click();
    await app.confirm("Done");
  });

  await t.test("a changed file asks whether to replace or keep both", async () => {
    const answer = await app.ask("Do figs ripen twice a year?");
    await app.drop({ "Figs.txt": "Figs are pollinated by wasps." });
    await app.confirm("Keep both");
    await page.getByLabel("Select Figs (2).txt").waitFor();
    assert.match(await found("twice"), /Figs\.txt/);

    await app.drop({ "Figs.txt": "Dried figs keep for months, in a cool and dark place." });
    await app.confirm("Replace");
    await app.row("Figs.txt").getByText("53 bytes · orchard").waitFor();
    assert.equal(await found("twice"), "");
    await app
      .button(/^Source \d: Figs/, answer)
      .first()
      .click();
    await app.source.getByText(/has changed since/).waitFor();
    await app.source.getByText("Figs ripen twice a year.").waitFor();
    await app.button("Close panel").click();
  });

  await t.test("a library is renamed, exported and imported, and another tab follows", async () => {
    const other = await app.anotherTab();
    await app.fromLibraryMenu("Rename");
    await app.dialog.getByLabel("Name").fill("Orchard");
    await app.confirm("Rename");
    await other.button("Library Orchard").waitFor();
    await other.add({ "pears.txt": "Pears bruise easily." });
    await page.getByLabel("Select pears.txt").waitFor();
    await other.page.close();

    await app.fromLibraryMenu("Export");
    const zip = await app.download(() => app.confirm("Export"));
    assert.equal(zip.name, "Orchard.citelet.zip");
    const file = { ...zip, name: "Copy.citelet.zip", mimeType: "application/zip" };
    await app.pick(() => app.fromLibraryMenu("Import a library"), file);
    await app.button("Library Copy").waitFor();
    await page.getByText("5 documents", { exact: true }).waitFor();
    await app.fromLibraryMenu("Delete");
    await app.confirm("Delete library");
    await app.button("Library Orchard").waitFor();
  });

  await t.test("a question can span libraries", async () => {
    await app.fromLibraryMenu("New library");
    await app.dialog.getByLabel("Name").fill("Garden");
    await app.confirm("Create");
    await app.add({ "roses.txt": "Roses are pruned in winter." });
    await app.button(/^Scope/).click();
    await app.button("Orchard", app.dialog).click();
    await app.confirm("Done");
    const answer = await app.ask("Do pears bruise easily?");
    await app
      .button(/^Source \d: pears\.txt/, answer)
      .first()
      .click();
    await app.source.getByText("Pears bruise easily.").waitFor();
  });

  await t.test("deleting every library leaves an empty one, in each tab", async () => {
    const other = await app.anotherTab();
    for (const next of ["Orchard", "My documents"]) {
      await app.fromLibraryMenu("Delete library");
      await app.confirm("Delete library");
      await other.button(`Library ${next}`).waitFor();
    }
    await other.page.getByText("No documents yet.").waitFor();
    const databases = await page.evaluate(() => indexedDB.databases());
    assert.equal(databases.length, 2, "the app's own, and the new library's");
  });
});

test("a linked folder reads only what changed", async (t) => {
  // No test can answer the system's picker, so it gives a real folder of the browser's own.
  const prepare = (context) =>
    context.addInitScript(() => {
      window.showDirectoryPicker = async () =>
        (await navigator.storage.getDirectory()).getDirectoryHandle("notes", { create: true });
    });
  const app = await open(t, { prepare });
  const { page } = app;
  const write = (files) =>
    page.evaluate(async (entries) => {
      const folder = await window.showDirectoryPicker();
      for (const [name, content] of entries) {
        const file = await folder.getFileHandle(name, { create: true });
        if (content === null) await folder.removeEntry(name);
        else await new Blob([content]).stream().pipeTo(await file.createWritable());
      }
    }, Object.entries(files));

  await write({ "a.txt": "Alder.", "b.txt": "Birch.", "c.txt": "Cedar.", "d.txt": "Dogwood." });
  await app.fromMenu("Add documents", "Linked folder");
  await page.getByText("notes: 4 files read.").first().waitFor();
  await write({ "a.txt": "Aspen instead.", "b.txt": null, "e.txt": "Elm." });
  await app.button("Sync notes").click();
  await page.getByText("notes: 2 files read · 1 removed.").first().waitFor();
  assert.equal((await app.search("aspen birch alder ")).length, 1);

  await write({ "f.txt": "Fir." });
  await app.reload();
  await page.getByText("notes: 1 file read.").first().waitFor();

  await t.test(
    "when its permission lapses, nothing is removed, and a click renews it",
    async () => {
      // The browser's own folders never lose it, so its answers are played.
      await page.addInitScript(() => {
        const answers = ["denied", "granted"];
        FileSystemHandle.prototype.queryPermission = async () =>
          answers.length ? "prompt" : "granted";
        FileSystemHandle.prototype.requestPermission = async () => answers.shift() ?? "granted";
      });
      await write({ "f.txt": null });
      await app.reload();
      await app.button("Allow access").click();
      await page.getByText("did not allow reading").first().waitFor();
      await page.getByLabel("Select f.txt").waitFor();
      await app.button("Allow access").click();
      await page.getByText("notes: 1 removed.").first().waitFor();
    },
  );

  await t.test("when it is empty, as an unmounted drive is, its documents stay", async () => {
    await write({ "a.txt": null, "c.txt": null, "d.txt": null, "e.txt": null });
    await app.button("Sync notes").click();
    await page.getByText("so its documents are kept").first().waitFor();
    await page.getByText("4 documents", { exact: true }).waitFor();
  });
});

test("a dropped folder keeps its paths, however many files it has", async (t) => {
  const many = Array.from({ length: 120 }, (_, n) => [`trees/many/${n}.txt`, `Tree ${n}.`]);
  const files = {
    ...Object.fromEntries(many),
    "trees/in/deep/a.txt": "Alder.",
    "trees/.hidden": "Alder.",
  };
  const app = await open(t);
  await app.dropFolder(join(await scratchFolder(t, files), "trees"));
  await app.page.getByText("121 documents", { exact: true }).waitFor();
  assert.match((await app.search("alder "))[0], /trees\/in\/deep\/a\.txt/);
});

test("files that need the user's word", async (t) => {
  const app = await open(t);
  const { page } = app;

  await t.test("a password is asked for, and again for the pages after a reload", async () => {
    await app.drop({
      "locked.pdf": pdf([text("The vault opens at noon.", 60, 100)], { password: "open" }),
    });
    await app.button(/locked\.pdf Needs a password/).click();
    await app.dialog.getByLabel("Password").fill("shut");
    await app.button("Unlock").click();
    await app.dialog.getByText("That password does not open this PDF.").waitFor();
    await app.dialog.getByLabel("Password").fill("open");
    await app.confirm("Unlock");
    await page.getByLabel("Select locked.pdf").waitFor();
    await app.reload();
    await app.button(/^locked\.pdf/).click();
    await app.source.getByLabel("Password").fill("open");
    await app.button("Show pages").click();
    await app.source.getByText("The vault opens at noon.").waitFor();
    await app.button("Close panel").click();
  });

  await t.test(
    "a huge table says that it is searched by keyword, and opens at the row",
    async () => {
      const rows = Array.from(
        { length: 6000 },
        (_, n) => `part${n},${"bolt nut washer ".repeat(24)}`,
      );
      await app.add({ "parts.csv": ["Part,Contents", ...rows].join("\n") });
      await app.search("part5000 ");
      await app.button("Search").click();
      await page.locator(".result").first().click();
      assert.equal(await app.source.locator("tr:has(mark) td").first().innerText(), "5002");
      assert.ok((await app.source.locator("tr").count()) < 200);
      await app.button("Details of parts.csv").click();
      await app.button(/^Index its .* by meaning/).waitFor();
      await app.confirm("Cancel");
    },
  );

  await t.test("a scan is read with OCR", async () => {
    const paper = await suite.browser.newPage({ viewport: { width: 900, height: 1200 } });
    await paper.setContent(
      '<p style="font: 36px Liberation Serif">The boiler was serviced in October.</p>',
    );
    const scan = { jpeg: await paper.screenshot({ type: "jpeg" }), width: 900, height: 1200 };
    await paper.close();

    await app.drop({ "scan.pdf": pdf([{ scan }]) });
    await app.row("scan.pdf").getByText("Scanned: needs OCR").waitFor();
    await app.button("Read 1 scanned file with OCR").click();
    await app.dialog.getByLabel("Language of the text").selectOption("eng");
    await app.confirm("Read with OCR");
    await app.page.getByLabel("Select scan.pdf").waitFor();
    assert.match((await app.search("boiler"))[0], /serviced in October/);
  });
});

test("files in the queue are cancelled one by one, wait while paused, and outlive a reload", async (t) => {
  // A file called "slow" is never read, as on a drive that does not answer.
  const prepare = (context) =>
    context.addInitScript(() => {
      File.prototype.arrayBuffer = function () {
        return this.name.startsWith("slow")
          ? new Promise(() => {})
          : Blob.prototype.arrayBuffer.call(this);
      };
    });
  const app = await open(t, { prepare });
  const { page } = app;
  const work = page.getByRole("group", { name: "Reading files" });
  await app.drop({
    "slow 1.txt": "Never read.",
    "slow 2.txt": "Never read.",
    "unwanted.txt": "Unwanted.",
    "trees.zip": zipSync({ "oak.txt": strToU8("Oak."), "empty.txt": strToU8("") }),
    "elm.txt": "Elm.",
  });
  await app.button("Cancel unwanted.txt").click();
  await app.button("Pause", work).click();
  await app.button("Cancel slow 1.txt").click();
  await work.getByText("0 of 3 · paused").waitFor();
  await app.row("elm.txt").getByText("Waiting").waitFor();

  await app.button("Resume", work).click();
  await page.getByLabel("Select elm.txt").waitFor();
  await page.getByLabel("Select oak.txt").waitFor();
  await app.button("Dismiss empty.txt").click();
  await work.getByText("2 of 3").waitFor();
  await app.row("slow 2.txt").getByText("Reading").waitFor();

  page.on("dialog", (dialog) => dialog.accept());
  await app.reload();
  await app.row("slow 2.txt").getByText("The page was closed before").waitFor();
  assert.equal(await app.documents.getByRole("listitem").count(), 3);
});

test(
  "a long queue pauses, cancels and keeps the screen awake; a long list draws few rows",
  SLOW,
  async (t) => {
    const prepare = (context) =>
      context.addInitScript(() => {
        if (!navigator.wakeLock) return;
        window.locks = 0;
        navigator.wakeLock.request = async () => {
          window.locks++;
          return { release: () => window.locks-- };
        };
      });
    const app = await open(t, { prepare });
    const { page } = app;
    const notes = Array.from({ length: 5000 }, (_, n) => [`note ${n}.txt`, `Entry number ${n}.`]);
    await app.drop(Object.fromEntries(notes));
    const work = page.getByRole("group", { name: "Reading files" });
    await page.waitForFunction(() => window.locks === 1);
    await app.button("Pause", work).click();
    await page.waitForFunction(() => window.locks === 0);
    assert.match(await work.innerText(), /of 5,000 · paused/);

    const rows = app.documents.getByRole("listitem");
    assert.ok((await rows.count()) < 40);
    // Files that were being read when it paused may still arrive, and move the rows.
    await until("the last row to have the focus", async () => {
      await rows.first().getByRole("button").focus();
      await page.keyboard.press("End");
      return page.evaluate(() => Boolean(document.activeElement.closest("[aria-posinset='5000']")));
    });
    assert.ok((await rows.count()) < 40);

    const filesDone = async () =>
      Number(/([\d,]+) of/.exec(await work.innerText())[1].replace(",", ""));
    const before = await filesDone();
    await app.button("Resume", work).click();
    await until("adding to resume", async () => (await filesDone()) !== before);
    await app.button("Cancel", work).click();
    await page.waitForFunction(() => window.locks === 0);
    await app.reload();
    const saved = Number(await rows.first().getAttribute("aria-setsize"));
    assert.ok(saved > before && saved < 5000, `${saved} saved`);
  },
);
