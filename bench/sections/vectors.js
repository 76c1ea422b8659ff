// Where an exact scan, an HNSW graph and codes each win, and their recall on real vectors.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { preparePieces } from "../support/pieces.js";
import { median } from "../support/report.js";
import { WIDTH } from "../support/synthetic.js";

// prettier-ignore
const SIZES = [
  [2048, 384], [4096, 384], [8192, 384], [16_384, 384],
  [4096, 96], [2048, 1536], [4096, 768], [4096, 1536], [4096, 3072],
];
const NAMES = { exact: "exact scan", graph: "graph", codes: "codes" };
const STRIDE = 4 + WIDTH;

function rowsOf(what, found) {
  return Object.entries(found).flatMap(([method, { times, recall, build }]) => {
    const work = `${what}, ${NAMES[method]}`;
    const details = [
      { work: `${work}: recall@10`, ours: recall },
      { work: `${work}: building`, unit: "ms", ours: build },
    ];
    return [{ work, unit: "ms", ours: median(times) }, ...(build ? details : [])];
  });
}

/** A published library's batches are plain: their stride, then each vector's scale and values. */
async function vectorsIn(folder) {
  const rows = [];
  for (const name of await readdir(join(folder, "blobs"))) {
    const bytes = await readFile(join(folder, "blobs", name));
    if (bytes.length % STRIDE !== 4 || bytes.length === 4 || bytes.readUInt32LE() !== STRIDE)
      continue;
    for (let at = 4; at < bytes.length; at += STRIDE)
      rows.push(bytes.subarray(at + 4, at + STRIDE));
  }
  if (rows.length === 0)
    throw new Error(`${folder} is not a published library with MiniLM's vectors.`);
  return rows;
}

async function onRealVectors({ browsers, options, site }, page) {
  const rows = await vectorsIn(options.library);
  await writeFile(join(site.cache, "real-vectors.bin"), Buffer.concat(rows));
  const lines = (await readFile(options.questions, "utf8"))
    .split("\n")
    .filter((line) => line.trim());
  const embed = async (encoders) =>
    (await encoders.call("vectors", lines)).map((it) => Array.from(it));
  const queries = await browsers.with({ script: "encoders" }, embed);
  const what = `${rows.length.toLocaleString("en")} real vectors`;
  return rowsOf(what, await page.call("real", "real-vectors.bin", queries));
}

export async function run(bench) {
  const corpus = await preparePieces(bench);
  return bench.browsers.with({ script: "vectors", isolated: true }, async (page) => {
    await page.call("prepare", corpus);
    const rows = [];
    for (const [count, dimensions] of SIZES) {
      const what = `${count.toLocaleString("en")} vectors of ${dimensions}`;
      rows.push(...rowsOf(what, await page.call("synthetic", count, dimensions)));
    }
    return bench.options.library ? [...rows, ...(await onRealVectors(bench, page))] : rows;
  });
}
