// Working with documents through the package: notes, changes, reviews, briefs, and their files.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { reviewToCsv, reviewToXlsx, toDocx, toMarkdown } from "../../pkg/export/index.js";
import { Library } from "../../pkg/node/index.js";
import { answerOf } from "../support/answers.js";
import { scratchFolder } from "../support/cli.js";
import { citeFirstSource, startEndpoint } from "../support/endpoint.js";

const lease = (rent, more = "") =>
  `# Lease\n\nThe rent is ${rent} euros a month. The landlord repairs the roof and the boiler.\n\n## Ending\n\nEither party may end the lease with ninety days of notice.${more}\n`;
const FILES = {
  "draft.md": lease(900),
  "signed.md": lease(950, " No pets are allowed in the flat."),
  "zoo.txt": "=Penguins eat fish and krill. The zoo opens at nine.",
};
const inputs = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text) }));

async function open(t, files = FILES) {
  const folder = await scratchFolder(t);
  const library = await Library.open(join(folder, "library"), { keywordOnly: true });
  t.after(() => library.close());
  await library.add(inputs(files));
  return Object.assign(library, { folder });
}

async function serve(t, options) {
  const server = await startEndpoint(options);
  t.after(() => server.close());
  return [server, { url: server.url, model: server.model, retries: 0 }];
}

async function last(events) {
  let event;
  for await (event of events);
  return event;
}

async function partsOf(blob) {
  const files = unzipSync(new Uint8Array(await blob.arrayBuffer()));
  return (name) => strFromU8(files[name]);
}

/** The blocks that our own reader finds in a file. */
async function readBack(library, path, data) {
  assert.deepEqual((await library.add([{ path, data }])).failed, []);
  return (await library.read(path)).blocks.map(({ text }) => text);
}

test("a question about changes compares the two, and cites each side", async (t) => {
  const library = await open(t);
  const [server, endpoint] = await serve(t);
  for (const question of [
    "What changed between draft.md and signed.md?",
    "how is the signed version different from the draft",
    "Show me the changes in signed.md since draft.md",
    "Compared to draft.md, what changed in signed.md?",
  ]) {
    const { text, compared, highlights, citations } = await answerOf(
      library.ask(question, { endpoint }),
    );
    assert.match(
      text,
      /^signed.md differs from draft.md in 2 places, 1 of them in a number/,
      question,
    );
    assert.deepEqual([compared.before.source, compared.after.source], ["draft.md", "signed.md"]);
    assert.deepEqual(
      highlights.map((range) => text.slice(...range)),
      ["900", "950"],
    );
    assert.deepEqual(
      citations.map(({ source }) => source),
      ["draft.md", "signed.md", "signed.md"],
    );
  }
  assert.equal(server.chats.length, 0);
  for (const question of [
    "Compare the rent in draft.md and signed.md",
    "Compare draft.md and zoo.txt",
  ])
    assert.equal((await answerOf(library.ask(question))).compared, undefined, question);
});

test("notes and chats come back from an export, under the new library's name", async (t) => {
  const library = await open(t);
  const [hit] = (await library.search("penguins")).hits;
  const answer = await answerOf(library.ask("When does the zoo open?"));
  await library.notebook.add({ passage: hit, comment: "For the trip" });
  await library.notebook.add({ answer, title: "Hours" });
  assert.equal(library.status.notes, 2);
  const zip = await library.export({
    chats: [{ title: "Zoo", turns: [{ question: "When?", answer }] }],
  });

  const name = join(library.folder, "copy");
  const copy = await Library.import(name, zip, { keywordOnly: true });
  t.after(() => copy.close());
  assert.deepEqual(
    (await copy.notebook.list()).map(({ kind, standings, body }) => [
      kind,
      standings,
      body.citations[0].library,
    ]),
    [
      ["passage", ["intact"], name],
      ["quotations", ["intact"], name],
    ],
  );
  const [{ turns }] = await Library.exportedChats(name, zip);
  assert.deepEqual(
    [turns[0].answer.text, turns[0].answer.citations[0].library],
    [answer.text, name],
  );
  assert.ok(!(await zip.text()).includes(library.folder), "the old path is in the export");
  await assert.rejects(
    async () => library.export({ chats: [{ title: "x", turns: [{ question: 1 }] }] }),
    {
      code: "invalid-input",
    },
  );
});

test("a brief shows its cost, follows the instructions, and is saved with real footnotes", async (t) => {
  const library = await open(t);
  const reply =
    "## Rent\n\n- It is **900 euros**.[1][3]\n- See <b>5*3</b> ![x](http://e.example/x) \u0007[99]";
  const [server, endpoint] = await serve(t, { reply });
  await library.setInstructions("I am the tenant.");
  const cost = await library.estimateBrief({ endpoint });
  assert.deepEqual([cost.documents, cost.requests, server.chats.length], [3, 1, 0]);

  const { answer, note } = await last(library.writeBrief("timeline", { endpoint }));
  assert.match(server.chats[0].prompt, /I am the tenant[^]*Penguins[^]*timeline/);
  const ratio = answer.usage.promptTokens / cost.tokens;
  assert.ok(ratio > 0.5 && ratio < 2, `${ratio} times the estimate was sent`);
  await library.remove("signed.md");
  const notes = await library.notebook.list();
  assert.deepEqual(
    notes.map(({ id, title, kind, model, standings }) => [id, title, kind, model, standings]),
    [[note, "Timeline", "model", "scripted", ["intact", "removed"]]],
  );
  assert.match(
    toMarkdown("Notes", notes),
    /Written by scripted[^]*\[3\] signed.md.*has been removed/,
  );

  const docx = await toDocx("Notes", notes);
  const part = await partsOf(docx);
  assert.equal(part("word/document.xml").match(/<w:footnoteReference /g).length, 2);
  assert.match(part("word/footnotes.xml"), /draft.md, line 3: “The rent is 900 euros a month.”/);
  assert.doesNotMatch(part("word/document.xml"), /w:hyperlink|w:drawing|\p{Cc}/u);
  const blocks = await readBack(library, "notes.docx", docx);
  assert.ok(
    blocks.some((text) => text.includes("See <b>5*3</b> ![x](http://e.example/x) [99]")),
    `${blocks}`,
  );
  await assert.rejects(last(library.writeBrief("faq", {})), { code: "endpoint-needed" });
});

test("a review is resumed where it stopped, and asks again what has changed", async (t) => {
  const library = await open(t);
  const [server, endpoint] = await serve(t, {
    reply: (chat) => (chat.sources[0].file === "zoo.txt" ? "NONE" : citeFirstSource(chat)),
  });
  const questions = ["What is the rent?", "Who repairs the roof?"];
  assert.equal((await library.estimateReview(questions)).requests, 6);
  const approve = ({ messages }) => !messages.at(-1).content.endsWith(questions[1]);
  const { review: half } = await last(library.review(questions, { endpoint, approve }));
  assert.deepEqual([half.status, server.chats.length], ["refused", 3]);

  await library.add(inputs({ "signed.md": lease(975) }));
  assert.equal((await library.estimateReview(questions, { resume: half })).requests, 4);
  const { review } = await last(library.review(questions, { endpoint, resume: half }));
  assert.deepEqual([review.status, server.chats.length], ["complete", 7]);
  assert.deepEqual(
    review.columns[0].rows.map(({ state, text, citations }) => [state, text, citations[0]?.source]),
    [
      ["answered", "The rent is 900 euros a month [1].", "draft.md"],
      ["answered", "The rent is 975 euros a month [1].", "signed.md"],
      ["silent", "", undefined],
    ],
  );

  server.reply = { status: 500, body: "down" };
  const { review: failed } = await last(
    library.review([...questions, "Pets?", "Keys?"], { endpoint, resume: review }),
  );
  assert.deepEqual(
    [failed.status, failed.columns[1], server.chats.length],
    ["incomplete", review.columns[1], 10],
  );
});

test("with no model a review quotes, and its files have the sources and no formula", async (t) => {
  const library = await open(t);
  const { review } = await last(library.review(["=rent", "What do penguins eat?"]));
  assert.deepEqual(
    review.columns.map(({ rows }) => rows.map(({ state, quoted }) => quoted && state)),
    [
      ["answered", "answered", "silent"],
      ["silent", "silent", "answered"],
    ],
  );
  assert.match(
    reviewToCsv(review),
    /"'=rent".*\r\n"draft.md","Lease","“The rent is 900 euros a month.” \[1\]","\[1\] draft.md/,
  );
  const xlsx = await reviewToXlsx(review);
  assert.doesNotMatch((await partsOf(xlsx))("xl/worksheets/sheet1.xml"), /<f[ >]/);
  const rows = await readBack(library, "review.xlsx", xlsx);
  assert.match(
    rows.join("\n"),
    /=rent \| Sources: =rent[^]*signed.md \| Lease \| “The rent is 950.*\[1\] signed.md/,
  );
});
