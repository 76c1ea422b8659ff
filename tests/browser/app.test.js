// The main path through the app, with the real models.

import assert from "node:assert/strict";
import { test } from "node:test";
import { officeFiles, useApp } from "../support/app.js";
import { startEndpoint } from "../support/endpoint.js";

const suite = useApp();

test("drop, ask, cite and reload", async (t) => {
  const endpoint = await startEndpoint({ apiKey: "secret-key" });
  t.after(endpoint.close);
  const requests = [];
  const app = await suite.open(t, {
    prepare: (context) => context.on("request", (request) => requests.push(request.url())),
  });
  const { page } = app;
  const files = await officeFiles();
  await app.assertAccessible();

  await t.test("a file that cannot be read fails alone", async () => {
    await app.drop({ "broken.pdf": "%PDF-1.7\nnothing follows", ...files });
    await page.getByText("4 documents", { exact: true }).waitFor();
    await app.button("Dismiss broken.pdf").waitFor();
    assert.match(await app.row("broken.pdf").innerText(), /damaged/);
    await app.idle();
    await app.assertAccessible();
  });

  await t.test("search goes by meaning, and by a word not yet finished", async () => {
    assert.match((await app.search("where can I put my automobile"))[0], /parking\.txt/);
    assert.match((await app.search("dishw"))[0], /kitchen\.html/);
  });

  await t.test("the settings tell that both models are now on the device", async () => {
    await app.button("Settings").click();
    for (const name of ["Search by meaning", "Reranking"]) {
      await app.dialog.getByRole("group", { name }).getByText("Available").waitFor();
    }
    await app.confirm("Close");
  });

  await t.test("with no endpoint the answer is a labelled quotation", async () => {
    const answer = await app.ask("How many days of vacation do staff get?");
    assert.match(await answer.innerText(), /Quoted from your documents[^]*twenty-eight days/i);
    await app
      .button(/^Source 1: handbook\.md/, answer)
      .first()
      .click();
    const marked = await app.source.locator("mark").innerText();
    assert.equal(marked, "Staff get twenty-eight days of paid vacation a year.");
    await app.assertAccessible();
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.activeElement.matches(".cite"));
  });

  await t.test("a model's answer opens the PDF at the supporting sentence", async () => {
    await app.button("New chat").click();
    await app.connect(endpoint.url, { key: "secret-key" });
    await page.getByText(new URL(endpoint.url).host).waitFor();
    endpoint.reply = ({ sources }) => {
      const { id } = sources.find(({ text }) => text.includes("ninety days"));
      return `Either party may end the lease with **ninety days** of written notice [${id}].`;
    };
    const answer = await app.ask("How much notice is needed to end the lease?");
    assert.equal(await answer.locator("strong").innerText(), "ninety days");
    await answer.getByText("Strong evidence").waitFor();
    await app.button(/^Source \d: lease\.pdf/, answer).click();

    const sheet = app.source.getByRole("group", { name: "Page 2" });
    const line = await sheet.getByText(/Either party may end/).boundingBox();
    const mark = await sheet.locator(".pdf-mark").first().boundingBox();
    assert.ok(Math.abs(mark.y - line.y) < line.height / 2, "the mark is on the sentence's line");
    assert.ok(mark.x > line.x + line.width / 3, "and leaves out the sentence before it");
    assert.ok(mark.y > 0 && mark.y < page.viewportSize().height, "and is in view");
    await app.assertAccessible();
  });

  await t.test("the inspector shows the stages and the exact prompt, and runs again", async () => {
    await app.button("Why this answer").click();
    const panel = page.getByRole("complementary", { name: "Why this answer" });
    await panel.getByRole("img", { name: /of 8,192 tokens/ }).waitFor();
    const columns = await panel.getByRole("columnheader").allInnerTexts();
    for (const name of ["BM25", "Vectors", "Fusion", "Rerank"])
      assert.ok(columns.includes(name), name);
    const sent = endpoint.chats.at(-1).body.messages.map(({ content }) => content);
    assert.deepEqual(await panel.locator("pre").allTextContents(), sent);
    await app.assertAccessible();

    const { buffer } = await app.download(() => app.button("Save as JSON").click());
    assert.ok(JSON.parse(buffer).trace.stages.some(({ name }) => name === "rerank"));
    assert.ok(!buffer.includes("secret-key"));

    await app.button("Run again").click();
    await app.dialog.getByLabel("Search by").selectOption("keyword");
    await app.assertAccessible();
    await app.confirm("Run");
    await app.answered();
    await panel.getByRole("columnheader", { name: "BM25" }).waitFor();
    assert.ok(!(await panel.getByRole("columnheader").allInnerTexts()).includes("Vectors"));
    assert.equal(await page.getByRole("article").count(), 2);
    await app.button("Close panel").click();
  });

  await t.test(
    "a question that the documents do not cover reaches no model unless forced",
    async () => {
      await app.button("New chat").click();
      const calls = endpoint.chats.length;
      const answer = await app.ask("What is the boiling point of mercury?");
      await answer.getByText("No evidence").waitFor();
      assert.equal(endpoint.chats.length, calls);
      endpoint.reply = "The sources do not say.";
      await app.button("Ask the model anyway").click();
      await answer.getByText("The sources do not say.").waitFor();
      await app.answered();
    },
  );

  await t.test("every request went to the app's origin or to the endpoint", () => {
    const origins = new Set(requests.map((url) => new URL(url).origin));
    assert.deepEqual(origins, new Set([new URL(suite.server.url).origin, endpoint.origin]));
    assert.ok(
      requests.some((url) => url.includes("/models/")),
      "the models' are among them",
    );
  });

  await t.test("after a reload all is there, with nothing read or embedded again", async () => {
    requests.length = 0;
    await app.reload();
    await page.getByText("4 documents", { exact: true }).waitFor();
    await app.lastExchange.getByText("The sources do not say.").waitFor();
    await app.button("Dismiss broken.pdf").click();
    assert.doesNotMatch(await app.documents.innerText(), /indexing|Keywords only/);
    assert.deepEqual(
      requests.filter((url) => /formats|neural|tract/.test(url)),
      [],
    );

    await app.button("Change").click();
    assert.equal(await app.dialog.getByLabel(/^API key/).inputValue(), "", "the key is forgotten");
    await app.confirm("Disconnect");
    await app.drop({ "parking.txt": files["parking.txt"] });
    await page.getByText("1 file is already in the library.").first().waitFor();
  });

  await t.test(
    "a removed document is not found, and the chat that quotes it is named",
    async () => {
      await app.button("Details of lease.pdf").click();
      await app.assertAccessible();
      await app.button("Remove", app.dialog).click();
      await app.dialog.getByText("How much notice is needed to end the lease?").waitFor();
      await app.confirm("Remove");
      assert.doesNotMatch((await app.search("ninety days notice")).join(), /lease\.pdf/);

      await app.button("Chats").click();
      await app.button(/^How much notice/).click();
      await app
        .button(/^Source \d: lease\.pdf/)
        .first()
        .click();
      assert.match(await app.source.getByText(/has been removed/).innerText(), /as it was cited/);
    },
  );
});

test("the sample library answers in two taps on a phone", async (t) => {
  const app = await suite.open(t, {
    viewport: { width: 375, height: 720 },
    hasTouch: true,
    serviceWorkers: "block",
  });
  const { page } = app;
  const assertFits = async () => {
    const overflow = await page
      .locator(".scroll")
      .evaluate((box) => box.scrollWidth - box.clientWidth);
    assert.equal(overflow, 0);
  };
  await assertFits();
  await app.button("Try the sample library").tap();
  await app.button(/How are the Voyager probes powered/).tap();
  await app.lastExchange.getByText(/radioisotope thermoelectric generators/).waitFor();
  await assertFits();
  await app
    .button(/^Source \d: voyager\.pdf · page 1/)
    .first()
    .tap();
  await app.source.locator("canvas").first().waitFor();
  await app.assertAccessible();
  await app.button("Close panel").tap();
  await app.button("Documents and chats").tap();
  await page.getByText("5 documents", { exact: true }).waitFor();
  await app.assertAccessible();
});
