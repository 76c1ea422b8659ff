import assert from "node:assert/strict";
import { after, test } from "node:test";
import { lines, pdf, text } from "../support/pdf.js";
import { ASSETS, importReader } from "../support/reader.js";

const { createReader, readAll } = await importReader();
const reader = createReader(ASSETS);
after(() => reader.close());

const read = async (bytes, options) => (await readAll(reader, "file.pdf", bytes, options))[0];
const textsOf = async (pages) => (await read(pdf(pages))).blocks.map((block) => block.text);

test("a running header is in no block, and words hyphenated at the margin are whole", async () => {
  const bodies = [
    ["Either party may end the agree-", "ment with sixty days of notice."],
    ["The supplier delivers to the ware-", "house on every working day."],
    ["Invoices fall due after the cal-", "endar month has ended."],
  ];
  const page = (body, index) =>
    text("Supply terms, confidential", 72, 40) +
    lines(body, 72, 120) +
    text(`Page ${index + 1} of 3`, 270, 770);
  const { blocks } = await read(pdf(bodies.map(page)));
  assert.deepEqual(
    blocks.map(({ page, text }) => [page, text]),
    [
      [1, "Either party may end the agreement with sixty days of notice."],
      [2, "The supplier delivers to the warehouse on every working day."],
      [3, "Invoices fall due after the calendar month has ended."],
    ],
  );
});

test("words placed by position, with no space glyphs, are apart", async () => {
  const kerned =
    "BT /Plain 11 Tf 72 600 Td [(W) 40 (ords) -280 (placed) -280 (by) -280 (kerning.)] TJ ET\n";
  const words = [text("Each", 72, 300), text("word", 100.2, 300), text("alone.", 127, 300)];
  assert.deepEqual(await textsOf([kerned + words.join("")]), [
    "Words placed by kerning.",
    "Each word alone.",
  ]);
  assert.deepEqual(await textsOf([words.toReversed().join("")]), ["Each word alone."]);
});

test("a scanned page among text pages gives a warning that names it", async () => {
  const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";
  const document = await read(
    pdf([text("First page.", 72, 200), scan, text("Third page.", 72, 200)]),
  );
  assert.deepEqual(
    document.blocks.map(({ page }) => page),
    [1, 3],
  );
  assert.deepEqual(
    document.warnings.map(({ code, page }) => [code, page]),
    [["no-text-layer", 2]],
  );
  assert.match(document.warnings[0].message, /^Page 2 /);
  assert.equal((await read(pdf([scan, scan]))).error.code, "no-text-layer");
});

test("headings are ranked, and the first is the title unless the file states one", async () => {
  const body = lines(
    ["The parties agree on the terms that are set", "out below and in the annexes."],
    72,
    190,
  );
  const page =
    text("Supply terms", 72, 100, { size: 22 }) +
    text("1 Scope", 72, 140, { size: 15 }) +
    text("1.1 Parties", 72, 168, { font: "Bold" }) +
    body;
  const document = await read(pdf([page], { info: "/Title (Microsoft Word - a.docx)" }));
  assert.deepEqual(
    document.blocks.map(({ level }) => level),
    [1, 2, 3, undefined],
  );
  assert.equal(document.title, "Supply terms");
  const stated = await read(
    pdf([page], { info: "/Title (Contract) /CreationDate (D:20240301120000Z)" }),
  );
  assert.deepEqual([stated.title, stated.date], ["Contract", "2024-03-01"]);
});

test("each line has a box on the page as it is shown, however it is turned", async () => {
  const rounded = ({ start, end, x, y }) => [start, end, Math.round(x * 100), Math.round(y * 100)];
  const upright = await read(
    pdf([lines(["The café opens at nine and", "closes at six."], 60, 409)]),
  );
  assert.deepEqual(upright.blocks[0].boxes.map(rounded), [
    [0, 26, 10, 50],
    [27, 41, 10, 52],
  ]);

  // Drawn upward from the bottom left, which is the top left once the page is turned.
  const content =
    text("Turned text reads on", 69, 720, { angle: 90 }) +
    text("in order.", 83, 720, { angle: 90 });
  const turned = await read(pdf([{ content, entries: "/Rotate 90" }]));
  assert.equal(turned.blocks[0].text, "Turned text reads on in order.");
  assert.deepEqual(rounded(turned.blocks[0].boxes[0]), [0, 20, 10, 10]);
  assert.deepEqual(await textsOf([content]), ["Turned text reads on in order."]);
});

test("Japanese is read through its CMap, in lines and in columns", async () => {
  const across =
    text("新幹線は東京駅から", 72, 200, { font: "Japanese" }) +
    text("出発します。", 72, 214, { font: "Japanese" });
  const down =
    text("新幹線は東京駅から", 400, 300, { font: "Vertical" }) +
    text("出発します。", 386, 300, { font: "Vertical" });
  assert.deepEqual(await textsOf([across, down]), [
    "新幹線は東京駅から出発します。",
    "新幹線は東京駅から出発します。",
  ]);
});

test("Arabic is in reading order, and ligatures are letters", async () => {
  const arabic = text("FED 30 CBA", 72, 200, { font: "Mapped" });
  assert.deepEqual(await textsOf([arabic, text("Gnal", 72, 300, { font: "Mapped" })]), [
    "خلال 30 يوم",
    "final",
  ]);
});

test("what was typed into a form is read beside its label", async () => {
  const field = "<< /Subtype /Widget /FT /Tx /T (city) /V (Lisbon) /Rect [120 595 300 612] >>";
  assert.deepEqual(
    await textsOf([{ content: text("City:", 72, 200), entries: `/Annots [${field}]` }]),
    ["City: Lisbon"],
  );
});

test("tick boxes and radio buttons show which is chosen", async () => {
  const box = (x, state) =>
    `<< /Subtype /Widget /FT /Btn /T (b${x}) /V /${state} /AS /${state} /Rect [${x} 599 ${x + 10} 609]
      /AP << /N << /Yes null /Off null >> >> >>`;
  const content = text("Insured?", 72, 200) + text("Yes", 215, 200) + text("No", 315, 200);
  assert.deepEqual(
    await textsOf([{ content, entries: `/Annots [${box(200, "Off")} ${box(300, "Yes")}]` }]),
    ["Insured? | ☐ Yes | ☑ No"],
  );
});

test("scripts, signs, strikes and links within a run of text are read", async () => {
  const line = (operators) => `BT /Plain 10 Tf 72 600 Td ${operators} ET\n`;
  const annotated = (entries) => ({
    content: line("(Pay 30 days) Tj"),
    entries: `/Annots [${entries}]`,
  });
  const area = "/Rect [91 598 104 608]";
  assert.deepEqual(
    await textsOf([
      line("(10) Tj 4 Ts (6) Tj 0 Ts ( cells) Tj"),
      "BT /Plain 1 Tf 10 0 0 10 72 600 Tm (CO) Tj 7 0 0 7 87 598.5 Tm (2) Tj ET",
      line("(50 ) Tj /Symbol 10 Tf (m) Tj /Plain 10 Tf (g) Tj"),
      `${line("(Pay 3045 days) Tj")} 92 603 m 103 603 l S`,
      annotated(`<< /Subtype /StrikeOut ${area} /QuadPoints [91 608 104 608 91 598 104 598] >>`),
      annotated(`<< /Subtype /Link ${area} /A << /S /URI /URI (https://example.org/t) >> >>`),
    ]).then((texts) => texts.map((text) => text.normalize("NFC").replace("µ", "μ"))),
    [
      "10⁶ cells",
      "CO₂",
      "50 μg",
      "Pay ~~30~~ 45 days",
      "Pay ~~30~~ days",
      "Pay 30 <https://example.org/t> days",
    ],
  );
});

test("colours and the order of painting decide what is hidden", async () => {
  const box = (colour) => `${colour} rg 60 590 200 30 re f\n`;
  const words = (colour) => `${colour} rg ${text("Some words", 72, 200)}`;
  const [white, navy] = ["1 1 1", "0 0 0.4"];
  assert.deepEqual(
    await textsOf([
      words(white),
      box(navy) + words(white),
      words(navy) + box(white),
      `0 0 10 10 re W n ${words(navy)}`,
      `${text("Shaded", 20, 200)}${box("0.9 0.9 0")}0 g ${text("words", 61, 200)}`,
    ]),
    [
      "[hidden] Some words",
      "Some words",
      "[hidden] Some words",
      "[hidden] Some words",
      "Shaded words",
    ],
  );
});

test("a tagged figure gives its alternative text", async () => {
  const content = `${text("The site.", 72, 100)} /Figure << /MCID 0 >> BDC 72 400 200 200 re f EMC`;
  const { blocks } = await read(
    pdf([{ content, entries: "/StructParents 0" }], { figure: "A map of the harbour" }),
  );
  assert.deepEqual(
    blocks.map(({ text }) => text),
    ["The site.", "A map of the harbour"],
  );
});

test("attached files are read or named, and cannot nest without end", async () => {
  const holding = (files) => pdf([text("The cover.", 72, 200)], { files });
  const { blocks, warnings } = await read(
    holding({
      "a.csv": "Name,City\nAda,Oslo",
      "b.pdf": pdf([text("Inner text.", 72, 200)]),
      "c.bin": "\0\x01\x02",
    }),
  );
  assert.deepEqual(
    blocks.map(({ text }) => text),
    ["The cover.", "a.csv", "Name | City", "Ada | Oslo", "b.pdf", "Inner text."],
  );
  assert.match(warnings[0].message, /c\.bin/);
  let nested = holding({});
  for (let depth = 0; depth < 6; depth++) nested = holding({ "in.pdf": nested });
  assert.deepEqual(
    (await read(nested)).warnings.map(({ code }) => code),
    ["too-deep"],
  );
});

test("a PDF that breaks off but still opens says so", async () => {
  const whole = pdf([text("First page.", 72, 200)]);
  const { blocks, warnings } = await read(whole.subarray(0, whole.indexOf("startxref")));
  assert.deepEqual([blocks[0].text, warnings[0].code], ["First page.", "malformed-content"]);
});

test("a password is asked for, checked and used", async () => {
  const pages = [text("Locked text.", 72, 200)];
  const locked = pdf(pages, { password: "open" });
  const [missing, wrong] = [await read(locked), await read(locked, { password: "shut" })];
  assert.deepEqual([missing.error.code, wrong.error.code], ["needs-password", "needs-password"]);
  assert.match(wrong.error.message, /does not open/);
  assert.equal((await read(locked, { password: "open" })).blocks[0].text, "Locked text.");
  assert.equal((await read(pdf(pages, { password: "" }))).blocks[0].text, "Locked text.");
});

test("a PDF attached to a mail is read, or reported", async () => {
  const attach = (name, bytes) =>
    `--b\nContent-Type: application/pdf; name=${name}\nContent-Transfer-Encoding: base64\n\n${bytes.toString("base64")}\n`;
  const pages = [text("Attached text.", 72, 200)];
  const mail = `From: a@example.com\nSubject: Terms\nContent-Type: multipart/mixed; boundary=b\n
${attach("open.pdf", pdf(pages))}${attach("locked.pdf", pdf(pages, { password: "x" }))}--b--\n`;
  const { blocks, warnings } = await read(mail);
  const { text: last, chapter, page } = blocks.at(-1);
  assert.deepEqual([last, chapter, page], ["Attached text.", "open.pdf", 1]);
  assert.match(warnings[0].message, /locked\.pdf.*needs a password/);
});

test("2,000 pages are read, with progress", async () => {
  const page = (_, index) =>
    text("Annual report", 72, 40) +
    text(`Topic ${index + 1} is discussed here.`, 72, 120) +
    text(`${index + 1}`, 290, 770);
  let progress;
  const { blocks } = await read(pdf(Array.from({ length: 2000 }, page)), {
    onPage: (done, total) => (progress = [done, total]),
  });
  assert.equal(blocks.length, 2000);
  assert.ok(blocks.every(({ page, text }) => text === `Topic ${page} is discussed here.`));
  assert.deepEqual(progress, [2000, 2000]);
});
