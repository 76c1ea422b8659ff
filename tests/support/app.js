// Serving the built app, and driving it as a user would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before } from "node:test";
import axe from "axe-core";
import { PDFDocument } from "pdf-lib";
import { launchChromium } from "./browser.js";
import { CLI } from "./cli.js";

/** Long enough to download the models on a machine that lacks them. */
export const PATIENCE = 90_000;

/** Runs `citelet serve` on a free port. */
export async function serveApp(args = []) {
  const child = spawn(process.execPath, [CLI, "serve", ...args, "--port", "0", "--json"], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  // Not inherited, or the runner would wait for a server that outlives its test.
  child.stderr.pipe(process.stderr);
  let printed = "";
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    printed += chunk;
    if (printed.trimEnd().endsWith("}")) break;
  }
  const { url } = JSON.parse(printed);
  assert.ok(url, printed);
  return { url: new URL(url).href, close: () => child.kill() };
}

/**
 * A static host with the app of `upstream` under a sub-path. `files` overrides what it serves,
 * `paths` records what was asked for, and while `isUp` is false it drops every connection.
 */
export async function hostUnderPath(t, upstream) {
  const prefix = "/some/project/";
  const host = { files: new Map(), paths: [], isUp: true };
  const server = createServer(async (request, response) => {
    if (!host.isUp) return response.destroy();
    host.paths.push(request.url);
    if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
    const path = request.url.slice(prefix.length);
    const reply = await fetch(upstream + path).catch(() => Response.error());
    const body = Buffer.from(await reply.arrayBuffer());
    response.writeHead(reply.status || 502, {
      "content-type": reply.headers.get("content-type") ?? "",
    });
    response.end(host.files.get(path || "index.html") ?? body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}${prefix}` });
}

/** A PDF with one page for each text. An empty text gives a page with no text layer. */
export async function makePdf(pages) {
  const pdf = await PDFDocument.create();
  for (const text of pages) {
    const page = pdf.addPage([600, 800]);
    if (text) page.drawText(text, { x: 60, y: 700, size: 12, lineHeight: 16, maxWidth: 480 });
  }
  return Buffer.from(await pdf.save());
}

/** One tab of the app. */
export class App {
  constructor(page) {
    this.page = page;
    this.documents = page.getByRole("list", { name: "Documents" });
    this.dialog = page.getByRole("dialog").last();
    this.source = page.getByRole("complementary", { name: "Source" });
    this.lastExchange = page.getByRole("article").last();
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: typeof name === "string" });
  }

  row(name) {
    return this.documents.getByRole("listitem").filter({ hasText: name });
  }

  async ready() {
    await this.page.locator(".drop-card, .composer").waitFor();
  }

  async anotherTab() {
    const other = new App(await this.page.context().newPage());
    await other.page.goto(this.page.url());
    await other.ready();
    return other;
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** `files` maps names to text or bytes. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, data]) => [
      name,
      Buffer.from(data).toString("base64"),
    ]);
    await this.page.evaluate(dropInPage, encoded);
  }

  /** Drops a folder from the disk, as the system would. */
  async dropFolder(path) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data });
  }

  /** Drops files, and waits until each can be found by keyword. */
  async add(files) {
    await this.drop(files);
    for (const name of Object.keys(files))
      await this.page.getByLabel(`Select ${name}`, { exact: true }).waitFor();
  }

  /** Waits until nothing is being read, downloaded or embedded. */
  async idle() {
    await this.page.waitForFunction(isIdleInPage);
  }

  async fromMenu(menu, item) {
    await this.button(menu).click();
    await this.page.getByRole("menu").locator("button", { hasText: item }).first().click();
  }

  fromLibraryMenu(item) {
    return this.fromMenu(/^(Read-only l|L)ibrary /, item);
  }

  /** Presses a dialog's button, and waits for the dialog to go. */
  async confirm(label) {
    const dialog = await this.dialog.elementHandle();
    await this.button(label, this.dialog).click();
    await dialog.waitForElementState("hidden");
  }

  /** The preset's own address is replaced before anything is called. */
  async connect(url, { provider = "openai-compatible", key } = {}) {
    await this.button(/^(Connect a model|Connect one|Change)$/).click();
    await this.dialog.getByLabel("Provider").selectOption(provider);
    await this.dialog.getByLabel("Address").fill(url);
    if (key) await this.dialog.getByLabel(/^API key/).fill(key);
    await this.button("Find models").click();
    await this.dialog.getByText("Found 1 model").waitFor();
    await this.confirm("Save");
  }

  async send(question) {
    const before = await this.page.getByRole("article").count();
    await this.page.getByLabel("Question", { exact: true }).fill(question);
    await this.page.keyboard.press("Enter");
    await this.page.getByRole("article").nth(before).waitFor();
  }

  async answered() {
    await this.button("Ask").waitFor();
    return this.lastExchange;
  }

  async ask(question) {
    await this.send(question);
    return this.answered();
  }

  /** The text of each result. */
  async search(query) {
    await this.button("Search").click();
    const box = this.page.getByLabel("Search the documents");
    const summary = this.page.locator("[role=search] [aria-busy=false]", { hasText: "passage" });
    await box.fill("");
    await this.page.locator("[role=search] [aria-busy=false]:empty").waitFor({ state: "attached" });
    await box.fill(query);
    await summary.waitFor();
    const results = await this.page
      .getByRole("list", { name: "Results" })
      .getByRole("listitem")
      .allInnerTexts();
    await this.button("Chat").click();
    return results;
  }

  async download(click) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), click()]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }

  async pick(click, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), click()]);
    await chooser.setFiles(files);
  }

  /** Runs axe on what is showing, in both themes. */
  async assertAccessible() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      const only = colorScheme === "dark" ? { runOnly: ["color-contrast"] } : {};
      const { violations } = await this.page.evaluate(
        (options) => window.axe.run({ ...options, resultTypes: ["violations"] }),
        only,
      );
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${colorScheme}, ${id}: ${node.html} ${node.failureSummary}`),
      );
      assert.deepEqual(found, []);
    }
  }
}

/** Runs in the page. `files` are pairs of a name and base64. */
export function dropInPage(files) {
  const dataTransfer = new DataTransfer();
  for (const [name, base64] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  }
  for (const type of ["dragenter", "drop"]) {
    document.body.dispatchEvent(
      new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }),
    );
  }
}

/** Runs in the page. */
export function isIdleInPage() {
  const rows = document.querySelector(".documents")?.textContent;
  return !document.querySelector("progress") && !/Searchable, indexing/.test(rows);
}

/**
 * Starts a server and a browser for a file of tests. `open` gives the app in a new profile, and
 * fails the test on an uncaught error or a breach of the content security policy.
 */
export function useApp() {
  const suite = { open };
  before(async () => {
    suite.server = await serveApp();
    suite.browser = await launchChromium();
  });
  after(async () => {
    await suite.browser?.close();
    suite.server?.close();
  });

  async function open(t, { url = suite.server.url, models = true, prepare, ...options } = {}) {
    const context = await suite.browser.newContext({
      viewport: { width: 1400, height: 900 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("weberror", (event) => faults.push(event.error().stack));
    context.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await prepare?.(context);
    const app = new App(await context.newPage());
    await app.page.goto(url);
    await app.ready();
    // Loading the models is most of a test's time, so those that are not about them do without.
    if (!models) {
      await app.fromLibraryMenu("Search model");
      await app.dialog.getByLabel("Model", { exact: true }).selectOption("none");
      await app.confirm("Save");
    }
    return app;
  }
  return suite;
}

/** One file of each common kind, each about something else. */
export async function officeFiles() {
  return {
    "lease.pdf": await makePdf([
      "This lease covers the second floor of the warehouse. The rent is due on the first day of each month.",
      "Repairs to the roof are the landlord's duty. Either party may end the lease by giving ninety days of written notice. The deposit is returned within two weeks.",
    ]),
    "handbook.md":
      "# Handbook\n\n## Leave\n\nHolidays are booked with the team. Staff get twenty-eight days of paid vacation a year.\n\n## Travel\n\nTrains are preferred to flights.\n",
    "kitchen.html":
      "<!doctype html><title>Kitchen</title><main><h1>Kitchen</h1><p>The dishwasher is emptied every morning before nine.</p></main>",
    "parking.txt": "Cars may be left in the basement garage overnight.\n",
  };
}
