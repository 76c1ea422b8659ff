// The reader in Chromium under a strict content security policy, and OCR there and under Node.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { launchChromium } from "../support/browser.js";
import { citelet, scratchFolder } from "../support/cli.js";
import { pdf, text } from "../support/pdf.js";
import { ASSETS, bundleReader, importReader } from "../support/reader.js";

const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
const SENTENCE =
  "The tenant must give sixty days of notice before the end of the lease, in writing.";
const GERMAN = "Die Kündigungsfrist beträgt für größere Räume drei Monate.";

const { createReader, readAll } = await importReader();
const nodeReader = createReader(ASSETS);
const requests = [];
let server, browser, page;

before(async () => {
  const own = {
    "/": "<!doctype html><title>Reader</title>",
    "/reader.js": await bundleReader("browser"),
  };
  server = createServer(async ({ url }, response) => {
    requests.push(url);
    const body =
      own[url] ?? (await readFile(new URL(url.replace("/assets/", ""), ASSETS)).catch(() => null));
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(body ? 200 : 404, {
      "content-type": type,
      "content-security-policy": POLICY,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
});

after(async () => {
  nodeReader.close();
  await browser?.close();
  server?.close();
});

function inChromium(path, bytes, options = {}) {
  const read = async ([path, base64, options]) => {
    const { createReader, decode } = await import("/reader.js");
    const assets = `${location.origin}/assets/`;
    globalThis.reader ??= createReader(assets);
    const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
    const { value } = await globalThis.reader.parse(path, bytes, options).next();
    return value.error ? value : decode(assets, value.document);
  };
  return page.evaluate(read, [path, Buffer.from(bytes).toString("base64"), options]);
}

const underNode = async (...args) => (await readAll(nodeReader, ...args))[0];

/** A picture of a printed page, turned clockwise by so many quarters. */
async function scanOf(sentence, { type = "jpeg", turns = 0 } = {}) {
  const [width, height] = [1200, 1600];
  const sheet = await browser.newPage({ viewport: { width, height } });
  await sheet.setContent(`<p style="position: absolute; margin: 0; left: 120px; top: 400px; width: 700px;
    font: 32px/1.3 'Liberation Serif'; transform: rotate(${turns * 90}deg)">${sentence}`);
  const bytes = await sheet.screenshot({ type });
  await sheet.close();
  return { [type]: bytes, width, height };
}

/** A Word file with a picture of four inches square between two paragraphs. */
function illustrated(png) {
  const link = (type, target) =>
    strToU8(
      `<Relationships><Relationship Id="r" Type="/${type}" Target="${target}"/></Relationships>`,
    );
  const runs = [
    "<w:t>Before.</w:t>",
    `<w:drawing><pic:pic><a:blip r:embed="r"/>
      <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="3657600" cy="3657600"/></a:xfrm></pic:spPr></pic:pic></w:drawing>`,
    "<w:t>After.</w:t>",
  ];
  const body = runs.map((run) => `<w:p><w:r>${run}</w:r></w:p>`).join("");
  return zipSync({
    "_rels/.rels": link("officeDocument", "word/document.xml"),
    "word/document.xml": strToU8(`<w:document><w:body>${body}</w:body></w:document>`),
    "word/_rels/document.xml.rels": link("image", "a.png"),
    "word/a.png": png,
  });
}

test("pdf.js and OCR load only when needed, and an idle worker is ended", async () => {
  const loaded = (folder) => requests.some((url) => url.startsWith(`/assets/${folder}/`));
  assert.equal((await inChromium("a.md", "# Terms")).title, "Terms");
  assert.equal(loaded("pdfjs"), false);
  const japanese = pdf([text("新幹線", 72, 200, { font: "Japanese" })]);
  assert.equal((await inChromium("a.pdf", japanese, { ocr: true })).blocks[0].text, "新幹線");
  assert.deepEqual([loaded("pdfjs/cmaps"), loaded("ocr")], [true, false]);
  assert.equal(page.workers().length, 1);
  await page.workers()[0].waitForEvent("close");
});

for (const [name, read] of Object.entries({ "in Chromium": inChromium, "under Node": underNode })) {
  test(`OCR reads the scanned page of a PDF ${name}, and knows where its lines are`, async () => {
    const file = pdf([text("A typed page.", 72, 200), { scan: await scanOf(SENTENCE) }]);
    assert.equal((await read("a.pdf", file)).warnings[0].page, 2);
    const { blocks, warnings } = await read("a.pdf", file, { ocr: true });
    assert.deepEqual(
      blocks.map(({ page, text }) => [page, text]),
      [
        [1, "A typed page."],
        [2, SENTENCE],
      ],
    );
    assert.deepEqual(warnings, []);
    const { x, y } = blocks[1].boxes[0];
    assert.ok(Math.abs(x - 0.1) < 0.01 && Math.abs(y - 0.255) < 0.01, `${x}, ${y}`);
  });

  test(`OCR reads a picture on a page that has text ${name}`, async () => {
    const content = text("A typed line.", 72, 150) + text("Another one.", 72, 500);
    const file = pdf([{ content, scan: await scanOf(SENTENCE) }]);
    const codes = ({ warnings }) => warnings.map(({ code }) => code);
    assert.deepEqual(codes(await read("a.pdf", file)), ["unread-pictures"]);
    const document = await read("a.pdf", file, { ocr: true });
    assert.deepEqual(
      [document.blocks.map(({ text }) => text), codes(document)],
      [["A typed line.", SENTENCE, "Another one."], []],
    );
  });

  test(`OCR reads a picture in a Word file ${name}`, async () => {
    const file = illustrated((await scanOf(SENTENCE, { type: "png" })).png);
    const summary = ({ blocks, warnings }) => [
      blocks.map(({ text }) => text),
      warnings.map(({ code }) => code),
    ];
    assert.deepEqual(summary(await read("a.docx", file)), [
      ["Before.", "After."],
      ["unread-pictures"],
    ]);
    assert.deepEqual(summary(await read("a.docx", file, { ocr: true })), [
      ["Before.", SENTENCE, "After."],
      [],
    ]);
  });

  test(`OCR reads a picture in the chosen language ${name}`, async () => {
    const { png } = await scanOf(GERMAN, { type: "png" });
    assert.equal((await read("a.png", png)).error.code, "no-text-layer");
    assert.equal((await read("a.png", png, { ocr: "deu" })).blocks[0].text, GERMAN);
    assert.equal((await read("a.png", png, { ocr: "xyz" })).error.code, "ocr-language-missing");
    assert.equal(
      (await read("a.png", png.subarray(0, 200), { ocr: "deu" })).error.code,
      "damaged-file",
    );
  });
}

test("a scan with a stamp on it is still a scan, and a line at the top of a page is none", async () => {
  const stamped = { scan: await scanOf(SENTENCE), content: text("ABC-000123", 480, 780) };
  assert.equal((await underNode("a.pdf", pdf([stamped]))).error.code, "no-text-layer");
  const file = pdf([text("One line.", 72, 40), stamped]);
  assert.deepEqual(
    (await underNode("a.pdf", file)).warnings.map(({ code, page }) => [code, page]),
    [["no-text-layer", 2]],
  );
  const { blocks } = await underNode("a.pdf", file, { ocr: true });
  assert.deepEqual(
    blocks.map((block) => block.text),
    ["One line.", SENTENCE],
  );
});

test("extract --ocr reads a scan that lies upside down or on its side", async (t) => {
  const pages = await Promise.all(
    [1, 2, 3].map(async (turns) => ({ scan: await scanOf(SENTENCE, { turns }) })),
  );
  const folder = await scratchFolder(t, { "a.pdf": pdf(pages) });
  const { json } = await citelet(["extract", join(folder, "a.pdf"), "--ocr"]);
  assert.deepEqual(
    json.blocks.map((block) => block.text),
    [SENTENCE, SENTENCE, SENTENCE],
  );
});

test("every listed OCR language is in the package", async () => {
  const { OCR_LANGUAGES } = await import("../../pkg/node/index.js");
  assert.ok(OCR_LANGUAGES.length > 1);
  for (const { code } of OCR_LANGUAGES)
    await readFile(new URL(`ocr/${code}.traineddata.gz`, ASSETS));
});
