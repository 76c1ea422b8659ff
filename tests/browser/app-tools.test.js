// Notes, the overview, comparisons, review tables and the search view, as a user meets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makePdf, useApp } from "../support/app.js";
import { citeFirstSource, startEndpoint } from "../support/endpoint.js";
import { until } from "../support/until.js";

const suite = useApp();

const NOTICE = "Either party may end the lease by giving ninety days of written notice.";
const TERMS = `The landlord repairs the roof and the boiler at their own cost. ${NOTICE} The security deposit is held in a separate account, and the security deposit is returned within two weeks.`;
const lease = (rent) => `The monthly rent for the warehouse is ${rent} euros. ${TERMS}`;
const texts = (locator) => locator.allInnerTexts();

test("working with documents", async (t) => {
  const app = await suite.open(t, { models: false });
  const { page } = app;
  const memos = Array.from({ length: 11 }, (_, at) => [
    `memo-${at}.txt`,
    `The boiler was checked in week ${at}.`,
  ]);
  await app.add({ "draft.md": lease(900), "signed.pdf": await makePdf([lease(950)]) });
  const cards = page.getByRole("list", { name: "Notes" }).locator("> li");
  const tool = (name) => app.fromMenu("Tools", name);
  const edit = async (name, field, value) => {
    await app.button(`Details of ${name}`).click();
    await app.dialog.getByLabel(field, { exact: true }).fill(value);
    await app.confirm("Save");
  };

  await t.test("a suggested question is answered, and the answer pinned", async () => {
    await page
      .getByRole("list", { name: "Questions to try" })
      .getByText(/security deposit/)
      .first()
      .click();
    await app.lastExchange.getByText("separate account").first().waitFor();
    await app.button("Pin this answer").click();
    await page.keyboard.type("Ask the bank");
    await app.confirm("Pin");
  });

  await t.test("what changed leads to both sides", async () => {
    await app.ask("What changed between draft.md and signed.pdf?");
    await app.button("See all side by side").click();
    await page.getByText("1 change", { exact: true }).waitFor();
    assert.deepEqual(await texts(page.locator("del.figure, ins.figure")), ["900", "950"]);
    await app.assertAccessible();
    await app.button("signed.pdf · page 1").click();
    await app.source.locator(".pdf-mark").waitFor();
  });

  await t.test("a page's text is selected and pinned by keyboard", async () => {
    await app.source.locator(".pdf-page span").first().waitFor();
    await app.source.getByRole("region", { name: "Document pages" }).focus();
    for (const key of ["Down", "Down", "Down", "Up"])
      await page.keyboard.press(`Shift+Arrow${key}`);
    await app.button("Pin").waitFor();
    for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await app.confirm("Pin");
    await app.button("Close panel").click();
    await app.button("Notes").click();
    const pinned = await cards.nth(1).locator("blockquote").innerText();
    assert.match(pinned, /^“The monthly rent[^]*Either party/);
    assert.doesNotMatch(pinned, /deposit/);
  });

  await t.test(
    "notes are reordered, searched, exported, and follow a renamed document",
    async () => {
      await app.button(/^Move up: “The monthly/).click();
      await cards.nth(1).getByText("Ask the bank").waitFor();
      assert.match(
        await page.locator(":focus").getAttribute("aria-label"),
        /^Move up: “The monthly/,
      );
      await edit("signed.pdf", "Name and folder", "2025/final.pdf");
      await cards.first().getByText("final.pdf").waitFor();
      await app.assertAccessible();
      await page.getByLabel("Search the notes").fill("banks");
      await until("one note to be left", async () => (await cards.count()) === 1);
      const { name, buffer } = await app.download(() => app.fromMenu("Export these", "for Word"));
      assert.deepEqual(
        [name, buffer.includes("word/footnotes.xml")],
        ["Notes on My documents.docx", true],
      );
      await app.button("Chat").click();
      await app.lastExchange.getByRole("button", { name: /^Source 2: 2025\/final.pdf/ }).click();
      await app.source.locator(".pdf-mark").waitFor();
      await app.button("About this document").click();
      await app.dialog.getByText(/Key terms:.*security deposit/).waitFor();
      await app.assertAccessible();
      await app.confirm("Cancel");
      await app.button("Close panel").click();
    },
  );

  await t.test("search has totals, pages, facets and an order by date", async () => {
    await app.drop(Object.fromEntries(memos));
    await page.getByText("13 documents", { exact: true }).waitFor();
    await edit("memo-3.txt", "Date", "1999-05-01");
    await app.button("Search").click();
    await page.getByLabel("Search the documents").fill("boiler");
    await page.getByText("13 passages in 13 documents").waitFor();
    await app.assertAccessible();
    await app.button("Next").click();
    await until("the second page", async () => (await page.locator(".result-group").count()) === 3);
    await app.fromMenu(/^Order:/, "Oldest first");
    await page.locator(".result-group").first().getByText("memo-3.txt · 1999-05-01").waitFor();
    await app.button("2025 (1)").click();
    await page.getByText("1 passage in 1 document").waitFor();
  });

  await t.test("a review table shows its cost, outlives a reload, and is resumed", async (t) => {
    const server = await startEndpoint({
      reply: (chat) =>
        chat.sources[0].file === "memo-9.txt" ? { text: "", end: "hang" } : citeFirstSource(chat),
    });
    t.after(() => server.close());
    await app.button("Chat").click();
    await app.connect(server.url);
    await app.fromLibraryMenu("Instructions");
    await page.keyboard.type("I am the tenant.");
    await app.confirm("Save");
    await tool("Review table");
    await page.getByLabel("Question for a new column").fill("What is it about?");
    await page.keyboard.press("Enter");
    await page.getByText(/Passages of 13 documents go to .*: 13 requests/).waitFor();
    await app.button("Fill 13 cells").click();
    await page.getByText("12 of 13 cells").waitFor();
    assert.match(server.chats[0].prompt, /I am the tenant/);

    await app.reload();
    server.reply = citeFirstSource;
    await tool("Review table");
    await app.button("Fill 1 cell").click();
    await page.getByRole("row", { name: /memo-9.*week 9/ }).waitFor();
    assert.equal(server.chats.length, 14);
    await app.assertAccessible();
    const { buffer } = await app.download(() => app.fromMenu("Export", "CSV"));
    assert.match(`${buffer}`, /950 euros \[1\].","\[1\] 2025\/final.pdf, page 1/);

    await tool("Briefing, FAQ or timeline");
    await app.dialog.getByText(/whole text of 13 documents .* 1 request/).waitFor();
    assert.equal(server.chats.length, 14);
    await app.button(/^FAQ/, app.dialog).click();
    await cards.nth(2).getByText("Written by scripted").waitFor();
  });

  await t.test("notes travel in an export, and chats if that is ticked", async () => {
    await app.fromLibraryMenu("Export");
    await app.dialog.getByLabel("Include 1 chat").check();
    const zip = await app.download(() => app.confirm("Export"));
    await app.pick(() => app.fromLibraryMenu("Import a library"), {
      ...zip,
      mimeType: "application/zip",
    });
    await app.button(/^Library My documents \(2\)/).waitFor();
    await app.lastExchange.getByRole("button", { name: /^Source 2/ }).click();
    await app.source.locator(".pdf-mark").waitFor();
    await app.button("Close panel").click();

    await app.button("Details of final.pdf").click();
    await app.button("Remove", app.dialog).click();
    await app.dialog.getByText(/notes? holds? passages from it/).waitFor();
    await app.confirm("Remove");
    await app.button("Notes").click();
    await cards.first().getByText("final.pdf has been removed").waitFor();
  });
});

test("on a phone, a topic of the overview becomes the scope", async (t) => {
  const app = await suite.open(t, { viewport: { width: 360, height: 740 }, hasTouch: true });
  const { page } = app;
  const bees = "The beekeeper opens the hive in spring, and checks the honey frames.";
  await app.drop({
    "draft.md": lease(900),
    "signed.md": lease(950),
    "bees.txt": bees,
    "honey.txt": "Bees fill the honey frames of a hive, and the beekeeper takes them out.",
  });
  await page.getByText("4 documents are ready").waitFor();
  await app.idle();
  await app.fromMenu("Tools", "Overview");
  await page.getByText("4 documents, in 2 topics").waitFor();
  await page.getByRole("region", { name: "Near-duplicates" }).getByText("signed.md").waitFor();
  await app.assertAccessible();
  assert.ok(
    await page.locator("main .scroll").evaluate((box) => box.scrollWidth <= box.clientWidth),
  );
  await app.button(/^Use as scope:.*(hive|honey|beekeeper)/).click();
  await app.button("Scope: 2 documents").waitFor();
  assert.match(
    await (await app.ask("What is the monthly rent?")).innerText(),
    /do not appear to cover/,
  );
});

test("the first release's chats and settings are there, and a table can be added", async (t) => {
  const prepare = async (context) => {
    const page = await context.newPage();
    await page.goto(`${suite.server.url}icon.svg`);
    await page.evaluate(async () => {
      const request = indexedDB.open("citelet-app", 1);
      request.onupgradeneeded = () => {
        const store = (name, keyPath) => request.result.createObjectStore(name, { keyPath });
        store("settings").put({ theme: "dark" }, "settings");
        store("libraries", "id").put({
          id: "old",
          name: "Old",
          createdAt: 1,
          options: { keywordOnly: true },
        });
        store("problems");
        store("folders", ["library", "name"]).createIndex("library", "library");
        store("chats", "id").put({
          id: "c",
          library: "old",
          title: "Why?",
          updatedAt: 1,
          quotes: [],
        });
        const exchanges = store("exchanges", "id");
        exchanges.createIndex("chat", "chat");
        exchanges.put({
          id: "e",
          chat: "c",
          askedAt: 1,
          question: "Why?",
          settings: {},
          filter: {},
          also: [],
        });
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
    });
    await page.close();
  };
  const app = await suite.open(t, { prepare });
  await app.lastExchange.getByText("Why?").waitFor();
  assert.equal(await app.page.locator("html").getAttribute("data-theme"), "dark");
  await app.add({ "draft.md": lease(900) });
  await app.fromMenu("Tools", "Review table");
  await app.page.getByLabel("Question for a new column").fill("What is the monthly rent?");
  await app.page.keyboard.press("Enter");
  await app.button("Fill 1 cell").click();
  await app.page.getByRole("cell").getByText("900 euros").waitFor();
});
