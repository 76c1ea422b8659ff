// The model layer in Chromium: its own workers, the Cache API, and hosts as they really answer.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../support/browser.js";
import { openModelPage } from "../support/model-page.js";
import { cosine, defaultModels, reference, referenceVector, rows } from "../support/models.js";

const browser = await launchChromium();
after(() => browser.close());

const openPage = (t) => openModelPage(t, browser);

function assertVectors(found) {
  assert.ok(Array.isArray(found), JSON.stringify(found));
  rows(Float32Array.from(found), reference.passages.length).forEach((vector, index) => {
    assert.ok(
      cosine(vector, referenceVector(reference.embedders["all-MiniLM-L6-v2"].passages[index])) >=
        0.99,
    );
  });
}

const wasmOf = (site) => site.requests.splice(0).filter((path) => path.endsWith(".wasm"));

test("self-hosted models run on every runtime, load only the code they need, and are kept", async (t) => {
  const { site, page, run } = await openPage(t);
  assertVectors(await run("passage"));
  assert.deepEqual(wasmOf(site), ["wasm/neural-relaxed.wasm"]);
  (await run("rerank")).forEach((logit, index) =>
    assert.ok(Math.abs(logit - reference.logits[index]) < 0.4),
  );

  Object.assign(site, { missing: /^models/, requests: [] });
  assertVectors(await run("query", { runtime: "tract", workers: 1, waitForDownloads: false }));
  assert.deepEqual(wasmOf(site), ["wasm/neural-relaxed.wasm", "wasm/tract.wasm"]);
  // As in Safari, where the probe for relaxed SIMD fails.
  await page.evaluate(() => void (WebAssembly.validate = () => false));
  assertVectors(await run("query"));
  assert.deepEqual(wasmOf(site), ["wasm/neural.wasm"]);
  assert.deepEqual(site.hubRequests, []);
});

test("a host without models falls back to the hub, and a failure there names both", async (t) => {
  const { site, run } = await openPage(t);
  Object.assign(site, { missing: /^models/, hubIsDown: true });
  const failure = await run("passage");
  assert.equal(failure.code, "model-download-failed");
  assert.match(failure.message, /huggingface\.co.*\/project\/models\/all-MiniLM.*model\.json/);
  site.hubIsDown = false;
  assertVectors(await run("passage"));
});

test("a web page in place of a part is an error that names it, and a later try fetches the rest", async (t) => {
  const { site, run, cached } = await openPage(t);
  const { files } = JSON.parse(await readFile(join((await defaultModels()).folder, "model.json")));
  site.missing = new RegExp(files.weights[2].sha256.slice(0, 24));
  const failure = await run("passage");
  assert.equal(failure.code, "model-download-failed");
  assert.match(failure.message, site.missing);
  assert.ok(
    (await cached()).every((key) => !site.missing.test(key) && !key.endsWith("model.json")),
  );

  Object.assign(site, { missing: /^$/, requests: [] });
  assertVectors(await run("passage"));
  assert.equal(
    site.requests.filter((path) => path.endsWith(".bin")).length,
    files.weights.length - 2,
  );
  assert.deepEqual(site.hubRequests, []);
});

test("a full quota gets a plain message, and leaves what was stored before", async (t) => {
  const { page, run, origin } = await openPage(t);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 35e6 });
  assertVectors(await run("passage"));
  assert.equal((await run("rerank")).code, "quota-exceeded");
  assertVectors(await run("query", { waitForDownloads: false }));
});
