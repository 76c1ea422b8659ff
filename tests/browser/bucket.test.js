// A library in an S3 bucket, on a real SeaweedFS: from the command line, from Node and from a page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { zipSync } from "fflate";
import { Library } from "../../pkg/node/index.js";
import { launchChromium } from "../support/browser.js";
import { citelet, CLI, scratchFolder } from "../support/cli.js";
import { contentsOf, embedder, examine, inputsOf, results } from "../support/faults/library.js";
import { SLOW } from "../support/faults/scenarios.js";
import { serveFolder } from "../support/host.js";
import { ROOT } from "../support/package.js";
import { BUCKET, startProxy, startS3 } from "../support/s3.js";
import { until } from "../support/until.js";

const FILES = {
  "lease.md": "# Lease\n\nThe tenant must give sixty days of notice.",
  "pets.txt": "Cats are welcome, and more.",
};
const LONG = Array.from(
  { length: 3000 },
  (_, at) => `The tenant of flat ${at} pays ${at * 7} more.`,
).join("\n\n");

let s3;
before(async () => Object.assign(process.env, (s3 = await startS3()).env));
after(() => s3.close());

const at = (name) => `s3://${BUCKET}/${name}`;
const index = (folder, out, more = [], env = {}) =>
  citelet(["index", folder, "--out", out, "--keyword-only", ...more], { env });

async function open(t, name, options = { keywordOnly: true }) {
  const library = await Library.open(name, options);
  t.after(() => library.close());
  return library;
}

async function proxy(t, meddle) {
  const own = await startProxy(s3, meddle);
  t.after(own.close);
  return own;
}

test("a bucket holds what a folder would, through edits, merges, erasure, export, repair and deletion", async (t) => {
  const [folder, prefix] = [await scratchFolder(t), "a (b) ü+&/life/"];
  await s3.call(`/${prefix.split("/").map(encodeURIComponent).join("/")}blobs/theirs.txt`, {
    method: "PUT",
    body: "Mine.",
  });
  const seen = [];
  for (const name of [folder, at(prefix)]) {
    const library = await Library.open(name, { embedder });
    await library.add(inputsOf({ ...FILES, "long.txt": LONG }));
    for (let n = 0; n < 9; n++)
      await library.add(inputsOf({ [`memo${n % 7}.txt`]: `More, number ${n}.` }));
    await library.update("lease.md", { source: "old/lease.md", tags: ["signed"] });
    await library.remove("pets.txt");
    await library.idle();
    await library.close();
    const { blobs: _, ...state } = await examine(Library, name, { embedder });
    seen.push(state);
  }
  assert.deepEqual(seen[1], seen[0]);
  const library = await open(t, at(prefix), { embedder, readOnly: true });
  const stored = async () =>
    (await s3.keys(prefix)).map((key) => /(blobs\/)?[^/]*$/.exec(key)[0]).toSorted();
  assert.deepEqual(await stored(), [...(await library.files()), "blobs/theirs.txt"].toSorted());

  const copy = await Library.import(at("copy"), await library.export(), { embedder });
  t.after(() => copy.close());
  assert.deepEqual(
    [await contentsOf(copy), await results(copy)],
    [await contentsOf(library), seen[0].results],
  );
  await assert.rejects(Library.import(at("copy"), await library.export()), {
    code: "library-exists",
  });
  await s3.call("/copy/manifest.citelet", { method: "DELETE" });
  await assert.rejects(Library.open(at("copy"), { keywordOnly: true }), {
    code: "manifest-missing",
  });
  assert.equal((await Library.repair(at("copy"))).damaged[0].code, "manifest-missing");
  assert.deepEqual(await (await open(t, at("copy"))).paths(), await library.paths());

  await Library.delete(at(prefix));
  assert.deepEqual(await stored(), ["blobs/theirs.txt"]);
  await assert.rejects(Library.open(at(prefix), { readOnly: true }), { code: "library-not-found" });
});

test("libraries of every format open from a bucket, and are converted there", async (t) => {
  for (const version of [1, 2]) {
    const folder = join(ROOT, `tests/fixtures/libraries/${version}/folder`);
    for (const path of (await readdir(folder, { recursive: true })).filter((own) =>
      own.endsWith(".citelet"),
    ))
      await s3.call(`/v${version}/${path}`, {
        method: "PUT",
        body: await readFile(join(folder, path)),
      });
    const library = await open(t, at(`v${version}`));
    await library.idle();
    const expected = await contentsOf(await open(t, folder, { readOnly: true }));
    assert.deepEqual([library.status.unconverted, await contentsOf(library)], [0, expected]);
  }
});

test("a store that ignores conditions, wrong keys and a missing bucket are refused by name", async (t) => {
  const folder = await scratchFolder(t, FILES);
  const code = async (out, env) => (await index(folder, out, [], env)).json.error.code;
  // Signed anew, since the headers that are dropped are part of the signature.
  const careless = await proxy(t, async (request) => {
    const url = `http://${request.headers.host}${request.url}`;
    const signed = await s3.sign(new Request(url, { method: request.method }));
    for (const name of ["if-match", "if-none-match"]) delete request.headers[name];
    Object.assign(request.headers, Object.fromEntries(signed.headers));
  });
  assert.equal(await code(at("careless"), careless.env), "store-unsafe");
  assert.deepEqual(await s3.keys("careless/"), []);
  assert.equal(await code(at("keys"), { AWS_SECRET_ACCESS_KEY: "wrong" }), "access-denied");
  assert.equal(await code("s3:///nameless"), "invalid-option");
  assert.equal(
    (await citelet(["search", "s3://no-such-bucket/x", "rent"])).json.error.code,
    "library-not-found",
  );
  assert.equal((await index(folder, at("x"), ["--shard", "3/2"])).json.error.code, "usage");
});

test("a commit whose answer is lost counts once", async (t) => {
  const lost = new Set();
  const lossy = await proxy(t, ({ headers }) => {
    const attempt = headers["x-amz-meta-attempt"];
    return { isLost: attempt && !lost.has(attempt) && lost.add(attempt) };
  });
  const { json } = await index(await scratchFolder(t, FILES), at("lossy"), [], lossy.env);
  assert.deepEqual([json.added, json.documents, lost.size > 1], [2, 2, true]);
});

test("a sweep's deletion that arrives late is refused by the store", SLOW, async (t) => {
  const folder = await scratchFolder(t, FILES);
  await index(folder, at("late"));
  await rm(join(folder, "pets.txt"));
  const late = await proxy(t, ({ url }) => ({ delay: url.includes("X-Amz-Expires") ? 12_000 : 0 }));
  await index(folder, at("late"), [], late.env);
  const deletions = late.log.filter(({ url }) => url.includes("X-Amz-Expires"));
  assert.deepEqual([...new Set(deletions.map(({ status }) => status))], [403]);
});

test(
  "four writers, with kills, 503s and delays, end with the documents and the ranking of one",
  SLOW,
  async (t) => {
    const text = (n, word) =>
      `Report ${n}. ${`The tenant ${word} `.repeat(1 + (n % 7))}more than ${n % 5}.`;
    const names = Array.from({ length: 120 }, (_, n) => `${n % 6}/report ${n}.txt`);
    const members = Object.fromEntries(
      [1, 2, 3, 4, 5].map((n) => [`inner ${n}.txt`, Buffer.from(text(n, "packs"))]),
    );
    const folder = await scratchFolder(t, {
      ...Object.fromEntries(names.map((name, n) => [name, text(n, "pays")])),
      "bundle.zip": zipSync(members),
    });
    let [requests, kills] = [0, 0];
    async function writer(share, killAt) {
      let [writes, child] = [0];
      const { env, log } = await proxy(t, ({ method }) => {
        if (method === "PUT" && ++writes === killAt) kills += child.kill("SIGKILL");
        return { delay: (++requests * 7) % 23, status: requests % 13 === 0 ? 503 : undefined };
      });
      const flags = ["--shard", `${share}/4`];
      child = spawn(
        process.execPath,
        [CLI, "index", folder, "--out", at("team"), "--keyword-only", ...flags],
        { env: { ...process.env, ...env }, stdio: "ignore" },
      );
      const [status] = await once(child, "exit");
      if (status !== 0) assert.equal((await index(folder, at("team"), flags, env)).status, 0);
      return log.filter((entry) => entry.status === 412 && entry.url.includes("manifest")).length;
    }
    const alone = await scratchFolder(t);
    let losses = 0;
    for (let round = 0; round < 4; round++) {
      const lost = await Promise.all(
        [1, 2, 3, 4].map((share) => writer(share, 5 + ((share * 5 + round * 3) % 17))),
      );
      losses += lost.reduce((a, b) => a + b);
      await index(folder, alone);
      const [one, four] = await Promise.all(
        [alone, at("team")].map(async (name) => {
          const library = await open(t, name, { keywordOnly: true, readOnly: true });
          const { hits } = await library.search("tenant pays more 3", { limit: 200 });
          return [
            (await library.list()).map(({ source, hash }) => [source, hash]),
            hits.map(({ id, score }) => [id, score]),
          ];
        }),
      );
      assert.deepEqual(four, one);
      for (const [n, name] of names.entries()) {
        if (n % 11 === round) await rm(join(folder, name));
        else if (n % 11 > 5 && n % 3 === round % 3)
          await writeFile(join(folder, name), text(n + round, "owes"));
      }
    }
    assert.deepEqual((await Library.repair(at("team"))).damaged, []);
    assert.ok(kills >= 4 && losses > 0, `${kills} kills, ${losses} lost races`);
  },
);

test("each share embeds its own, and search, ask, mcp and serve open the same address", async (t) => {
  const folder = await scratchFolder(t, {
    ...FILES,
    "garden.txt": "Roses need water.",
    "bikes.txt": "Bicycles go in the cellar.",
  });
  const shares = await Promise.all(
    [1, 2].map((n) =>
      citelet(["index", folder, "--out", at("open"), "--shard", `${n}/2`, "--workers", "1"]),
    ),
  );
  assert.deepEqual(
    [shares[0].json.added + shares[1].json.added, shares.every(({ json }) => json.added > 0)],
    [4, true],
  );
  const listed = await (await open(t, at("open"), { readOnly: true, keywordOnly: true })).list();
  assert.deepEqual(
    listed.map(({ embedded }) => embedded),
    [1, 1, 1, 1],
  );
  assert.equal((await citelet(["search", at("open"), "kittens"])).json.hits[0].source, "pets.txt");
  assert.match(
    JSON.stringify(
      (await citelet(["ask", at("open"), "How much notice must the tenant give?"])).json,
    ),
    /sixty days/,
  );

  const out = await scratchFolder(t);
  assert.equal(
    (await citelet(["publish", at("open"), "--out", out, "--keyword-only"])).json.documents,
    4,
  );

  const agent = new Client({ name: "test", version: "1" });
  await agent.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp", at("open")],
      env: process.env,
    }),
  );
  t.after(() => agent.close());
  await (await open(t, at("open"))).add([{ id: "later", text: "Added by another machine." }]);
  await until(
    "the agent to see the change",
    async () =>
      JSON.stringify(await agent.callTool({ name: "list", arguments: {} })).includes("later"),
    { everyMilliseconds: 300 },
  );

  const server = spawn(process.execPath, [CLI, "serve", at("open"), "--port", "0", "--json"]);
  t.after(() => server.kill());
  const { url } = JSON.parse(await once(server.stdout, "data"));
  assert.equal(
    (await (await open(t, `${url}library/`)).search("cellar")).hits[0].source,
    "bikes.txt",
  );
  await s3.call("/open/secret.txt", { method: "PUT", body: "Not the library's." });
  assert.equal((await fetch(`${url}library/secret.txt`)).status, 404);
});

test("a page reads a private bucket by range, with headers from its hook, and keeps what it fetched", async (t) => {
  await index(await scratchFolder(t, { ...FILES, "long.txt": LONG }), at("private"));
  const [watched, host] = [
    await proxy(t),
    await serveFolder(join(ROOT, "pkg"), { pages: { "/": "<!doctype html>" } }),
  ];
  const browser = await launchChromium();
  t.after(() => browser.close().then(host.close));
  const page = await browser.newPage();
  await page.exposeFunction("sign", async (url) => [...(await s3.sign(url)).headers]);
  await page.goto(host.url);
  const search = (hasHook) =>
    page.evaluate(
      async ([url, hasHook]) => {
        const { Library } = await import("/index.js");
        const library = await Library.open(url, {
          keywordOnly: true,
          headers: hasHook ? globalThis.sign : undefined,
        });
        return (await library.search("flat 1234").finally(() => library.close())).hits[0].text;
      },
      [`${watched.url}/${BUCKET}/private/`, hasHook],
    );
  const ranges = () => watched.log.splice(0).filter(({ status }) => status === 206).length;
  await assert.rejects(search(false), /403|CORS/);
  assert.match(await search(true), /flat 1234 pays/);
  assert.ok(ranges() > 0);
  assert.match(await search(true), /flat 1234 pays/);
  assert.equal(ranges(), 0);
});

test("no bundle for browsers has the code for buckets or agents", async () => {
  for (const path of ["index.js", "workers/engine.js", "site.js", "widget.js"])
    assert.doesNotMatch(await readFile(join(ROOT, "pkg", path), "utf8"), /AWS4-HMAC|jsonrpc/);
});
