// Learned sparse retrieval, through a library, and against PyTorch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";
import { SLOW } from "../support/faults/scenarios.js";
import { expected } from "../support/heads.js";
import { openModels, reference } from "../support/models.js";
import { tinyBert } from "../support/tiny-bert.js";

/** Leaves the finding to the sparse model. */
const BLIND = { id: "blind", embed: (texts) => texts.map(() => [1, 0]) };

async function open(t, folder, options) {
  const library = await Library.open(folder, { embedder: BLIND, workers: 1, ...options });
  t.after(() => library.close());
  return library;
}

/** The sources that the sparse model found, in the order of the hits. */
async function found(library, query, options) {
  const { hits, trace } = await library.search(query, options);
  const { ranking = [] } = trace.stages.find(({ name }) => name === "impact") ?? {};
  return hits.filter((hit) => ranking.some(({ id }) => id === hit.id)).map((hit) => hit.source);
}

for (const documentOnly of [false, true]) {
  test(`a ${documentOnly ? "document-only" : "sparse"} model finds words that a text lacks`, async (t) => {
    const model = await scratchFolder(t, tinyBert({}, { head: "words" }));
    const folder = await scratchFolder(t);
    const first = await open(t, folder, { sparseModel: { model, documentOnly } });
    await first.add([{ id: "start", text: "a b c" }]);
    await first.idle();
    await first.close();

    const query = "d e f g h j k l m n p q r u v w x y z";
    const library = await open(t, folder);
    assert.deepEqual(await found(library, query), ["start"]);
    assert.deepEqual(await found(library, query, { impactWeight: 0 }), []);
    await library.close();
    assert.deepEqual(await found(await open(t, folder, { sparseModel: false }), query), []);
  });
}

test("a model with no head for words is refused by name", async (t) => {
  const sparseModel = await scratchFolder(t, tinyBert());
  const library = await open(t, await scratchFolder(t), { sparseModel });
  await library.add([{ id: "a", text: "a b" }]);
  await assert.rejects(library.idle(), { code: "model-unsupported", message: /cls\.predictions/ });
});

const REVISIONS = {
  "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
  "distilbert/distilbert-base-uncased": "12040accade4e8a0f71eabdb258fecc2e7e948be",
};
for (const [name, revision] of Object.entries(REVISIONS)) {
  test(`the terms of ${name} agree with PyTorch, and are searched`, SLOW, async (t) => {
    const sparseModel = `https://huggingface.co/${name}/resolve/${revision}/`;
    const { models } = await openModels(t, { sparseModel, workers: 1 });
    const texts = [reference.query, ...reference.passages.slice(0, 3)];
    const impacts = await models.expand(await models.chooseSparse(), "passage", texts);
    const errors = expected.splade[name].flatMap((terms, at) => {
      const ours = new Map(impacts[at]);
      return Object.entries(terms).map(([term, weight]) => Math.abs(ours.get(term) / weight - 1));
    });
    const [mean, most] = [errors.reduce((a, b) => a + b) / errors.length, Math.max(...errors)];
    t.diagnostic(`Relative error of a weight: mean ${mean}, at most ${most}`);
    assert.ok(mean < 0.03 && most < 0.15);

    const library = await open(t, await scratchFolder(t), { sparseModel });
    await library.add([
      { id: "pets", text: "She took her dog to the vet." },
      { id: "money", text: "The bank raised its interest rate." },
    ]);
    await library.idle();
    assert.equal((await found(library, "He has a puppy."))[0], "pets");
  });
}
