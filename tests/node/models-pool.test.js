// The worker pool: with real workers for what it computes, and with stand-ins for its bookkeeping.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importInternal, openModels, reference } from "../support/models.js";

const { sharedPool } = await importInternal("js/runtime/pool.ts");
const many = (count) =>
  Array.from({ length: count }, (_, index) => `${index} ${reference.passages[index % 3]}`);

test("vectors do not depend on the number of workers or on a text's neighbours", async (t) => {
  const texts = [...many(40), "", "word ".repeat(700)];
  const three = await openModels(t, { workers: 3 });
  const spread = await three.embed("passage", texts);
  three.models.close();
  const one = await openModels(t, { workers: 1 });
  assert.deepEqual((await one.embed("passage", texts.toReversed())).toReversed(), spread);
  assert.deepEqual(await one.embed("passage", []), []);
});

test("questions jump ahead of passages, which can be cancelled", async (t) => {
  const { models, embed } = await openModels(t, { workers: 1 });
  await embed("passage", ["warm"]);
  const cancelled = assert.rejects(embed("passage", many(5000)), { code: "cancelled" });
  await Promise.all([embed("query", ["notice"]), models.rerank("notice", many(3))]);
  const query = embed("query", ["unharmed"]);
  models.cancelPassages();
  await Promise.all([cancelled, query, embed("passage", ["later"])]);

  const closed = assert.rejects(embed("passage", many(500)), { code: "closed" });
  models.close();
  await closed;
  await assert.rejects(embed("query", ["a"]), { code: "closed" });
});

test("the caller's own embedder is normalised, checked and cancellable", async (t) => {
  let answer = () => [[3, 4], new Float64Array([0, 2])];
  const { models, embed } = await openModels(t, {
    embedder: { id: "mine", embed: async () => answer() },
  });
  assert.deepEqual(await embed("passage", ["a", "b"]), [
    Float32Array.of(0.6, 0.8),
    Float32Array.of(0, 1),
  ]);
  for (answer of [
    () => [[1]],
    () => [[1], [1, 2]],
    () => [[1], [NaN]],
    () => [[], []],
    () => null,
    () => assert.fail(),
  ]) {
    await assert.rejects(embed("passage", ["a", "b"]), { code: "embedder-failed" });
  }
  answer = () => new Promise(() => {});
  const hanging = embed("passage", ["a"]);
  models.cancelPassages();
  await assert.rejects(hanging, { code: "cancelled" });
});

test("a reranker is refused as an embedder", async (t) => {
  await assert.rejects(openModels(t, { model: "ms-marco-MiniLM-L6-v2" }), {
    code: "model-unsupported",
  });
});

function standIns() {
  const workers = [];
  function spawn() {
    const worker = { closed: false, close: () => (worker.closed = true) };
    workers.push(worker);
    return worker;
  }
  const leaseFor = sharedPool(() => ({ spawn, lingerMilliseconds: 120_000 }));
  function open() {
    const lease = leaseFor("assets");
    return (slices, job) => lease.run({ priority: 2, needs: "model", workers: 3, slices, ...job });
  }
  return {
    run: open(),
    open,
    workers,
    alive: () => workers.filter(({ closed }) => !closed).length,
  };
}

test("workers start as work arrives, and end when it stops", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { run, alive } = standIns();
  await run([async () => {}]);
  assert.equal(alive(), 1);
  await run(Array(9).fill(async () => {}));
  await new Promise(setImmediate);
  assert.equal(alive(), 3);
  t.mock.timers.tick(10_000);
  assert.equal(alive(), 1);
  t.mock.timers.tick(120_000);
  assert.equal(alive(), 0);
  assert.deepEqual(await run([async () => 7]), [7]);
});

test("work is taken by priority, then in order", async () => {
  const { run } = standIns();
  const order = [];
  const job = (priority, ...names) =>
    run(
      names.map((name) => async () => order.push(name)),
      { priority, workers: 1 },
    );
  await Promise.all([job(2, "a", "b"), job(2, "c"), job(1, "r"), job(0, "q")]);
  assert.deepEqual(order, ["a", "q", "r", "b", "c"]);
});

test("a lease keeps to its own number of workers in a larger pool, and holds up no other", async () => {
  const { run, open, alive } = standIns();
  await run(Array(3).fill(async () => {}));
  const started = [];
  const endless = (name) => Array(3).fill(() => new Promise(() => started.push(name)));
  open()(endless("modest"), { workers: 1 });
  run(endless("greedy"));
  await new Promise(setImmediate);
  assert.deepEqual([started, alive()], [["modest", "greedy", "greedy"], 3]);
});

test("a slice whose worker dies is tried once more, on another", async () => {
  const { run, workers } = standIns();
  const crash = async (worker) => {
    worker.close();
    throw Object.assign(new Error("gone"), { code: "worker-crashed" });
  };
  assert.deepEqual(await run([async (worker) => (workers.length === 1 ? crash(worker) : "done")]), [
    "done",
  ]);
  await assert.rejects(run([crash]), { code: "worker-crashed" });
  assert.equal(workers.length, 3);
});
