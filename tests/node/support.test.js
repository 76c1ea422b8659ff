// The helpers that decide whether other tests end, fail or are skipped.

import assert from "node:assert/strict";
import { chmod } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../support/cli.js";
import { startLocalLlm } from "../support/local-llm.js";
import { until } from "../support/until.js";

test("a wait gives up and says for what, even if its check never returns", async () => {
  for (const check of [() => false, () => new Promise(() => {})]) {
    await assert.rejects(until("the kettle", check, { seconds: 0.05 }), /for the kettle/);
  }
});

/** Starts Ollama from a cache that holds `files`, with a micromamba and a curl that do as given. */
async function startOllama(t, files, { curl = "exit 1" } = {}) {
  const programs = {
    "bin/micromamba": "#!/bin/sh\nexit 1",
    "bin/curl": `#!/bin/sh\n${curl}`,
    "local-llm/ollama/bin/ollama": "#!/bin/sh\necho out of order >&2; exit 1",
  };
  const cache = await scratchFolder(t, { ...programs, ...files });
  for (const program of Object.keys(programs)) await chmod(join(cache, program), 0o755);
  const PATH = join(cache, "bin") + delimiter + process.env.PATH;
  const settings = { PATH, XDG_CACHE_HOME: cache, LLM_SIZE: "135M", LLM_THREADS: "1" };
  let skipped;
  const context = { skip: (why) => (skipped = why), after: (hook) => t.after(hook) };
  await startLocalLlm(context, "ollama", settings);
  return skipped;
}

const SERVER = { "local-llm/ollama/.installed": "" };
const MODEL = { "local-llm/smollm2-135M/model.gguf": "", "local-llm/smollm2-135M/threads": "1" };

test(
  "a test of a real LLM is skipped only if the server or its model cannot be fetched",
  { skip: process.platform !== "linux" },
  async (t) => {
    assert.match(await startOllama(t, {}), /ollama.* could not be installed/);
    assert.match(await startOllama(t, SERVER), /could not be downloaded/);
    await assert.rejects(startOllama(t, SERVER, { curl: "exit 0" }), /checksum/);
    await assert.rejects(startOllama(t, { ...SERVER, ...MODEL }), /did not start.*out of order/s);
  },
);
