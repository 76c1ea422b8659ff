// The relevance gate: the real models on a small corpus. A score may rise, and its floor with it,
// but it may not drop.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "citelet";
import { OFF_TOPIC, records, REWORDINGS } from "../fixtures/relevance/help-centre.js";
import { FILES, IN_PARTS, QUESTIONS } from "../fixtures/relevance/office.js";
import { answerOf } from "../support/answers.js";
import { scratchFolder } from "../support/cli.js";

const FLOORS = { answered: 33, rightArticle: 21, offTopicRefused: 20 };

async function asker(t, inputs) {
  const library = await Library.open(await scratchFolder(t));
  t.after(() => library.close());
  assert.deepEqual((await library.add(inputs)).failed, []);
  await library.idle();
  return (question, options) => answerOf(library.ask(question, { rerankBudget: 6e5, ...options }));
}

test("everyday wording is answered, and other subjects are refused", async (t) => {
  const ask = await asker(t, records);
  const misses = { answered: [], rightArticle: [], offTopicRefused: [] };
  const totals = { answered: 0, rightArticle: 0, offTopicRefused: 0 };
  const count = (score, question, isRight) =>
    isRight ? totals[score]++ : misses[score].push(question);
  for (const [article, questions] of Object.entries(REWORDINGS)) {
    for (const question of questions) {
      const { found, citations } = await ask(question);
      count("answered", question, found);
      count("rightArticle", question, citations[0]?.source === article);
    }
  }
  for (const question of OFF_TOPIC) {
    const { found, nearest } = await ask(question);
    count("offTopicRefused", question, !found && nearest.length > 0);
  }
  t.diagnostic(JSON.stringify({ totals, misses }));
  for (const [score, floor] of Object.entries(FLOORS))
    assert.ok(
      totals[score] >= floor,
      `${score}: ${totals[score]}. Missed: ${misses[score].join("; ")}`,
    );
});

test("every kind of question is answered", async (t) => {
  const files = Object.entries(FILES).map(([path, data]) => ({ path, data: Buffer.from(data) }));
  const ask = await asker(t, files);
  for (const [kind, questions] of Object.entries(QUESTIONS)) {
    await t.test(kind, async () => {
      const misses = [];
      for (const [question, wanted, earlier] of questions) {
        const history = earlier && [
          { role: "user", content: earlier },
          { role: "assistant", content: (await ask(earlier)).text },
        ];
        const { text } = await ask(question, { history });
        if (!text.split("\n\n")[0].includes(wanted)) misses.push({ question, text });
      }
      assert.deepEqual(misses, []);
    });
  }

  await t.test("parts", async () => {
    for (const [question, ...wanted] of IN_PARTS) {
      const { text } = await ask(question);
      const { sources } = await ask(question, { endpoint: { generate: () => "[1]" }, budget: 600 });
      for (const shown of [text, sources.map((source) => source.text).join()])
        assert.deepEqual(
          wanted.filter((part) => !shown.includes(part)),
          [],
          `${question}: ${shown}`,
        );
    }
  });
});
