import { finished } from "node:stream/promises";
import { withLibrary } from "../../publish/progress.ts";
import { boolean, defineCommand } from "../command.ts";
import { endpointFlags, endpointOf } from "../options.ts";
import { retrievalOptions, searchingOptions, tuningFlags } from "../options.ts";

export const command = defineCommand({
  usage: "DIR [--no-rerank] [--endpoint URL --model NAME] [--provider P]",
  summary:
    "Serve the library in DIR, read-only, to an agent: by the Model Context Protocol, over stdio.\n" +
    "    With no endpoint, its tool `ask` quotes the documents.",
  arity: [1, 1],
  flags: { ...tuningFlags, ...endpointFlags, noRerank: boolean },

  async run([folder], flags) {
    const settings = {
      retrieval: { ...retrievalOptions(flags), rerank: !flags.noRerank },
      endpoint: endpointOf(flags),
    };
    // `--help` loads every command, and need not wait for the SDK.
    const { serve } = await import("./server.ts");
    await withLibrary(folder!, searchingOptions(flags), async (library) => {
      const server = serve(library, settings);
      await finished(process.stdin, { writable: false }).finally(() => server.close());
    });
    return { json: {}, text: "" };
  },
});
