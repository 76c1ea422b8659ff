// `citelet mcp`, through the SDK's own client.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Library } from "../../pkg/node/index.js";
import { makePdf } from "../support/app.js";
import { CLI, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { dumpFolder } from "../support/faults/scenarios.js";

const NOTICE = "Either party may end the lease with ninety days of notice.";
const LONG = `# Diary\n\n${"🦆 swam. ".repeat(90)}End.\n\n## Later\n\n- It flew.`;

async function connect(t, ...args) {
  const client = new Client({ name: "test", version: "1" });
  const transport = { command: process.execPath, args: [CLI, "mcp", ...args, "--no-rerank"] };
  await client.connect(new StdioClientTransport(transport));
  t.after(() => client.close());
  // The client checks results against the shapes that it has listed.
  const { tools } = await client.listTools();
  async function call(name, given) {
    const { isError, content, structuredContent } = await client.callTool({
      name,
      arguments: given,
    });
    if (isError) throw new Error(content[0].text);
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    return structuredContent;
  }
  return { tools, call };
}

test("an agent works with a library", async (t) => {
  const folder = join(await scratchFolder(t), "library");
  const writer = await Library.open(folder, { keywordOnly: true });
  t.after(() => writer.close());
  await writer.add([
    {
      path: "lease.pdf",
      data: await makePdf(["The rent is 900 euros.", NOTICE]),
      metadata: { year: 2021 },
    },
    { path: "diary.md", data: Buffer.from(LONG) },
  ]);
  await writer.idle();
  const before = await dumpFolder(folder);
  const { tools, call } = await connect(t, folder);

  await t.test("a hit has its page, and leads to the text", async () => {
    const filter = { metadata: { year: { gte: 2020 } } };
    const [hit] = (await call("search", { query: "notice", filter })).hits;
    assert.deepEqual([hit.source, hit.page, hit.metadata], ["lease.pdf", 2, { year: 2021 }]);
    const expected = [{ page: 2, start: hit.start, text: NOTICE }];
    for (const from of [{ start: hit.start }, { page: 2 }])
      assert.deepEqual((await call("read", { source: hit.source, ...from })).parts, expected);
  });

  await t.test("short reads add up to the whole, and break no character", async () => {
    const texts = [];
    for (let start = 0; start !== undefined;) {
      const { parts, next } = await call("read", { source: "diary.md", start, length: 100 });
      assert.ok(next === undefined || next > start);
      texts.push(...parts.map(({ text }) => text));
      start = next;
    }
    assert.ok(texts.length > 8 && texts.every((text) => text.isWellFormed()));
    assert.equal(texts.join("").replace(/\s/g, ""), LONG.replace(/\s/g, ""));
    const { start } = (await call("outline", { source: "diary.md" })).headings[1];
    assert.equal(
      (await call("read", { source: "diary.md", start })).parts[0].text,
      "## Later\n- It flew.",
    );
  });

  await t.test("ask quotes, or has the endpoint write", async (t) => {
    const question = "How many days of notice end the lease?";
    const { answer, citations } = await call("ask", { question });
    assert.match(answer, /ninety days/);
    assert.deepEqual(citations.map(({ source, page }) => [source, page])[0], ["lease.pdf", 2]);
    const server = await startEndpoint({ reply: "Ninety days [1]." });
    t.after(() => server.close());
    const written = await connect(t, folder, "--endpoint", server.url, "--model", "scripted");
    assert.equal((await written.call("ask", { question })).answer, "Ninety days [1].");
  });

  await t.test("a mistake is named, and the server goes on", async () => {
    await assert.rejects(call("read", { source: "../x" }), /\(document-not-found\)/);
    await assert.rejects(
      call("read", { source: "lease.pdf", page: 3 }),
      /last page with text is 2/,
    );
    await assert.rejects(call("search", { query: "rent", filter: { folder: "a" } }), /folder/);
    await assert.rejects(call("list", { filter: { from: "May" } }), /\(invalid-filter\)/);
  });

  await t.test("it writes nothing, and sees what others write", async () => {
    assert.ok(tools.length === 5 && tools.every(({ annotations }) => annotations.readOnlyHint));
    assert.deepEqual(await dumpFolder(folder), before);
    await writer.add([{ id: "pets", text: "Dogs are welcome." }]);
    await writer.remove("lease.pdf");
    await writer.idle();
    const { documents, total } = await call("list", { offset: 1 });
    assert.deepEqual([documents.map(({ source }) => source), total], [["pets"], 2]);
    const { hits } = await call("search", { query: "dogs OR notice" });
    assert.deepEqual(
      hits.map(({ source }) => source),
      ["pets"],
    );
  });

  await t.test("it ends with its input, and says at once that a library is missing", async () => {
    const run = (path) => {
      const running = promisify(execFile)(process.execPath, [CLI, "mcp", path], {
        timeout: 60_000,
      });
      running.child.stdin.end();
      return running;
    };
    assert.equal((await run(folder)).stdout, "");
    await assert.rejects(run(`${folder}-absent`), {
      code: 1,
      stdout: "",
      stderr: /library-not-found/,
    });
  });
});
