// The wasm builds of the fused encoder against tract, token by token.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  ASSETS,
  cosine,
  defaultModels,
  importInternal,
  reference,
  rows,
} from "../support/models.js";
import { TINY_WORDS, tinyBert } from "../support/tiny-bert.js";

(await importInternal("js/models/host/node.ts")).host.enableRelaxedSimd();

async function load(name) {
  const glue = await importInternal(`js/generated/${name}.js`);
  await glue.default({ module_or_path: await readFile(new URL(`wasm/${name}.wasm`, ASSETS)) });
  return glue;
}

const { TractEncoder } = await load("tract");
const { AnyTokenizer } = await load("tokenizer");
const builds = { simd: await load("neural"), relaxed: await load("neural-relaxed") };

/** `limits` has the least cosine that each build may give any token. */
function compare(t, config, onnx, inputs, limits) {
  const tract = new TractEncoder(onnx);
  const expected = inputs.map((ids) =>
    rows(tract.run(ids, new Uint32Array(ids.length)), ids.length),
  );
  for (const [name, { Backbone }] of Object.entries(builds)) {
    const fused = Backbone.fused(String(config), "onnx", onnx);
    let worst = 1;
    inputs.forEach((ids, index) => {
      const cosines = rows(fused.states(ids), ids.length).map((row, token) =>
        cosine(row, expected[index][token]),
      );
      worst = Math.min(worst, ...cosines);
      assert.ok(worst >= limits[name], `${name}, ${ids.length} tokens: a cosine of ${worst}`);
    });
    t.diagnostic(`${name}: the least cosine of any token is ${worst.toFixed(5)}`);
  }
}

test("a small fp32 model agrees with tract at every length from 1 to 512", (t) => {
  const files = tinyBert();
  const inputs = Array.from({ length: 512 }, (_, index) =>
    Uint32Array.from({ length: index + 1 }, (_, at) => (at * at + index) % TINY_WORDS.length),
  );
  compare(t, files["config.json"], files["onnx/model.onnx"], inputs, {
    simd: 0.999,
    relaxed: 0.995,
  });
});

test("the default int8 model agrees with tract around each tile's and block's edge", async (t) => {
  const { files } = await defaultModels();
  const text = builds.simd.Tokenizer.bert(String(files.tokenizer)).tokens(
    reference.passages.join(" ").repeat(6),
  );
  const inputs = [1, 2, 3, 4, 5, 7, 8, 9, 63, 64, 65, 129, 512].map((length) =>
    Uint32Array.from([101, ...text.subarray(0, Math.max(0, length - 2)), 102].slice(0, length)),
  );
  assert.equal(inputs.at(-1).length, 512);
  compare(t, files.config, files.weights, inputs, { simd: 0.999, relaxed: 0.98 });
});

test("the small BERT tokenizer gives the whole library's tokens, in any script", async () => {
  const json = String((await defaultModels()).files.tokenizer);
  const [small, whole] = [builds.simd.Tokenizer.bert(json), new AnyTokenizer(json)];
  const texts = [...reference.passages, "[CLS] x[SEP]", "a".repeat(101), "\ud800 lone"];
  for (let start = 0; start < 0x21000; start += 256) {
    texts.push(
      Array.from(
        { length: 256 },
        (_, at) => String.fromCodePoint(start + at) + (at % 3 ? "" : "e "),
      ).join(""),
    );
  }
  for (const text of texts) assert.deepEqual(small.tokens(text), whole.tokens(text));
});

test("a GPU wins its race only if it is faster and agrees", async () => {
  const { gpuWins } = await importInternal("js/models/webgpu/race.ts");
  let clock = 0;
  const taking =
    (milliseconds, ...values) =>
    async () => {
      clock += milliseconds;
      return values.length > 0 ? Float32Array.from(values) : undefined;
    };
  const race = (gpu) => gpuWins(taking(5, 1, 0, 0, 1), gpu, ["a", "b"], () => clock);
  assert.equal(await race(taking(4, 1, 0.1, 0, 1)), true);
  for (const loser of [
    taking(6, 1, 0, 0, 1),
    taking(1, 1, 0, 0.2, 1),
    taking(1, NaN, 0, 0, 1),
    taking(1),
  ])
    assert.equal(await race(loser), false);
});
