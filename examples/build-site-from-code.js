// Make a site searchable from its build script, with citelet/publish. After ./build.sh, run:
//
//     node examples/build-site-from-code.js site knowledge-base
//     python3 -m http.server --bind 127.0.0.1 --directory site 8000
//
// http://127.0.0.1:8000/ then has a search box. The second folder is the whole app over the same
// pages, which `npx citelet serve knowledge-base` shows.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buildSite, publishApp } from "citelet/publish";

const PAGES = [
  ["index.html", "Welcome", "This handbook is about growing fruit in a small garden."],
  ["pruning.html", "Pruning", "Cut apple trees back in late winter, while they are dormant."],
];
const [site, knowledgeBase] = process.argv.slice(2);

// Your site's generator does this part.
await mkdir(site, { recursive: true });
for (const [path, title, text] of PAGES) {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
    <script type="module" src="citelet/widget.js"></script><citelet-search></citelet-search>
    <main><h1>${title}</h1><p>${text}</p></main></html>`;
  await writeFile(join(site, path), html);
}

// This writes the index and the widget to citelet/ in the site. `embed: true` would add vectors.
const { pages, failures } = await buildSite(site);
console.log(`Indexed ${pages} pages.`);

// A page that cannot be read does not stop the build, so decide here whether it should.
for (const { source, error } of failures) console.error(`${source}: ${error.message}`);
if (failures.length > 0) process.exit(1);

await publishApp(site, {
  out: knowledgeBase,
  name: "Orchard handbook",
  keywordOnly: true,
  onContents: ({ sources }) => console.log(`Publishing ${sources.join(", ")}.`),
});
