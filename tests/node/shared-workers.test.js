// Libraries that are open together, with the real worker threads counted.

import assert from "node:assert/strict";
import { once } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import threads from "node:worker_threads";
import { Library } from "../../pkg/node/index.js";
import { scratchFolder } from "../support/cli.js";
import { defaultModels } from "../support/models.js";

const started = { engine: [], formats: [], neural: [] };
threads.Worker = class extends threads.Worker {
  constructor(url, options) {
    super(url, options);
    started[/(\w+)-worker\.js$/.exec(url)[1]].push(this);
  }
};
syncBuiltinESMExports();

const notes = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `${n}`, text: `Note ${n} on fruit. `.repeat(9) }));

test("libraries share workers, pause and close apart, and the last ends the workers", async (t) => {
  await defaultModels();
  const libraries = [];
  for (const name of ["apples", "pears", "plums"]) {
    const library = await Library.open(await scratchFolder(t), { workers: 1 });
    t.after(() => library.close());
    libraries.push(library);
    library.pause();
    await library.add([new File([`The ${name} are ripe.`], "a.txt")]);
  }
  assert.deepEqual([started.engine.length, started.formats.length], [3, 1]);

  const [paused, closed, last] = libraries;
  await Promise.all(libraries.map((library) => library.add(notes(60))));
  for (const library of libraries) library.resume();
  await Promise.all(libraries.map((library) => library.search("fruit", { rerank: false })));
  paused.pause();
  await closed.close();
  await last.add([new File(["The figs are ripe."], "b.txt")]);
  await last.idle();
  assert.deepEqual([last.status.pending, started.neural.length], [0, 1]);

  await paused.close();
  assert.ok(started.neural[0].threadId > 0);
  // Far sooner than the idle worker would end by itself.
  const ended = once(started.neural[0], "exit", { signal: AbortSignal.timeout(60_000) });
  await Promise.all([last.close(), ended]);
});
