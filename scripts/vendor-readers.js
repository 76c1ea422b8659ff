// Puts pdf.js in pkg/pdfjs/ and Tesseract in pkg/ocr/. The formats worker imports them when a file
// needs them. One build serves browsers and Node, since both are handed all their data as bytes.

import { createHash } from "node:crypto";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const PDFJS = "node_modules/pdfjs-dist";
const TESSERACT = "node_modules/tesseract.js-core";
const LANGUAGE_PACKAGE = "@tesseract.js-data/";

// While it extracts text, pdf.js passes over much that a reader needs: colours, lines, pictures and
// the place of each glyph. Asking for those by its API would parse every page again, so it is made
// to tell a `Watcher` (js/formats/pdf/watcher.ts) instead. Each pair is a piece of its source and
// what replaces that, in which $& stands for the piece.
const PATCHES = [
  ["export { WorkerMessageHandler };", "export const hooks = {};"],
  // The text of annotations is extracted too, but with normalisation.
  [
    "const showSpacedTextBuffer = [];",
    "$& const watcher = disableNormalization ? hooks.watcher : undefined;",
  ],
  [
    "currentTextState ||= textState.clone();",
    "$& watcher?.operator(operation.fn, operation.args, textState, resources);",
  ],
  [
    "const xObjStateManager = new StateManager(currentState);",
    "$& watcher?.enterForm(dict, currentState);",
  ],
  [
    "const baseCharSpacing = font.vertical",
    "if (chars && watcher?.endsRun(textState)) flushTextContentItem(); $&",
  ],
  ["textContentItem.fontName = loadedName;", "$& watcher?.startRun(textState);"],
  ["textChunk.str.push(glyphUnicode);", "watcher?.glyph(textChunk, scaledDim, glyphUnicode); $&"],
  ["dir: bidiResult.dir,", "$& drawn: watcher?.endRun(textChunk, text),"],
  // Both halves of pdf.js run in one thread, so the text need not be copied between them.
  [
    "sink?.enqueue(textContent, length);",
    "watcher?.take(textContent.items); sink?.enqueue(watcher ? null : textContent, length);",
  ],
  // It would extract a page's text a second time, to label the links.
  ["annotation.overlaysTextContent && isVisible", "false"],
];

const patch = {
  name: "patch",
  setup(plugin) {
    plugin.onLoad({ filter: /pdf\.worker\.mjs$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [piece, replacement] of PATCHES) {
        if (contents.split(piece).length !== 2) {
          throw new Error(`pdf.js no longer has exactly one "${piece}"`);
        }
        contents = contents.replace(piece, replacement);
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
    export { hooks } from "./${PDFJS}/legacy/build/pdf.worker.mjs";
    export { getDocument, OPS } from "./${PDFJS}/legacy/build/pdf.mjs";`;
  await bundle(entry, "pkg/pdfjs/reader.js", { plugins: [patch] });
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
