import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../support/cli.js";
import { importInternal } from "../support/models.js";

const { connect } = await importInternal("js/runtime/rpc.ts");
const { platform } = await importInternal("js/runtime/platform/node.ts");

/** Posts the messages that it is given, says so through shared memory, and is slow to end. */
const WORKER = `
  import { pbkdf2Sync } from "node:crypto";
  import { parentPort } from "node:worker_threads";
  parentPort.on("message", ({ args: [messages, posted] }) => {
    for (const message of messages) parentPort.postMessage(message);
    Atomics.store(posted, 0, 1);
    Atomics.notify(posted, 0);
    pbkdf2Sync("", "", 300_000, 32, "sha256");
  });`;

/** A connection with one open call, and with `messages` posted to it but not yet delivered. */
async function withMessagesOnTheirWay(t, messages, ...rest) {
  const folder = await scratchFolder(t, { "worker.mjs": WORKER });
  const assets = { "node/late-worker.js": pathToFileURL(join(folder, "worker.mjs")).href };
  const connection = connect(platform.spawn(assets, "late"), ...rest);
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const outcome = connection.remote.post(messages, posted).catch((error) => error.code);
  assert.notEqual(Atomics.wait(posted, 0, 0, 60_000), "timed-out");
  return { connection, outcome };
}

const REPLY = { id: 0, value: "late" };

// Where nothing keeps Node running, the runner fails a test that is still waiting.

test("a reply that comes after close does not let Node exit before the worker has ended", async (t) => {
  const { connection, outcome } = await withMessagesOnTheirWay(t, [REPLY]);
  await connection.close();
  assert.equal(await outcome, "closed");
});

test("a call that comes after close is not served", async (t) => {
  const changed = t.mock.fn();
  const call = { id: 0, method: "changed", args: [] };
  const { connection } = await withMessagesOnTheirWay(t, [call], { changed });
  await connection.close();
  assert.equal(changed.mock.callCount(), 0);
});

test("a reply that comes after a trap does not keep the crash from being reported", async (t) => {
  const trap = { id: 0, failure: { code: "internal", message: "unreachable" }, trapped: true };
  let onCrash;
  const reported = new Promise((resolve) => (onCrash = resolve));
  const { outcome } = await withMessagesOnTheirWay(t, [trap, REPLY], {}, onCrash);
  await reported;
  assert.equal(await outcome, "worker-crashed");
});
