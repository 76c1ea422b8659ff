// The main path in the system's Firefox, which Playwright cannot drive, over WebDriver BiDi.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { dropInPage, isIdleInPage, officeFiles, PATIENCE, serveApp } from "../support/app.js";
import { startEndpoint } from "../support/endpoint.js";
import { SLOW } from "../support/faults/scenarios.js";

function firefoxPath() {
  const find = "command -v firefox-esr || command -v firefox";
  return process.env.FIREFOX ?? execFileSync("sh", ["-c", find]).toString().trim();
}

test("drop, ask, cite and reload in Firefox", SLOW, async (t) => {
  const server = await serveApp();
  t.after(server.close);
  const endpoint = await startEndpoint({
    reply: "Ending the lease takes ninety days of written notice [1].",
  });
  t.after(endpoint.close);
  const browser = await launch({ browser: "firefox", executablePath: firefoxPath() });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  await page.setViewport({ width: 1400, height: 900 });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const click = (text) => page.locator(`::-p-xpath(//button[normalize-space()="${text}"])`).click();
  const see = (text) => page.waitForSelector(`::-p-text(${text})`);
  const field = (label) => page.locator(`::-p-xpath(//*[@id=//label[.="${label}"]/@for])`);

  await page.goto(server.url);
  await see("Choose files");
  const files = Object.entries(await officeFiles()).map(([name, data]) => [
    name,
    Buffer.from(data).toString("base64"),
  ]);
  await page.evaluate(dropInPage, files);
  await see("4 documents");
  await page.waitForFunction(isIdleInPage);

  await click("Search");
  await page.locator("input[type=search]").fill("where can I put my automobile");
  await page.waitForSelector(".results li:first-child ::-p-text(basement garage)");
  await click("Chat");

  await click("Connect a model");
  await field("Provider").fill("openai-compatible");
  await field("Address").fill(endpoint.url);
  await field("Model").fill(endpoint.model);
  await click("Save");
  await page.waitForSelector("dialog", { hidden: true });
  await page.locator("#question").fill("How much notice is needed to end the lease?");
  await page.keyboard.press("Enter");
  await see("Why this answer");
  assert.equal(endpoint.chats[0].sources[0].file, "lease.pdf");

  await page.reload();
  await see("4 documents");
  await page.locator("button.cite").click();
  await page.waitForSelector("[aria-label='Page 2'] canvas");
  await page.waitForSelector("[aria-label='Page 2'] .pdf-mark");
  assert.deepEqual(faults, []);
});
