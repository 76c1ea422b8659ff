// Records whose text is Markdown or HTML.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "citelet";
import { scratchFolder } from "../support/cli.js";

const MARKDOWN =
  "# Prices\n\n## Fruit\n\nAll are **fresh**.\n\n| Kind | Cost |\n|---|---|\n| Plum | 4 |\n";
const HTML =
  "<h1>Prices</h1><h2>Fruit</h2><p>All are <b>fresh</b>.</p><table><tr><th>Kind<th>Cost<tr><td>Plum<td>4</table>";

test("records that say what their text is", async (t) => {
  const library = await Library.open(await scratchFolder(t), { keywordOnly: true });
  t.after(() => library.close());
  const infoOf = async (id) => (await library.list({ sources: [id] }))[0];
  const blocksOf = async (id) =>
    (await library.read(id)).blocks.map(({ kind, text }) => `${kind}: ${text}`);
  async function read(format, text) {
    assert.deepEqual((await library.add([{ id: "one", format, text }])).failed, []);
    return (await blocksOf("one")).join("\n");
  }

  await t.test("they have headings and tables, and stay records", async () => {
    for (const [format, text] of Object.entries({ markdown: MARKDOWN, html: HTML })) {
      await library.add([{ id: format, format, text }]);
      assert.deepEqual(await blocksOf(format), [
        "heading: Prices",
        "heading: Fruit",
        "paragraph: All are fresh.",
        "table-header: Kind | Cost",
        "table-row: Plum | 4",
      ]);
      const info = await infoOf(format);
      assert.deepEqual(
        [info.title, info.format, info.markup, info.outdated, info.addedBy],
        ["Prices", "record", format, undefined, undefined],
      );
      assert.equal(await (await library.original(format)).text(), text);
    }
  });

  await t.test("what the caller gives outranks what the text says", async () => {
    const text = "---\ntitle: Inner\ndate: 2001-01-01\n---\n\nBody.";
    const given = {
      title: "Outer",
      date: "2002-02-02",
      url: "/a",
      tags: ["t"],
      metadata: { k: "v" },
    };
    await library.add([
      { id: "given", format: "markdown", text, ...given },
      { id: "stated", format: "markdown", text },
      { id: "v1.2/untitled", format: "markdown", text: "Body." },
    ]);
    const { title, date, url, tags, metadata } = await infoOf("given");
    assert.deepEqual({ title, date, url, tags, metadata }, given);
    const stated = await infoOf("stated");
    assert.deepEqual([stated.title, stated.date], ["Inner", "2001-01-01"]);
    assert.equal((await infoOf("v1.2/untitled")).title, "");
  });

  await t.test("a change of format or of a detail alone is a change", async () => {
    const states = [];
    const formats = [undefined, "text", null, "markdown", "markdown", "html", "text"];
    const changes = [...formats.map((format) => ({ format })), { format: "html" }];
    for (const change of [...changes, { format: "html", title: "New" }]) {
      const result = await library.add([{ id: "same", text: "Some *words*.", ...change }]);
      states.push(Object.keys(result).find((state) => result[state].length > 0));
    }
    assert.equal(
      states.join(" "),
      "added unchanged unchanged updated unchanged updated updated updated updated",
    );
  });

  await t.test("a fragment has no boilerplate, but a page has", async () => {
    const links = "abcdef".split("").map((name) => `<li><a href="/${name}">Form ${name}</a>`);
    const fragment = `<header>Issued weekly</header><ul class="related">${links.join("")}</ul>
      <div class="cookies">Bake for ten minutes.</div><script>hidden()</script><footer>Signed</footer>`;
    const text = await read("html", fragment);
    assert.match(text, /Issued weekly[^]*Form f[^]*ten minutes[^]*Signed/);
    assert.doesNotMatch(text, /hidden/);
    const nav = '<nav><a href="/">Home</a></nav>';
    assert.equal(await read("html", `${nav}<main>Body.</main>`), "paragraph: Body.");
    assert.equal(await read("html", `<!DOCTYPE html>${nav}<p>Body.`), "paragraph: Body.");
  });

  await t.test("neither the format nor the encoding is guessed", async () => {
    assert.equal(await read("html", '<meta charset="latin1">café'), "paragraph: café");
    assert.equal(await read("markdown", "%PDF-1.4 is *old*"), "paragraph: %PDF-1.4 is old");
    assert.equal(await read("markdown", "\ufeff# Title"), "heading: Title");
  });

  await t.test(
    "another format is plain text, as in the first release, with a warning",
    async (t) => {
      const warn = t.mock.method(console, "warn", () => {});
      assert.equal(await read("paperback", "# Plain"), "paragraph: # Plain");
      assert.match(warn.mock.calls[0].arguments[0], /format must be one of .*"paperback"/);
    },
  );

  await t.test("a bad record fails alone, and of two with one id the first is kept", async () => {
    const { added, unchanged, failed } = await library.add([
      { id: "empty", format: "html", text: "<p> </p>" },
      { id: "titled", format: "html", text: "<p> </p>", title: "Only a title" },
      { id: "undated", format: "html", text: "Text", date: "soon" },
      { id: "twin", format: "markdown", text: "*First*" },
      { id: "twin", text: "Second" },
      { id: "twin", format: "markdown", text: "*First*" },
    ]);
    assert.deepEqual([added.sort(), unchanged], [["titled", "twin"], ["twin"]]);
    assert.deepEqual(failed.map(({ source, error }) => `${source} ${error.code}`).sort(), [
      "empty no-text",
      "twin duplicate-source",
      "undated invalid-input",
    ]);
    assert.deepEqual(await blocksOf("twin"), ["paragraph: First"]);
  });
});
