// Moving around a document in the app.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PDFDocument, PDFName, PDFString } from "pdf-lib";
import { makePdf, useApp } from "../support/app.js";
import { startEndpoint } from "../support/endpoint.js";
import { until } from "../support/until.js";

const suite = useApp();

const filler = (count) => "Nothing of interest is said here, at some length.\n\n".repeat(count);
const GUIDE = `# Guide\n\nThe café opens at nine.\n\n${filler(900)}## Parking\n\nThe CAFE has no car park.\n\n${filler(60)}`;

async function withBookmark(bytes, title, page) {
  const pdf = await PDFDocument.load(bytes);
  const own = (fields) => pdf.context.register(pdf.context.obj(fields));
  const item = own({ Title: PDFString.of(title), Dest: [pdf.getPage(page - 1).ref, "Fit"] });
  pdf.catalog.set(PDFName.of("Outlines"), own({ First: item, Last: item }));
  return pdf.save();
}

function comesIntoView(locator) {
  const isInView = (element) => {
    const [own, view] = [element, element.closest(".panel-scroll")].map((it) =>
      it.getBoundingClientRect(),
    );
    return own.bottom > view.top && own.top < view.bottom;
  };
  return until(`${locator} to be in view`, () => locator.evaluate(isInView));
}

test("reading", async (t) => {
  const app = await suite.open(t, { models: false });
  const pages = Array.from({ length: 12 }, (_, at) =>
    at % 5 === 4 ? "The boiler is old." : `Clause ${at} is dull.`,
  );
  await app.add({
    "guide.md": GUIDE,
    "survey.pdf": await withBookmark(await makePdf(pages), "Appendix", 8),
    "hours.txt": "The café closes at six.",
  });
  const { source, page } = app;
  const open = (name) => app.row(name).locator(".document-text").click();
  const find = (text) => source.getByLabel("Find in this document").fill(text);
  const isAtPage = (number) =>
    until(
      `page ${number}`,
      async () => (await source.getByLabel(/^Page\s*of/).inputValue()) === `${number}`,
    );

  await t.test("a text is found beyond what is drawn, and round the end", async () => {
    await open("guide.md");
    await find("cafe");
    await source.getByText("1 of 2").waitFor();
    for (const written of ["CAFE", "café"]) {
      await page.keyboard.press("Enter");
      await comesIntoView(source.locator("mark.current").getByText(written, { exact: true }));
    }
    await page.keyboard.press("Escape");
    await source.locator("mark").first().waitFor({ state: "detached" });
  });

  await t.test("the outline leads to a heading, where the document then opens", async () => {
    await app.button("Outline").click();
    await app.button("Parking").waitFor();
    await app.assertAccessible();
    await app.button("Parking").click();
    const heading = source.getByRole("heading", { name: "Parking" });
    await comesIntoView(heading);
    await app.button("Zoom in").click();
    await comesIntoView(heading);
    await app.reload();
    await open("guide.md");
    await comesIntoView(heading);
  });

  await t.test("selected text is searched for, or starts a question", async () => {
    const select = () => source.getByText("has no car park").selectText();
    await select();
    await app.button("Find similar").click();
    await page.getByRole("list", { name: "Results" }).getByText("hours.txt").waitFor();
    await select();
    await app.button("Ask about this").click();
    const draft = await page.getByLabel("Question", { exact: true }).inputValue();
    assert.match(draft, /guide\.md.*The CAFE has no car park\./);
  });

  await t.test("a PDF has matches on its pages, bookmarks, and its place", async () => {
    await open("survey.pdf");
    await find("boiler");
    await isAtPage(5);
    await app.button("Next match").click();
    await isAtPage(10);
    await comesIntoView(source.locator(".pdf-current"));
    await app.button("Outline").click();
    await app.button(/^Appendix/).click();
    await isAtPage(8);
    await app.button("Close panel").click();
    await open("survey.pdf");
    await isAtPage(8);
  });

  await t.test("the arrows lead through an answer's citations", async () => {
    const endpoint = await startEndpoint({ reply: "The café opens [1]. The café closes [2]." });
    t.after(endpoint.close);
    await app.connect(endpoint.url);
    const answer = await app.ask("When does the café open and close?");
    await answer.locator("button.cite").first().click();
    const first = await source.locator("mark").first().innerText();
    await app.button("Next citation").click();
    await source.getByText(/^Citation 2 of/).waitFor();
    assert.notEqual(await source.locator("mark").first().innerText(), first);
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Next citation");
  });
});
