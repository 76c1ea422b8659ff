// A library in IndexedDB on a real disk, with the tab or the browser killed and with failing writes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { chromiumOptions } from "../support/browser.js";
import { scratchFolder } from "../support/cli.js";
import { dumpDatabase, restoreDatabase } from "../support/faults/database.js";
import { embedder } from "../support/faults/library.js";
import {
  asRecords,
  describe,
  draw,
  dumpFolder,
  IS_FULL_RUN,
  judge,
  pointsOf,
  prepare,
  SCENARIOS,
  seeded,
} from "../support/faults/scenarios.js";
import { holdAt, serveWatched } from "../support/faults/site.js";

/** Runs in the page. Returns the files that were refused, and any failure of the whole. */
async function change([name, { before, after, embeds }]) {
  const tell = (source) => {
    const request = new XMLHttpRequest();
    request.open("GET", `/saved/${source}`, false);
    request.send();
  };
  const outcome = { failed: [] };
  let library;
  try {
    library = await Library.open(name, embeds ? { embedder } : { keywordOnly: true });
    const onProgress = ({ source, state }) => state === "saved" && tell(source);
    outcome.failed = (await library.add(inputsOf(after), { onProgress })).failed;
    const gone = Object.keys(before).filter((source) => !(source in after));
    const refuse = ({ code, message }) =>
      outcome.failed.push(...gone.map((source) => ({ source, error: { code, message } })));
    await library.remove(gone).then((removed) => removed.forEach(tell), refuse);
    await library.idle();
  } catch ({ code, message }) {
    outcome.error = { code, message };
  }
  await library?.close();
  return outcome;
}

/** A browser that was killed at a bad moment must not hold the other tests up for ever. */
const timeout = IS_FULL_RUN ? Infinity : 300_000;

test("a library in IndexedDB under faults", { timeout }, async (t) => {
  const profile = await mkdtemp(join(tmpdir(), "citelet-"));
  const site = await serveWatched(t);
  const expectSound = judge(t, { embedder });
  const launch = () => chromium.launchPersistentContext(profile, chromiumOptions());
  let context = await launch();
  let page = await site.openTab(context);
  t.after(() => context.close().then(() => rm(profile, { recursive: true, maxRetries: 5 })));

  const dumps = new Map();
  let [name, runs] = ["", 0];
  async function start(scenario) {
    name = `run ${runs++}`;
    site.saved = [];
    await page.evaluate(restoreDatabase, [name, dumps.get(scenario)]);
    return page.evaluate(change, [name, scenario]);
  }

  async function check(point, refused) {
    site.onWrite = () => {};
    const seen = await page.evaluate((name) => examine(Library, name, { embedder }), name);
    await expectSound(point, seen, await page.evaluate(dumpDatabase, name), {
      saved: site.saved,
      refused,
    });
  }

  const points = [];
  for (const scenario of SCENARIOS) {
    const folder = await scratchFolder(t);
    await prepare(scenario, folder, { embedder });
    dumps.set(scenario, asRecords(await dumpFolder(folder)));
    const kinds = [];
    site.onWrite = (kind) => void kinds.push(kind);
    assert.deepEqual(await start(scenario), { failed: [] });
    points.push(...pointsOf(scenario, kinds));
  }

  // Each gives the function that kills at once, and leaves a `context` to go on with.
  const victims = {
    async tab() {
      const devtools = await context.newCDPSession(page);
      return async () => {
        const crashed = page.waitForEvent("crash");
        devtools.send("Page.crash").catch(() => {});
        await crashed;
        await page.close();
      };
    },
    async browser() {
      const devtools = await context.browser().newBrowserCDPSession();
      const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
      return async () => {
        const closed = once(context, "close");
        // It leads a group, which has all of its processes.
        process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
        await closed;
        context = await launch();
      };
    },
  };
  for (const [victim, aim] of Object.entries(victims)) {
    await t.test(
      `with the ${victim} killed, what was reported is there and work resumes`,
      async (t) => {
        const random = seeded(victim.length);
        const wanted = IS_FULL_RUN ? 100 : 2;
        let kills = 0;
        // A run may group its files into fewer commits than the first did, and never reach the point.
        for (const point of draw(points, 2 * wanted, random)) {
          // Half the time the write goes ahead, so that the kill meets it on its way to the disk.
          const delay = random(2) * (1 + random(8));
          const kill = await aim();
          const reached = holdAt(site, point, delay > 0);
          const ended = start(point.scenario).then(() => false);
          if (await Promise.race([reached, ended])) {
            await sleep(delay);
            await kill();
            site.onWrite = () => {};
            page = await site.openTab(context);
            kills++;
          }
          await check(point);
          if (kills === wanted) break;
        }
        assert.equal(kills, wanted);
        t.diagnostic(`${kills} kills`);
      },
    );
  }

  await t.test(
    "whichever write fails, the message is plain and the earlier state intact",
    async (t) => {
      const writes = points.filter(({ kind }) => kind !== "complete");
      const chosen = IS_FULL_RUN ? writes : draw(writes, 4, seeded(2));
      let failures = 0;
      for (const [turn, point] of chosen.entries()) {
        const isFull = turn % 3 !== 0 && point.kind !== "delete";
        let left = point.count;
        site.onWrite = (kind) => {
          const isDue = kind === point.kind && --left === 0;
          // A full quota stays full, though values can still be deleted.
          if (isFull) return left <= 0 && kind !== "delete" ? "QuotaExceededError" : undefined;
          return isDue ? "UnknownError" : undefined;
        };
        const { failed, error } = await start(point.scenario);
        const errors = [...failed.map((file) => file.error), ...(error ? [error] : [])];
        for (const { code, message } of errors) {
          assert.equal(
            code,
            isFull ? "storage-full" : "storage-failed",
            `${describe(point)}: ${message}`,
          );
          assert.match(message, isFull ? /^The browser has no more room/ : /: The disk failed\.$/);
        }
        // A clean-up that fails once is simply done again.
        assert.equal(errors.length > 0, left <= 0 && point.kind !== "delete", describe(point));
        await check(
          point,
          failed.map(({ source }) => source),
        );
        failures += left <= 0;
      }
      assert.ok(failures >= chosen.length / 2);
      t.diagnostic(`${failures} failed writes, of ${chosen.length} tried`);
    },
  );
});
