// What the app sends with a question, and what it keeps and draws of an answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useApp } from "../support/app.js";
import { citeFirstSource, startEndpoint } from "../support/endpoint.js";

const suite = useApp();
const FILES = {
  "safe.txt": "The code of the safe is 4711.",
  "door.txt": "The code of the door is on the rota.",
};
const SAFE = "What is the code of the safe?";

async function connected(t, files = FILES, options = {}) {
  const endpoint = await startEndpoint({ contextLength: 200_000 });
  t.after(endpoint.close);
  const app = await suite.open(t, { models: false, ...options });
  await app.add(files);
  await app.connect(endpoint.url);
  return { app, endpoint };
}

test("a narrower scope holds for the conversation and for a second try", async (t) => {
  const { app, endpoint } = await connected(t);
  await app.ask(SAFE);
  endpoint.reply = { status: 400 };
  await app.ask("What is the code of the door?");
  assert.match(endpoint.chats.at(-1).prompt, /4711/);

  await app.page.getByLabel("Select door.txt").check();
  endpoint.chats.length = 0;
  endpoint.reply = citeFirstSource;
  await app.button("Try again").click();
  await app.lastExchange.getByText("were left out of the conversation").waitFor();
  assert.doesNotMatch(endpoint.chats.map(({ prompt }) => prompt).join(), /4711/);
});

test("an answer outlives a failed second try, and streamed text a reload", async (t) => {
  const { app, endpoint } = await connected(t);
  const { page, lastExchange } = app;
  await app.ask(SAFE);
  endpoint.reply = { text: "Half of a new", end: "break" };
  await app.button("Regenerate").click();
  await lastExchange.getByText("closed the connection").waitFor();
  await app.answered();
  await app.reload();
  assert.match(await lastExchange.innerText(), /is 4711[^]*Half of a new/);
  await app.assertAccessible();

  endpoint.reply = { text: "Words before a reload", end: "hang" };
  await app.button("Try again").click();
  const other = await app.anotherTab();
  await other.lastExchange.getByText("Words before a reload").waitFor();
  await other.lastExchange.getByText("Being answered in another tab").waitFor();
  await app.reload();
  await page.getByText("closed before the answer was finished").waitFor();
  assert.match(await lastExchange.innerText(), /is 4711[^]*Words before a reload/);

  endpoint.reply = "It is 4711, still [1].";
  await app.button("Try again").click();
  await lastExchange.getByText("still").waitFor();
  await app.answered();
  assert.doesNotMatch(await lastExchange.innerText(), /Half|Words|safe is 4711/);
});

test("a long document goes whole only when the user says so", async (t) => {
  const log = Array.from(
    { length: 3000 },
    (_, n) => `In week ${n} the plant made ${n * 7} tonnes.`,
  );
  const { app, endpoint } = await connected(t, { "log.txt": log.join("\n\n") });
  await app.page.getByText("above 30,000 tokens you are asked first").waitFor();
  await app.ask("Summarise log.txt");
  assert.equal(endpoint.chats.length, 0);
  // The offer is for the scope that it was made in.
  await app.add({ "other.txt": "The safe is in the cellar." });
  await app.page.getByLabel("Select other.txt").check();
  await app.button(/^Send 1 document whole/).click();
  await app.lastExchange.getByText(/Sent whole, about [\d,]+ tokens/).waitFor();
  assert.match(endpoint.chats.at(-1).prompt, /week 0 [^]*week 2999 /);
});

test("an answer is not replaced by word that the new scope lacks it", async (t) => {
  const { app } = await connected(t, { ...FILES, "zoo.txt": "Penguins eat krill." });
  await app.ask(SAFE);
  await app.page.getByLabel("Select zoo.txt").check();
  await app.button("Regenerate").click();
  await app.lastExchange.getByText("do not appear to cover").waitFor();
  assert.match(await (await app.answered()).innerText(), /4711/);
});

test("a silent endpoint is waited for once, as long as the user allows", async (t) => {
  const { app, endpoint } = await connected(t);
  await app.ask(SAFE);
  await app.button("Change").click();
  await app.dialog.getByText("Limits").click();
  await app.dialog.getByLabel("Seconds to wait").fill("1");
  await app.confirm("Save");
  endpoint.reply = { end: "hang" };
  assert.match(await (await app.ask("And of the door?")).innerText(), /sent nothing for 1 s/);
  assert.equal(endpoint.chats.length, 2);
});

test("a lost connection is not blamed on CORS", async (t) => {
  const { app, endpoint } = await connected(t);
  endpoint.reply = { end: "break" };
  assert.match(await (await app.ask(SAFE)).innerText(), /closed the connection/);
});

test("on a phone, figures and footnotes are drawn as written, and all is within reach", async (t) => {
  const files = { ...FILES, "fees.md": "Fees rise yearly.[^3]\n\n[^3]: By the index." };
  const { app, endpoint } = await connected(t, files);
  await app.page.setViewportSize({ width: 320, height: 640 });
  const figures = "Fees take 3~5 or 6~8 days, cost $5*3 or $6*2, up to 2**8 or 3**2";
  endpoint.reply = `**Yes**, fees rise yearly[^3] [1]. ${figures}.\n\n>5 days is late\n\n2019. Began\n2024. Ended`;
  const answer = await app.ask("Do fees rise yearly?");
  for (const part of [figures, ">5 days"])
    assert.ok((await answer.innerText()).includes(part), part);
  assert.deepEqual(await answer.locator(".prose :is(sup, strong)").allInnerTexts(), ["Yes", "3"]);
  assert.equal(await answer.locator(".prose li").last().getAttribute("value"), "2024");

  const cutOff = () =>
    app.page.evaluate(() =>
      [
        ...(document.querySelector("dialog[open]") ?? document).querySelectorAll(
          "button:not(.cite)",
        ),
      ]
        .filter((button) => button.checkVisibility())
        .filter((button) => {
          const { left, right } = button.getBoundingClientRect();
          const parts = [button, ...button.querySelectorAll(".pill .clip")];
          return (
            left < 0 ||
            right > innerWidth ||
            parts.some((part) => part.scrollWidth > part.clientWidth + 1)
          );
        })
        .map((button) => button.ariaLabel ?? button.textContent),
    );
  assert.deepEqual(await cutOff(), []);
  await app.button("Documents and chats").click();
  await app.button("Details of fees.md").click();
  assert.deepEqual(await cutOff(), []);
  await app.confirm("Cancel");
  await app.button(/^fees\.md/).click();
  await app.button("Close panel").click();
  await app.page.locator("#drawer-button:focus").waitFor();
});

test("struck-out text is drawn so in a quotation and in its source", async (t) => {
  const app = await suite.open(t, { models: false });
  await app.add({ "garage.md": "The garage has a deposit of ~~£150~~ £200." });
  const answer = await app.ask("How much is the deposit for the garage?");
  assert.deepEqual(await answer.locator("blockquote del").allInnerTexts(), ["£150"]);
  assert.deepEqual(await answer.locator("blockquote mark").allInnerTexts(), ["£200"]);
  await answer.locator("button.cite").first().click();
  await app.page.locator("del mark", { hasText: "£150" }).waitFor();
  assert.doesNotMatch(await answer.locator("blockquote").innerText(), /~/);
});
