import assert from "node:assert/strict";
import { test } from "node:test";
import { hostUnderPath, officeFiles, useApp } from "../support/app.js";
import { citeFirstSource, startEndpoint } from "../support/endpoint.js";

const suite = useApp();
const VACATION = "How many days of paid vacation do staff get?";

async function openWithEndpoint(t, files, options) {
  const endpoint = await startEndpoint();
  t.after(endpoint.close);
  const app = await suite.open(t, { models: false, serviceWorkers: "block", ...options });
  await app.add(files);
  await app.connect(endpoint.url);
  return { app, endpoint, page: app.page };
}

test("conversations", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { app, endpoint, page } = await openWithEndpoint(t, await officeFiles(), { permissions });
  async function fresh(reply) {
    endpoint.reply = reply;
    if (await app.button("New chat").isVisible()) await app.button("New chat").click();
    await page.getByText("What would you like to know?").waitFor();
  }

  await t.test(
    "Markdown is drawn, code is left alone, and doubtful claims are flagged",
    async () => {
      await fresh({
        reasoning: "Looking at the handbook.",
        text: "Staff get 35 days of paid vacation a year [1]. Flights are banned [9].\n\n| Kind | Days |\n|---|---|\n| Paid | many [1] |\n\n```js\nitems[1]\n```",
      });
      const answer = await app.ask(VACATION);
      assert.equal(await answer.locator("pre").innerText(), "items[1]");
      await app.button(/^Source 1/, answer.getByRole("cell", { name: /many/ })).waitFor();
      await app
        .button(/^Source 1.*worth checking/, answer)
        .first()
        .waitFor();
      assert.match(await answer.locator(".cite.unknown").textContent(), /^9/);
      assert.equal(await answer.getByText("Looking at the handbook.").isVisible(), false);
      await answer.getByText(/points worth checking/).click();
      assert.match(await answer.locator(".checks").innerText(), /Staff get 35 days.*\s+35 was not/);
      await app.assertAccessible();
    },
  );

  await t.test(
    "regenerate replaces the answer, and copy and export carry its sources",
    async () => {
      endpoint.reply = "Staff get twenty-eight days of paid vacation [1].";
      await app.button("Regenerate").click();
      await app.lastExchange.getByText(/twenty-eight/).waitFor();
      await app.answered();
      assert.equal(await page.getByRole("article").count(), 1);
      const sources = /vacation \[1\]\.\n\nSources:\n\n- \[1\] handbook\.md.*twenty-eight days/;
      await app.button("Copy with sources").click();
      assert.match(await page.evaluate(() => navigator.clipboard.readText()), sources);
      const { buffer } = await app.download(() =>
        app.fromMenu("Chat actions", "Export with sources"),
      );
      assert.match(buffer.toString(), sources);
    },
  );

  await t.test("a failed second try keeps the first answer", async () => {
    endpoint.reply = { status: 400, body: { error: { message: "No such luck" } } };
    await app.button("Regenerate").click();
    await page
      .getByText(/No such luck/)
      .first()
      .waitFor();
    await app.lastExchange.getByText(/twenty-eight/).waitFor();
  });

  await t.test("a follow-up is sent with the conversation", async () => {
    endpoint.reply = ({ sources }) =>
      sources.length > 0 ? "With the team [1]." : "How are holidays booked?";
    await app.ask("And how are they booked?");
    assert.match(endpoint.chats.at(-1).prompt, /How many days of paid vacation/);
  });

  await t.test("text streams, and stop keeps it and hangs up", async () => {
    await fresh({ text: "Staff get twenty-eight days [1] and ", end: "hang" });
    await app.send(VACATION);
    await app.button(/^Source 1/, app.lastExchange).waitFor();
    await app.button("Stop").click();
    await endpoint.chats.at(-1).closed;
    assert.match(await (await app.answered()).innerText(), /twenty-eight days[^]*Stopped/);
  });

  await t.test("a previewed prompt is what is sent, and a refused one is not sent", async () => {
    await fresh(citeFirstSource);
    await app.button("Preview prompts before sending").click();
    const calls = endpoint.chats.length;
    await app.send(VACATION);
    await app.confirm("Cancel");
    assert.match(await (await app.answered()).innerText(), /chose not to send/);
    assert.equal(endpoint.chats.length, calls);

    await app.button("Regenerate").click();
    await app.dialog.getByText(`${endpoint.url}/chat/completions`).waitFor();
    const shown = await app.dialog.locator("pre").allTextContents();
    await app.assertAccessible();
    await app.confirm("Send");
    await app.answered();
    assert.deepEqual(
      endpoint.chats.at(-1).body.messages.map(({ content }) => content),
      shown,
    );
    await app.button("Preview prompts before sending").click();
  });

  await t.test("asking each document fills a table that resumes and exports", async () => {
    const isParking = ({ sources }) => sources[0]?.file === "parking.txt";
    await fresh((chat) =>
      isParking(chat) ? { text: "Cars", end: "break" } : citeFirstSource(chat),
    );
    await app.fromMenu(/Way to answer/, "Each document");
    const answer = await app.ask("What are the rules?");
    await answer.getByRole("row", { name: /parking\.txt Failed/ }).waitFor();
    const calls = endpoint.chats.length;
    endpoint.reply = citeFirstSource;
    await app.button("Read the remaining documents").click();
    await answer.getByRole("row", { name: /parking\.txt Cars may be left/ }).waitFor();
    await app.answered();
    const reads = endpoint.chats.slice(calls).filter(({ sources }) => sources.length > 0);
    assert.ok(reads.length > 0 && reads.every(isParking));
    const { buffer } = await app.download(() => app.button("Save the table as CSV").click());
    assert.match(buffer.toString(), /parking\.txt.*basement garage/);
    await app.assertAccessible();
    await app.fromMenu(/Way to answer/, "Automatic");
  });

  await t.test("an answer goes on while another library is open, and is saved", async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await fresh((chat) => held.then(() => citeFirstSource(chat)));
    await app.send(VACATION);
    await app.fromLibraryMenu("New library");
    await app.dialog.getByLabel("Name").fill("Other");
    await app.confirm("Create");
    release();
    await app.fromLibraryMenu("My documents");
    await app.lastExchange.getByText("Holidays are booked with the team").waitFor();
    await app.answered();
  });

  await t.test("contextual notes show their cost first, and become searchable", async () => {
    endpoint.reply = "Concerns the quayside premises.";
    const calls = endpoint.chats.length;
    await page.getByLabel("Select lease.pdf").check();
    await app.fromLibraryMenu("Contextual notes");
    await app.dialog.getByText(/whole text of 1 document/).waitFor();
    assert.equal(endpoint.chats.length, calls);
    await app.button(/^Send and write/).click();
    await app.dialog.getByText("Every passage in scope has its note.").waitFor();
    await app.confirm("Close");
    assert.match((await app.search("quayside"))[0], /lease\.pdf/);
  });

  await t.test("chats are renamed and deleted, for good", async () => {
    await app.fromMenu("Chat actions", "Rename");
    await app.dialog.getByLabel("Name").fill("House rules");
    await app.confirm("Rename");
    await app.reload();
    await app.button("Chats").click();
    const chats = page.getByRole("list", { name: "Chats" }).getByRole("listitem");
    const before = await chats.count();
    await app.fromMenu("Actions for House rules", "Delete");
    await app.confirm("Delete");
    await app.reload();
    await app.button("Chats").click();
    assert.equal(await chats.count(), before - 1);
  });
});

test("connecting from a hosted copy gives the steps for the user's system", async (t) => {
  const endpoint = await startEndpoint({ cors: false });
  t.after(endpoint.close);
  // Chromium takes any name under .localhost for this machine; Ollama and the app do not.
  const url = (await hostUnderPath(t, suite.server.url)).url.replace("127.0.0.1", "app.localhost");
  const userAgent = "Mozilla/5.0 (Windows NT 10.0) Chrome/150";
  const app = await suite.open(t, { url, userAgent, serviceWorkers: "block" });
  await app.button("Connect one").click();
  await app.dialog.getByText(`setx OLLAMA_ORIGINS "${new URL(url).origin}"`).waitFor();
  await app.button("macOS").click();
  await app.dialog.getByText(/^launchctl setenv OLLAMA_ORIGINS/).waitFor();

  await app.dialog.getByLabel("Address").fill(endpoint.origin);
  assert.deepEqual(endpoint.requests, []);
  await app.button("Find models").click();
  assert.match(await app.dialog.getByRole("alert").innerText(), /OLLAMA_ORIGINS/);
  await app.assertAccessible();
});

test("markup in names, documents and answers stays text", async (t) => {
  const elsewhere = await startEndpoint();
  t.after(elsewhere.close);
  const markup = `<img src="${elsewhere.url}/a.png" onerror="window.ran=1"><script>window.ran=1</script>`;
  const name = "<img src=x onerror=window.ran=1>.txt";
  const { app, endpoint, page } = await openWithEndpoint(t, {
    [name]: `The badge snippet is ${markup} as written.`,
    "page.html": `<title>Badge</title><p>The badge is blue.</p>${markup}`,
  });
  endpoint.reply = `Use ${markup} [1]\n\n![badge](${elsewhere.url}/b.png) [more](${elsewhere.url}/c) [run](javascript:window.ran=1) <iframe src="${elsewhere.url}"></iframe>`;

  const answer = await app.ask("What is the badge snippet?");
  assert.ok((await answer.innerText()).includes(markup));
  await app.button(/^Source 1/, answer).click();
  await app.source.getByText("<script>window.ran=1</script>").waitFor();
  assert.equal(await page.locator(".workspace :is(img, script, iframe, a)").count(), 0);
  await app.row("page.html").getByText("page.html").click();
  await app.source.getByText("The badge is blue.").waitFor();
  assert.ok((await app.search("snippet"))[0].includes(name));

  const { buffer } = await app.download(() => app.fromMenu("Chat actions", "Export with sources"));
  assert.doesNotMatch(buffer.toString(), /(?<!\\)<(img|script|iframe)|!\[badge/);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(elsewhere.requests, []);
});

test("the content security policy stops an inline script and a remote image", async (t) => {
  const elsewhere = await startEndpoint();
  t.after(elsewhere.close);
  const page = await suite.browser.newPage({ serviceWorkers: "block" });
  t.after(() => page.close());
  // A host that sends no headers of its own.
  await page.goto((await hostUnderPath(t, suite.server.url)).url);
  const ran = await page.evaluate(async (src) => {
    document.body.append(Object.assign(document.createElement("script"), { text: "window.ran=1" }));
    await Object.assign(new Image(), { src })
      .decode()
      .catch(() => {});
    return window.ran;
  }, elsewhere.url);
  assert.equal(ran, undefined);
  assert.deepEqual(elsewhere.requests, []);
});

test("with no model, answers are marked, computed, or point to the nearest passages", async (t) => {
  const app = await suite.open(t, { models: false, serviceWorkers: "block" });
  await app.add({
    "rooms.md": "# Rooms\n\nThe <b>attic</b> ⸢sleeps⸣ 4 guests.",
    "orders.csv": "Depot,Amount\nLeeds,10\nYork,7\nLeeds,32",
  });
  let exchange = await app.ask("How many guests does the attic sleep?");
  assert.deepEqual(await exchange.locator("mark").allInnerTexts(), ["4 guests"]);

  exchange = await app.ask("total Amount for Leeds");
  await exchange.getByText("Computed from a table").waitFor();
  assert.deepEqual(await exchange.locator("mark").allInnerTexts(), ["42"]);
  await app.button("Why this answer", exchange).click();
  await app.page.getByText("over 2 of 3 rows of orders.csv").first().waitFor();

  exchange = await app.ask(
    "Which Flemish painters preferred walnut panels, linseed varnish and attic light?",
  );
  await app.button(/rooms\.md|Rooms/, exchange.locator(".nearest")).click();
  await app.source.getByText("4 guests").waitFor();
  await app.assertAccessible();
});
