// The shaders on Chromium's software adapter, which says whether they are right but not how fast.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../support/browser.js";
import { SLOW } from "../support/faults/scenarios.js";
import { openModelPage } from "../support/model-page.js";
import { cosine, reference, referenceVector, rows } from "../support/models.js";

const browser = await launchChromium([
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
]);
after(() => browser.close());

const SHORT = ["Dogs are welcome.", "Give notice."];
const vectorsOf = (values) => rows(Float32Array.from(values), values.length / 384);

/** `inWorker` runs before a worker's own code. `said` has the workers' messages, a submission's too. */
async function openPage(t, inWorker = "") {
  const workerPrefix = `{
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (work) { console.log("submit"); submit.call(this, work); };
    ${inWorker}
  }`;
  const opened = await openModelPage(t, browser, workerPrefix);
  const said = [];
  opened.page.on("console", (message) => said.push(message.text()));
  return { ...opened, said };
}

test("the encoder and the reranker agree with onnxruntime", SLOW, async (t) => {
  const { run, said } = await openPage(t);
  const texts = reference.passages.slice(0, 5);
  const vectors = vectorsOf(await run("passage", { runtime: "webgpu" }, texts));
  const logits = await run("rerank", { runtime: "webgpu" }, texts);
  texts.forEach((text, at) => {
    const expected = referenceVector(reference.embedders["all-MiniLM-L6-v2"].passages[at]);
    assert.ok(cosine(vectors[at], expected) >= 0.99, text);
    assert.ok(Math.abs(logits[at] - reference.logits[at]) < 0.4, `${logits}`);
  });
  assert.deepEqual(said, ["submit", "submit"]);
});

test("the work of a lost device is done on the processor", SLOW, async (t) => {
  const { run, said } = await openPage(
    t,
    `const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };`,
  );
  const values = await run("passage", { runtime: "webgpu" }, SHORT);
  assert.deepEqual(values, await run("passage", { runtime: "fused" }, SHORT));
  assert.match(said.join(), /the processor takes over/);
});

test("with no adapter, the runtime webgpu is an error", async (t) => {
  const { run } = await openPage(t, "navigator.gpu.requestAdapter = async () => null;");
  assert.equal((await run("passage", { runtime: "webgpu" }, SHORT)).code, "gpu-unavailable");
});

test("auto leaves software alone, races hardware once, and keeps the verdict", SLOW, async (t) => {
  const { page, run, said, cached } = await openPage(t);
  const texts = [..."abcdefgh"];
  // The second batch waits for the race that the first began.
  const twice = () => run("passage", {}, texts, 2);
  const onCpu = await twice();
  assert.deepEqual(said, []);

  await page.evaluate(() => {
    navigator.gpu.requestAdapter = async () => ({ info: { vendor: "acme" } });
  });
  assert.deepEqual(await twice(), onCpu, "the slower one loses");
  assert.deepEqual(said.splice(0), ["submit", "submit"]);
  await twice();
  assert.deepEqual(said, []);

  const verdict = (await cached()).find((url) => url.includes("runtimes/"));
  const declareWinner = async (url) =>
    (await caches.open("citelet-models")).put(url, Response.json({ wins: true }));
  await page.evaluate(declareWinner, verdict);
  const onGpu = await run("passage", {}, texts);
  assert.deepEqual(said, ["submit"]);
  assert.ok(cosine(onGpu, onCpu) > 0.99);
});
