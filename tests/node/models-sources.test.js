// Where models come from: the hub, folders and URLs, and what happens when those misbehave.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { citelet, scratchFolder } from "../support/cli.js";
import {
  ASSETS,
  cosine,
  defaultModels,
  hubFile,
  importInternal,
  listen,
  openModels,
} from "../support/models.js";
import { tinyBert } from "../support/tiny-bert.js";

await defaultModels();
const MEBIBYTE = 2 ** 20;

/** An empty cache, and a hub that serves the default embedder through `hub.weights`, if set. */
async function isolate(t) {
  const hub = { requests: [], cache: await scratchFolder(t) };
  const address = await listen(t, async (request, response) => {
    const file = await hubFile(request.url);
    const start = Number(/\d+/.exec(request.headers.range ?? "")?.[0] ?? 0);
    const serve = (from = start) => response.writeHead(from ? 206 : 200).end(file.subarray(from));
    if (!file) return response.writeHead(404).end();
    if (!request.url.endsWith(".onnx")) return serve();
    hub.requests.push(start);
    return hub.weights ? hub.weights({ response, file, serve }) : serve();
  });
  const before = { ...process.env };
  Object.assign(process.env, { CITELET_CACHE: hub.cache, HF_ENDPOINT: address });
  t.after(() => {
    for (const name of ["CITELET_CACHE", "HF_ENDPOINT"]) delete process.env[name];
    Object.assign(process.env, before);
  });
  hub.stored = async () =>
    (await readdir(hub.cache, { recursive: true })).filter((path) => /\.|partial/.test(path));
  return hub;
}

test("a model is downloaded once, with progress, and a question does not wait for it", async (t) => {
  const hub = await isolate(t);
  const progress = [];
  const { embed } = await openModels(t, {
    waitForDownloads: false,
    onDownload: (step) => progress.push(step),
  });
  assert.deepEqual(await hub.stored(), []);
  const refused = assert.rejects(embed("query", ["a"]), { code: "model-not-ready" });
  hub.weights = ({ serve }) => refused.finally(serve);
  await refused;
  await Promise.all([embed("passage", ["a"]), embed("passage", ["b"])]);
  assert.equal((await embed("query", ["a"]))[0].length, 384);

  assert.equal(progress.pop(), undefined);
  assert.equal(progress.at(-1).loaded, progress.at(-1).total);
  assert.ok(
    progress.every(({ loaded }, index) => index === 0 || loaded >= progress[index - 1].loaded),
  );
  await (await openModels(t, { waitForDownloads: false })).embed("query", ["a"]);
  assert.deepEqual(hub.requests, [0]);
  assert.ok((await hub.stored()).every((path) => !path.includes("partial")));
});

for (const honoursRanges of [true, false]) {
  test(`a broken download resumes from a host that ${honoursRanges ? "honours" : "ignores"} ranges`, async (t) => {
    const hub = await isolate(t);
    hub.weights = ({ response, file }) => {
      hub.weights = (next) => next.response.writeHead(503).end();
      response.write(file.subarray(0, 20 * MEBIBYTE), () => response.socket.end());
    };
    const first = await openModels(t, { waitForDownloads: false });
    await assert.rejects(first.embed("passage", ["a"]), {
      code: "model-download-failed",
      message: /onnx: status 503/,
    });
    const saved = (await hub.stored()).filter((path) => path.includes("partial")).length;
    assert.ok(saved > 0);
    await assert.rejects(first.embed("query", ["a"]), {
      code: "model-not-ready",
      message: /status 503/,
    });
    first.models.close();

    hub.weights = ({ serve }) => (honoursRanges ? serve() : serve(0));
    await (await openModels(t)).embed("passage", ["a"]);
    assert.equal(hub.requests.at(-1), saved * 4 * MEBIBYTE);
  });
}

test("a wrong file is refused by its URL, and nothing of it is kept", async (t) => {
  const hub = await isolate(t);
  const { embed } = await openModels(t);
  for (const [code, weights] of [
    [
      "model-download-failed",
      ({ response }) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
    ],
    ["model-corrupt", ({ response }) => response.end("<p>")],
    [
      "model-corrupt",
      ({ response, file }) => response.end(Buffer.from(file).fill(7, 9e6, 9e6 + 9)),
    ],
    ["model-corrupt", ({ response, file }) => response.end(Buffer.concat([file, file]))],
  ]) {
    hub.weights = weights;
    await assert.rejects(embed("passage", ["a"]), {
      code,
      message: /http:.*model_quantized\.onnx/,
    });
    assert.ok((await hub.stored()).every((path) => !/partial|model\.json/.test(path)));
  }
  hub.weights = undefined;
  await embed("passage", ["a"]);
});

test("cancelling passages stops their download", async (t) => {
  const hub = await isolate(t);
  const { models, embed } = await openModels(t);
  const hungUp = new Promise((resolve) => {
    hub.weights = ({ response, file }) => {
      response.on("close", resolve).write(file.subarray(0, 1000));
      models.cancelPassages();
    };
  });
  await assert.rejects(embed("passage", ["a"]), { code: "cancelled" });
  await hungUp;
  hub.weights = undefined;
  await embed("passage", ["a"]);
});

test("one download serves two libraries, and goes on when the first leaves", async (t) => {
  const hub = await isolate(t);
  const progress = [];
  const first = await openModels(t);
  const second = await openModels(t, { onDownload: (step) => progress.push(step) });
  hub.weights = ({ serve }) => {
    first.models.close();
    serve();
  };
  await Promise.all([
    assert.rejects(first.embed("passage", ["a"]), { code: "closed" }),
    second.embed("passage", ["a"]),
  ]);
  assert.deepEqual(hub.requests, [0]);
  assert.equal(progress.at(-2).loaded, progress.at(-2).total);
});

test("a damaged cache mends itself", async (t) => {
  const hub = await isolate(t);
  const first = await openModels(t);
  const [before] = await first.embed("passage", ["a"]);
  // Its workers have the model loaded, and would never read the cache.
  first.models.close();
  await writeFile(
    join(
      hub.cache,
      (await hub.stored()).find((path) => path.endsWith(".bin")),
    ),
    "x",
  );
  assert.deepEqual(await (await openModels(t)).embed("passage", ["a"]), [before]);
});

test("a folder's model runs on either runtime, and is found again by its id alone", async (t) => {
  await isolate(t);
  const model = await scratchFolder(t, tinyBert());
  const fused = await openModels(t, { model, runtime: "fused" });
  const [vector] = await fused.embed("passage", ["a b c"]);
  assert.ok(!fused.identity.id.includes("/"), "a library does not record the user's paths");

  const { models } = await openModels(t, { runtime: "tract" });
  const again = await models.embed(await models.choose(fused.identity), "query", ["a b c"]);
  assert.ok(cosine(vector, again) > 0.999);
  for (const id of ["other@0123456789ab", "../../x", "custom:mine"]) {
    await assert.rejects(models.embed({ id }, "passage", ["a"]), { code: "model-not-found" });
  }
});

test("tract takes an ONNX model that the fused encoder does not", async (t) => {
  await isolate(t);
  const model = await scratchFolder(t, tinyBert({ model_type: "mpnet" }));
  assert.equal((await (await openModels(t, { model })).embed("passage", ["a b"]))[0].length, 32);
  // In the same worker, which must not use what it loaded for the other runtime.
  const { embed } = await openModels(t, { model, runtime: "fused" });
  await assert.rejects(embed("passage", ["a"]), { code: "model-unsupported", message: /mpnet/ });
});

test("pooling, prefixes and weights are part of a model's identity", async (t) => {
  await isolate(t);
  const variants = [
    {},
    {
      "1_Pooling/config.json":
        '{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}',
    },
    { "config_sentence_transformers.json": '{"prompts": {"query": "q "}}' },
    { "onnx/model.onnx": "not a model" },
  ];
  const opened = [];
  for (const files of variants) {
    opened.push(
      await openModels(t, { model: await scratchFolder(t, { ...tinyBert(), ...files }) }),
    );
  }
  assert.equal(new Set(opened.map(({ identity }) => identity.id.split("@")[1])).size, 4);
  const [mean, cls, prefixed, broken] = opened;
  assert.notDeepEqual(await cls.embed("query", ["a b"]), await mean.embed("query", ["a b"]));
  assert.deepEqual(await prefixed.embed("query", ["a b"]), await mean.embed("query", ["q a b"]));
  await assert.rejects(broken.embed("passage", ["a"]), { code: "model-invalid" });

  const max = { ...tinyBert(), "1_Pooling/config.json": '{"pooling_mode_max_tokens": true}' };
  await assert.rejects(openModels(t, { model: await scratchFolder(t, max) }), {
    code: "model-unsupported",
  });
  await assert.rejects(openModels(t, { model: "no-such-model" }), {
    code: "model-not-found",
    message: /e5-small/,
  });
});

test("a model at a URL works offline once it has been used", async (t) => {
  await isolate(t);
  const files = tinyBert();
  let online = true;
  const address = await listen(t, ({ url }, response) => {
    const file = files[url.replace("/tiny/", "")];
    return online ? response.writeHead(file ? 200 : 404).end(file) : response.destroy();
  });
  async function embed() {
    const opened = await openModels(t, { model: `${address}tiny` });
    return opened.embed("passage", ["a b"]).finally(() => opened.models.close());
  }
  const vectors = await embed();
  online = false;
  assert.deepEqual(await embed(), vectors);
});

test("citelet models writes parts that any static host takes, which serve as a model", async (t) => {
  const out = await scratchFolder(t);
  const { status, json } = await citelet(["models", "--out", out]);
  assert.equal(status, 0);
  assert.deepEqual(
    json.models.map(({ kind }) => kind),
    ["embedder", "reranker"],
  );
  assert.ok(json.models[1].bytes < 26e6, "the reranker is int8");
  for (const path of await readdir(out, { recursive: true })) {
    assert.ok((await stat(join(out, path))).size < 25 * MEBIBYTE);
  }
  assert.equal((await citelet(["models", "no-such-model"])).json.error.code, "model-not-found");

  const hub = await isolate(t);
  const address = await listen(t, async ({ url }, response) =>
    response.end(await readFile(join(out, url))),
  );
  for (const place of [`${out}/`, address]) {
    const model = place + json.models[0].folder;
    const { models, identity, embed } = await openModels(t, { model });
    assert.equal(identity.id, json.models[0].id);
    await embed("passage", ["a"]);
    models.close();
  }
  assert.deepEqual(hub.requests, []);
});

test("a model that needs a login gets advice", async (t) => {
  const address = await listen(t, (_, response) => response.writeHead(401).end());
  const { json } = await citelet(["models", `${address}owner/name/resolve/main/`]);
  assert.match(json.error.message, /gated or private, or its name is misspelt/);
});

test("a download over https goes through HTTPS_PROXY", async (t) => {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const { host } = new URL(await listen(t, (_, response) => response.end()));
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = { HTTPS_PROXY: address, https_proxy: address, NO_PROXY: "", no_proxy: "" };
  const { json } = await citelet(["models", `https://${host}/model/`], { env });
  assert.deepEqual([json.error.code, tunnels], ["model-download-failed", [host]]);
});

test("a model's window is no longer than its tokenizer allows", async (t) => {
  const { inspect } = await importInternal("js/models/source.ts");
  const windowOf = async (limit) => {
    const files = { ...tinyBert(), "tokenizer_config.json": `{"model_max_length":${limit}}` };
    return (await inspect(await scratchFolder(t, files), [], ASSETS)).settings.window;
  };
  assert.equal(await windowOf(8), 8);
  assert.ok((await windowOf("1e30")) <= 512);
});
