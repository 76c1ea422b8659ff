// How the app's page feels while it works, with a user typing and scrolling throughout.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, isIdleInPage, makePdf, serveApp } from "../../tests/support/app.js";
import { until } from "../../tests/support/until.js";
import { median } from "../support/report.js";

const [PAGES, WORDS_ON_A_PAGE] = [600, 380];
const [FEW_FILES, MANY_FILES] = [60, 5000];

function bookOf({ documents }) {
  const words = documents.flatMap(({ text }) => text.match(/[!-~]+/g) ?? []);
  assert.ok(words.length >= PAGES * WORDS_ON_A_PAGE, "the data has too little text for the PDF");
  const pageText = (_, page) =>
    words.slice(page * WORDS_ON_A_PAGE, (page + 1) * WORDS_ON_A_PAGE).join(" ");
  return makePdf(Array.from({ length: PAGES }, pageText));
}

const notesOf = ({ documents }, length) =>
  Array.from({ length }, (_, n) => [
    `note ${n}.txt`,
    documents[n % documents.length].text.slice(0, 80),
  ]);

/** Runs in the page. Counts from when the files are picked or dropped. */
function observe() {
  const seen = (window.seen = { longTasks: [], frames: [], keys: [] });
  const start = () => {
    new PerformanceObserver((list) => {
      seen.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
    let last;
    requestAnimationFrame(function tick(now) {
      if (last) seen.frames.push(now - last);
      last = now;
      requestAnimationFrame(tick);
    });
  };
  for (const type of ["change", "drop"])
    addEventListener(type, start, { capture: true, once: true });
  // From the key going down until the frame that shows it has been laid out and painted.
  addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => seen.keys.push(performance.now() - timeStamp))),
  );
}

/** Runs in the page, where it costs less than a locator would. */
const countInPage = () =>
  Number(document.querySelector(".selection-bar")?.textContent.replace(/\D/g, ""));

const picking = (item, path) => (app) => app.pick(() => app.fromMenu("Add documents", item), path);

/** Gives the app files with `give`, and types and scrolls until all is indexed. */
async function addWhileTyping(app, give, documents) {
  const { page } = app;
  await page.evaluate(observe);
  await give(app);
  const start = performance.now();
  await page.locator("progress").first().waitFor();
  await page.locator("#question").focus();
  await page.mouse.move(150, 500);
  let turn = 0;
  const typeUnlessIdle = async () => {
    if (await page.evaluate(isIdleInPage)) return true;
    await page.keyboard.type("a question ", { delay: 150 });
    await page.mouse.wheel(0, turn % 4 < 2 ? 600 : -600);
    if (turn++ % 8 === 7) await page.keyboard.press("Control+A");
  };
  await until("indexing to end", typeUnlessIdle, { seconds: 3600, everyMilliseconds: 0 });
  assert.equal(await page.evaluate(countInPage), documents);
  assert.doesNotMatch(await page.locator("nav").innerText(), /keywords? only/i, "embedding failed");
  return {
    seconds: (performance.now() - start) / 1000,
    ...(await page.evaluate(() => window.seen)),
  };
}

const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

const rowsOf = (name, { seconds, longTasks, frames, keys }) => [
  { work: `${name}: reading and embedding`, unit: "s", ours: seconds },
  { work: `${name}: long tasks (over 50 ms)`, ours: longTasks.length },
  { work: `${name}: the longest of them`, unit: "ms", ours: Math.max(0, ...longTasks) },
  { work: `${name}: key to paint, median of ${keys.length}`, unit: "ms", ours: median(keys) },
  { work: `${name}: key to paint, 99th percentile`, unit: "ms", ours: percentile(keys, 0.99) },
  { work: `${name}: between frames, 99th percentile`, unit: "ms", ours: percentile(frames, 0.99) },
];

export async function run({ browsers, data }) {
  const folder = await mkdtemp(join(tmpdir(), "citelet-bench-"));
  const server = await serveApp();
  const inApp = (work) =>
    browsers.with({}, async ({ page }) => {
      const app = new App(page);
      page.setDefaultTimeout(120_000);
      await page.setViewportSize({ width: 1400, height: 900 });
      await page.goto(server.url);
      await app.ready();
      return work(app);
    });
  try {
    await writeFile(join(folder, "book.pdf"), await bookOf(data));
    const book = await inApp(async (app) => {
      // Enough for a list that scrolls.
      await app.drop(Object.fromEntries(notesOf(data, FEW_FILES)));
      await app.page.getByText(`${FEW_FILES} documents`, { exact: true }).waitFor();
      await app.idle();
      return addWhileTyping(app, picking("Files", join(folder, "book.pdf")), FEW_FILES + 1);
    });
    await rm(join(folder, "book.pdf"));
    for (const [name, text] of notesOf(data, MANY_FILES)) await writeFile(join(folder, name), text);
    const dropped = await inApp((app) =>
      addWhileTyping(app, () => app.dropFolder(folder), MANY_FILES),
    );
    const picked = await inApp((app) => addWhileTyping(app, picking("Folder", folder), MANY_FILES));
    return [
      ...rowsOf(`${PAGES}-page PDF`, book),
      ...rowsOf(`${MANY_FILES} files, dropped`, dropped),
      ...rowsOf(`${MANY_FILES} files, picked`, picked),
    ];
  } finally {
    server.close();
    await rm(folder, { recursive: true });
  }
}
