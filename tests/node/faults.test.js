// `citelet index`, killed and with failing writes.

import assert from "node:assert/strict";
import { cp, mkdir, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { citelet, CLI, scratchFolder } from "../support/cli.js";
import { startWithFault } from "../support/faults/disk.js";
import { examine } from "../support/faults/library.js";
import {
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
import { defaultModels } from "../support/models.js";
import { tinyBert } from "../support/tiny-bert.js";

const STEPS = ["open", "write", "sync", "rename"];

/** So that the tiny model is not left in the user's cache, nor the reranker downloaded again. */
async function useScratchCache(t) {
  const [{ root }, cache] = [await defaultModels(), await scratchFolder(t)];
  await mkdir(join(cache, "models"));
  for (const name of await readdir(root))
    await symlink(join(root, name), join(cache, "models", name));
  process.env.CITELET_CACHE = cache;
}

test("index under faults", async (t) => {
  await useScratchCache(t);
  const options = { model: await scratchFolder(t, tinyBert()), workers: 1 };
  const root = await scratchFolder(t);
  const out = join(root, "out");
  const expectSound = judge(t, options);
  const commands = new Map();

  async function run(scenario, fault) {
    await rm(out, { recursive: true, force: true });
    await cp(join(root, scenario.name), out, { recursive: true });
    const { writes, ended } = startWithFault(
      [CLI, ...commands.get(scenario), "--json"],
      out,
      fault,
    );
    const outcome = await ended;
    const saved = Array.from(outcome.stderr.matchAll(/^saved (.+)\n/gm), ([, source]) => source);
    const everything = Object.keys({ ...scenario.before, ...scenario.after });
    return { ...outcome, writes: writes(), saved: outcome.status === 0 ? everything : saved };
  }

  const check = async (point, reported) =>
    expectSound(point, await examine(Library, out, options), await dumpFolder(out), reported);

  const points = [];
  for (const scenario of SCENARIOS) {
    await prepare(scenario, join(root, scenario.name), options);
    const flags = scenario.embeds
      ? ["--model", options.model, "--workers", "1"]
      : ["--keyword-only"];
    commands.set(scenario, [
      "index",
      await scratchFolder(t, scenario.after),
      "--out",
      out,
      ...flags,
    ]);
    const { status, stderr, writes } = await run(scenario);
    assert.equal(status, 0, stderr);
    points.push(...pointsOf(scenario, writes));
  }

  await t.test(
    "killed at any point, it keeps what it reported, and the next run finishes",
    async (t) => {
      const random = seeded(1);
      const wanted = IS_FULL_RUN ? 100 : 4;
      let kills = 0;
      // A run may group its files into fewer commits than the first did, and never reach the point.
      for (const point of draw(points, 2 * wanted, random)) {
        const { scenario, kind, count } = point;
        const { signal, saved } = await run(scenario, {
          kind,
          count,
          step: STEPS[random(4)],
          cause: "SIGKILL",
        });
        await check(point, { saved });
        const { status, json } = await citelet(commands.get(scenario));
        assert.deepEqual(
          [status, json.documents, json.repaired],
          [0, Object.keys(scenario.after).length, []],
          describe(point),
        );
        assert.deepEqual(
          (await readdir(out)).sort(),
          ["blobs", "manifest.citelet"],
          describe(point),
        );
        if (signal === "SIGKILL" && ++kills === wanted) break;
      }
      assert.equal(kills, wanted);
      t.diagnostic(`${kills} kills`);
    },
  );

  await t.test(
    "whichever write fails, it says so plainly and the earlier state is intact",
    async (t) => {
      const chosen = IS_FULL_RUN ? points : draw(points, 4, seeded(2));
      let failures = 0;
      for (const [turn, point] of chosen.entries()) {
        const { scenario, kind, count } = point;
        const isFull = turn % 3 !== 0 && kind !== "delete";
        const cause = isFull ? { cause: "ENOSPC", lasts: true } : { cause: "EIO" };
        const { status, stdout, saved, writes } = await run(scenario, {
          kind,
          count,
          step: STEPS[turn % 4],
          ...cause,
        });
        const { error, failures: files = [] } = JSON.parse(stdout);
        const errors = error ? [error] : files.map((file) => file.error);
        for (const { code, message } of errors) {
          assert.equal(
            code,
            isFull ? "storage-full" : "storage-failed",
            `${describe(point)}: ${message}`,
          );
          assert.match(
            message,
            isFull ? /^There is no room left/ : /^Could not use .*disk failed$/,
          );
        }
        assert.equal(status === 0, errors.length === 0, describe(point));
        // A manifest that could not be flushed may be in place nonetheless.
        await check(point, {
          saved,
          refused: kind === "flush" ? [] : files.map(({ source }) => source),
        });
        failures += writes.includes("struck");
      }
      assert.ok(failures >= chosen.length / 2);
      t.diagnostic(`${failures} failed writes, of ${chosen.length} tried`);
    },
  );
});
