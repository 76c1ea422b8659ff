// Writes small PDFs for tests. Pages are 600 by 800 points, and y counts from the top.

import { createHash } from "node:crypto";

const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(text, "utf16le").swap16().toString("hex");
const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();

/** What the font `Mapped` draws for the bytes A, B, C and so on. */
const MAPPED = ["خ", "لا", "ل", "ي", "و", "م", "ﬁ"];

function japanese(direction) {
  const descriptor = "/FontName /HeiseiMin-W3 /Flags 6 /FontBBox [0 -200 1000 900]";
  return `/Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-${direction}
    /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
    /FontDescriptor << /Type /FontDescriptor ${descriptor} >> >>]`;
}

/** Operators that draw one line. Fonts: Plain, Bold, Symbol, Japanese, Vertical and Mapped. */
export function text(string, x, y, { font = "Plain", size = 11, angle = 0 } = {}) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => Math.round(f((angle * Math.PI) / 180)));
  const hex = ["Japanese", "Vertical"].includes(font)
    ? utf16(string)
    : latin1(string).toString("hex");
  return `BT /${font} ${size} Tf ${cos} ${sin} ${-sin} ${cos} ${x} ${800 - y} Tm <${hex}> Tj ET\n`;
}

export function lines(strings, x, y) {
  return strings.map((string, index) => text(string, x, y + 14 * index)).join("");
}

function rc4(key, data) {
  const state = Array.from({ length: 256 }, (_, index) => index);
  const swap = (a, b) => ([state[a], state[b]] = [state[b], state[a]]);
  for (let i = 0, j = 0; i < 256; i++) swap(i, (j = (j + state[i] + key[i % key.length]) % 256));
  let [i, j] = [0, 0];
  return Buffer.from(data).map((byte) => {
    i = (i + 1) % 256;
    swap(i, (j = (j + state[i]) % 256));
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** The standard security handler at its simplest, revision 2. */
function security(password) {
  const padding = Buffer.from(
    "28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a",
    "hex",
  );
  const padded = Buffer.concat([latin1(password), padding]).subarray(0, 32);
  const owner = Buffer.alloc(32, 1);
  const key = md5(padded, owner, Buffer.from([0xfc, 0xff, 0xff, 0xff]), latin1("id")).subarray(
    0,
    5,
  );
  const user = rc4(key, padding).toString("hex");
  return {
    trailer: `/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${owner.toString("hex")}> /U <${user}> >>`,
    encrypt: (number, data) =>
      rc4(md5(key, Buffer.from([number, number >> 8, 0, 0, 0])).subarray(0, 10), data),
  };
}

/**
 * A page is its operators, or `{ content, entries, scan }`: `entries` go in the page's dictionary,
 * and `scan` is a `{ jpeg, width, height }` that fills the page. `files` are attached by name, and
 * `figure` describes the first page's marked content 0.
 */
export function pdf(pages, { password, info = "", files = {}, figure } = {}) {
  const secured = password === undefined ? undefined : security(password);
  const objects = [null, null];
  const add = (...parts) => `${objects.push(Buffer.concat(parts.map(latin1)))} 0 R`;
  function stream(entries, data) {
    const bytes = secured?.encrypt(objects.length + 1, latin1(data)) ?? latin1(data);
    return add(`<< ${entries} /Length ${bytes.length} >>\nstream\n`, bytes, "\nendstream");
  }

  const pairs = MAPPED.map(
    (letters, index) => `<${(65 + index).toString(16)}> <${utf16(letters)}>`,
  );
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange
    ${pairs.length} beginbfchar ${pairs.join("\n")} endbfchar endcmap`;
  const simple = (name) => `/Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding`;
  const fonts = Object.entries({
    Plain: simple("Helvetica"),
    Bold: simple("Helvetica-Bold"),
    Mapped: `${simple("Helvetica")} /ToUnicode ${stream("", map)}`,
    Symbol: "/Subtype /Type1 /BaseFont /Symbol",
    Japanese: japanese("H"),
    Vertical: japanese("V"),
  }).map(([name, entries]) => `/${name} ${add(`<< /Type /Font ${entries} >>`)}`);

  const kids = pages.map((page) => {
    const {
      content = "",
      entries = "",
      scan,
    } = typeof page === "string" ? { content: page } : page;
    const format = "/Subtype /Image /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode";
    const image =
      scan && stream(`${format} /Width ${scan.width} /Height ${scan.height}`, scan.jpeg);
    const drawn = stream("", (scan ? "q 600 0 0 800 0 0 cm /Scan Do Q\n" : "") + content);
    return add(`<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents ${drawn} ${entries}
      /Resources << /Font << ${fonts.join(" ")} >> ${scan ? `/XObject << /Scan ${image} >>` : ""} >> >>`);
  });
  const attached = Object.entries(files).map(
    ([name, bytes]) =>
      `(${name}) << /Type /Filespec /F (${name}) /EF << /F ${stream("", bytes)} >> >>`,
  );
  const names = `/Names << /EmbeddedFiles << /Names [${attached.join(" ")}] >> >>`;
  let tags = "";
  if (figure) {
    const root = `${objects.length + 2} 0 R`;
    const tag = add(
      `<< /Type /StructElem /S /Figure /P ${root} /Pg ${kids[0]} /K 0 /Alt (${figure}) >>`,
    );
    tags = `/StructTreeRoot ${add(`<< /Type /StructTreeRoot /K [${tag}] /ParentTree << /Nums [0 [${tag}]] >> >>`)}`;
  }
  objects[0] = latin1(`<< /Type /Catalog /Pages 2 0 R ${names} ${tags} >>`);
  objects[1] = latin1(`<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(" ")}] >>`);
  const described = add(`<< ${info} >>`);

  const parts = [latin1("%PDF-1.4\n")];
  let offset = parts[0].length;
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(offset).padStart(10, "0")} 00000 n \n`;
    parts.push(Buffer.concat([latin1(`${index + 1} 0 obj\n`), object, latin1("\nendobj\n")]));
    offset += parts.at(-1).length;
  }
  const trailer = `/Size ${objects.length + 1} /Root 1 0 R /Info ${described} ${secured?.trailer ?? ""}`;
  return Buffer.concat([
    ...parts,
    latin1(`${table}trailer\n<< ${trailer} >>\nstartxref\n${offset}\n%%EOF\n`),
  ]);
}
