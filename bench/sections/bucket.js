// A library on a SeaweedFS on this machine: how writers add up, and what a cold query costs.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Library } from "../../pkg/node/index.js";
import { citelet } from "../../tests/support/cli.js";
import { writeFiles } from "../../tests/support/package.js";
import { BUCKET, startProxy, startS3 } from "../../tests/support/s3.js";
import { preparePieces } from "../support/pieces.js";
import { compare, median, sum } from "../support/report.js";
import { CHUNKS_PER_DOCUMENT, loadCorpus } from "../support/synthetic.js";

const [QUERIES, DOCUMENTS_AT_ONCE, DELAY_MILLISECONDS] = [20, 1000, 50];
/** So long without a new request means that the client is waiting for those that it has made. */
const QUIET_MILLISECONDS = 150;

async function secondsFor(writers, folder) {
  const [out, start] = [`s3://${BUCKET}/by-${writers}`, performance.now()];
  const write = (_, at) =>
    citelet(["index", folder, "--out", out, "--workers", "1", "--shard", `${at + 1}/${writers}`]);
  for (const { status, stderr } of await Promise.all(Array.from({ length: writers }, write)))
    if (status !== 0) throw new Error(stderr.slice(-500));
  return (performance.now() - start) / 1000;
}

async function writers({ data, options }) {
  const folder = await mkdtemp(join(tmpdir(), "citelet-bench-"));
  try {
    const files = data.documents
      .slice(0, options.documents)
      .map(({ title, text }, at) => [`${at}.txt`, `${title}\n\n${text}`]);
    await writeFiles(folder, Object.fromEntries(files));
    const [one, two] = [await secondsFor(1, folder), await secondsFor(2, folder)];
    return compare(
      `Two writers read and embed ${files.length} files`,
      "s",
      two,
      "One writer",
      one,
      1.7,
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function fill(address, corpus, embedder, chunks) {
  const library = await Library.open(address, { embedder });
  const record = (number) => ({
    id: `document-${number}`,
    text: Array.from({ length: CHUNKS_PER_DOCUMENT }, (_, at) =>
      corpus.text(number * CHUNKS_PER_DOCUMENT + at),
    ).join("\n\n"),
  });
  for (let first = 0; first * CHUNKS_PER_DOCUMENT < chunks; first += DOCUMENTS_AT_ONCE)
    await library.add(Array.from({ length: DOCUMENTS_AT_ONCE }, (_, at) => record(first + at)));
  await library.idle();
  await library.close();
  return library.status.chunks;
}

/** Holds requests back until no more come, and so counts those that had to wait for each other. */
function gate() {
  const waiting = [];
  let timer;
  const own = {
    trips: 0,
    hold: () =>
      new Promise((release) => {
        waiting.push(release);
        clearTimeout(timer);
        timer = setTimeout(
          () => (own.trips++, waiting.splice(0).forEach((one) => one())),
          QUIET_MILLISECONDS,
        );
      }),
  };
  return own;
}

async function coldQuery(s3, address, embedder, query, meddle) {
  const proxy = await startProxy(s3, meddle);
  Object.assign(process.env, proxy.env);
  const start = performance.now();
  const library = await Library.open(address, { embedder, readOnly: true });
  const { trace } = await library.search(query);
  const milliseconds = performance.now() - start;
  await library.close().then(proxy.close);
  if (trace.stages.find(({ name }) => name === "fusion").skipped)
    throw new Error("It was not hybrid.");
  return {
    trace,
    milliseconds,
    requests: proxy.log.length,
    bytes: sum(proxy.log.map(({ bytes }) => bytes)),
  };
}

async function queries(bench, s3) {
  const corpus = await loadCorpus(await preparePieces(bench), bench.site.address(false));
  const vectorOf = (text, purpose) =>
    purpose === "query"
      ? corpus.queryVector(text)
      : corpus.vector(Number(/ref(\d+)/.exec(text)?.[1] ?? 0));
  const embedder = {
    id: "synthetic",
    embed: async (texts, purpose) => texts.map((text) => vectorOf(text, purpose)),
  };
  const address = `s3://${BUCKET}/large`;
  const chunks = await fill(address, corpus, embedder, bench.options.chunks);
  const [trips, costs] = [[], []];
  for (const query of corpus.queries.slice(0, QUERIES)) {
    const counter = gate();
    const { trace } = await coldQuery(s3, address, embedder, query, counter.hold);
    const waits = trace.stages.filter(({ milliseconds }) => milliseconds > QUIET_MILLISECONDS);
    const times = waits.map(({ name, milliseconds }) => `${name} ${Math.round(milliseconds)} ms`);
    bench.log(`${counter.trips} trips (${times.join(", ")}): ${query}`);
    trips.push(counter.trips);
    costs.push(
      await coldQuery(s3, address, embedder, query, () => ({ delay: DELAY_MILLISECONDS })),
    );
  }
  const middle = (name) => median(costs.map((cost) => cost[name]));
  const limited = (work, ours) => ({ work, ours, target: "at most 6", met: ours <= 6 });
  return [
    limited(`Round trips to open ${chunks} chunks and search them, median`, median(trips)),
    limited("The same, most", Math.max(...trips)),
    { work: "Requests, median", ours: middle("requests") },
    { work: "Download, median", unit: "MB", ours: middle("bytes") / 1e6 },
    {
      work: `Time with ${DELAY_MILLISECONDS} ms on each request, median`,
      unit: "ms",
      ours: middle("milliseconds"),
    },
  ];
}

export async function run(bench) {
  const s3 = await startS3();
  Object.assign(process.env, s3.env);
  try {
    return [await writers(bench), ...(await queries(bench, s3))];
  } finally {
    await s3.close();
  }
}
