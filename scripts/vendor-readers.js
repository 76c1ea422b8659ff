// Puts pdf.js in pkg/pdfjs/ and Tesseract in pkg/ocr/. The formats worker imports them when a file
// needs them. One build serves browsers and Node, since both are handed all their data as bytes.

import { createHash } from "node:crypto";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const PDFJS = "node_modules/pdfjs-dist";
const TESSERACT = "node_modules/tesseract.js-core";
const LANGUAGE_PACKAGE = "@tesseract.js-data/";

// pdf.js knows two things about text that it does not tell: the font's name, which marks bold
// headings, and which letters share a glyph, without which Arabic ligatures come out reversed.
// Each pair is a line of its source and a field to add after it.
const ADDED_FIELDS = [
  ["fontFamily: font.fallbackName,", "name: font.name,"],
  [
    "dir: bidiResult.dir,",
    String.raw`glyphs: /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(text) ? [...textChunk.str] : undefined,`,
  ],
];

const addFields = {
  name: "add-fields",
  setup(plugin) {
    plugin.onLoad({ filter: /pdf\.worker\.mjs$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [line, field] of ADDED_FIELDS) {
        const parts = contents.split(line);
        if (parts.length !== 2) throw new Error(`pdf.js no longer has exactly one line "${line}"`);
        contents = parts.join(line + field);
      }
      return { contents };
    });
  },
};

function bundle(contents, outfile, options) {
  return build({
    stdin: { contents, resolveDir: "." },
    outfile,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    logLevel: "error",
    define: { process: "undefined" },
    external: ["fs", "crypto"],
    ...options,
  });
}

async function vendorPdfjs() {
  const entry = `
    import "./${PDFJS}/legacy/build/pdf.worker.mjs";
    export { getDocument, OPS } from "./${PDFJS}/legacy/build/pdf.mjs";`;
  await bundle(entry, "pkg/pdfjs/reader.js", { plugins: [addFields] });
  for (const name of ["cmaps", "standard_fonts", "wasm", "LICENSE"]) {
    await cp(`${PDFJS}/${name}`, `pkg/pdfjs/${name}`, { recursive: true });
  }
}

async function vendorOcr() {
  const core = `${TESSERACT}/tesseract-core-simd-lstm`;
  await bundle(`export { default } from "./${core}.js";`, "pkg/ocr/tesseract.js");
  await cp(`${core}.wasm`, "pkg/ocr/tesseract.wasm");
  await cp(`${TESSERACT}/LICENSE`, "pkg/ocr/LICENSE");
  const { devDependencies } = JSON.parse(await readFile("package.json", "utf8"));
  for (const name of Object.keys(devDependencies)) {
    if (!name.startsWith(LANGUAGE_PACKAGE)) continue;
    const file = `${name.slice(LANGUAGE_PACKAGE.length)}.traineddata.gz`;
    await cp(`node_modules/${name}/4.0.0_best_int/${file}`, `pkg/ocr/${file}`);
  }
}

const STAMP = "pkg/pdfjs/.stamp";
const inputs = await Promise.all([
  readFile("package-lock.json"),
  readFile(new URL(import.meta.url)),
]);
const stamp = createHash("sha256").update(Buffer.concat(inputs)).digest("hex");
if ((await readFile(STAMP, "utf8").catch(() => "")) !== stamp) {
  await rm("pkg/pdfjs", { recursive: true, force: true });
  await Promise.all([vendorPdfjs(), vendorOcr()]);
  await writeFile(STAMP, stamp);
}
