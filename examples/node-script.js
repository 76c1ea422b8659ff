// Index files from a Node script, and ask them a question. After ./build.sh, run:
//
//     node examples/node-script.js my-library "Why did Apollo 13 not land?" www/sample/*
//
// The first run downloads the two default models. Later runs read only the files that changed.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Library } from "citelet";

const [folder, question, ...paths] = process.argv.slice(2);
const library = await Library.open(folder);

// With a function as `data`, a file is read only when its turn comes.
const files = paths.map((path) => ({ path: basename(path), data: () => readFile(path) }));
const { added, updated, unchanged, failed } = await library.add(files);
console.log(`${added.length} added, ${updated.length} updated, ${unchanged.length} unchanged`);
for (const { source, error } of failed) console.log(`${source} failed: ${error.code}`);

// Keyword search works already. This waits for the vectors too.
await library.idle();

// The answer is made of quotations. For a written one, pass options such as
// { endpoint: { provider: "ollama", model: "llama3.2" } }.
for await (const event of library.ask(question)) {
  if (event.type !== "done") continue;
  console.log(event.answer.text);
  for (const { id, source } of event.answer.citations) console.log(`[${id}] ${source}`);
}

await library.close();
