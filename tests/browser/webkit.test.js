// The main path in WebKit, the engine of Safari.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dropInPage, isIdleInPage, officeFiles, serveApp } from "../support/app.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { serveFolder } from "../support/host.js";
import { SITE } from "../support/site.js";
import { launchWebKit } from "../support/webkit.js";
import { SLOW } from "../support/faults/scenarios.js";

const ENTER = "\uE007";

test(
  "in WebKit",
  { skip: process.platform === "linux" ? SLOW.skip : "WebKitGTK runs on Linux" },
  async (t) => {
    const page = await launchWebKit(t);
    const find = (selector, text = "") =>
      page.waitFor(
        `${selector} with "${text}"`,
        (selector, text) => {
          const root = document.querySelector("citelet-search")?.shadowRoot ?? document;
          return [...root.querySelectorAll(selector)].find((one) => one.textContent.includes(text));
        },
        selector,
        text,
      );

    await t.test("the app adds, searches, answers and reloads", async () => {
      const server = await serveApp();
      t.after(server.close);
      await page.goto(server.url);
      await find("button", "Choose files");
      const files = Object.entries(await officeFiles());
      await page.evaluate(
        dropInPage,
        files.map(([name, data]) => [name, Buffer.from(data).toString("base64")]),
      );
      await find(".selection-bar", "4 documents");
      await page.waitFor("indexing to end", isIdleInPage);

      await page.click(await find(".top-bar button", "Search"));
      await page.type(await find("[role=search] input"), "where can I put my automobile");
      await find(".results li:first-child", "basement garage");
      await page.click(await find(".top-bar button", "Chat"));
      await page.type(
        await find("#question"),
        `How much notice is needed to end the lease?${ENTER}`,
      );
      await find(".answer blockquote", "ninety days");
      await find("[aria-label=Ask]");

      await page.reload();
      await find(".selection-bar", "4 documents");
      await page.click(await find("button.cite"));
      await find("[aria-label='Page 2'] .pdf-mark");
      await page.click(await find("[aria-label='Close panel']"));
      await find("button.cite:focus");
    });

    await t.test("the widget searches a site", async () => {
      const site = await scratchFolder(t, SITE);
      assert.equal((await citelet(["site", site])).status, 0);
      const markup = `<!doctype html><script type="module" src="citelet/widget.js"></script><citelet-search inline></citelet-search>`;
      const host = await serveFolder(site, { pages: { "/find": markup } });
      t.after(host.close);
      await page.goto(`${host.url}find`);
      await page.type(await find("input"), "secat");
      await find("[role=option] mark", "secateurs");
    });
  },
);
