// A library as a tool for the Vercel AI SDK. Install ai, zod and @ai-sdk/openai-compatible, index
// some files, and run it with a server whose model can call tools:
//
//     node pkg/cli.js index www/sample --out my-library
//     node examples/ai-sdk-tool.js my-library "Why did Apollo 13 not land?" http://localhost:11434/v1 llama3.2

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { Library } from "citelet";
import { z } from "zod";

/** `options` are those of `search`. The model cannot widen a `filter` that you give. */
export const searchTool = (library, options = {}) =>
  tool({
    description: "Finds passages in the user's documents. Cite their source and page.",
    inputSchema: z.object({ query: z.string().describe("A question, or keywords") }),
    async execute({ query }) {
      const { hits, evidence } = await library.search(query, options);
      const passages = hits.map(({ source, page, text }) => ({ source, page, text }));
      return { evidence: evidence.verdict, passages };
    },
  });

if (process.argv[1] === import.meta.filename) {
  const [folder, prompt, baseURL, model] = process.argv.slice(2);
  const library = await Library.open(folder, { readOnly: true });
  const { text } = await generateText({
    model: createOpenAICompatible({ name: "own", baseURL })(model),
    tools: { search: searchTool(library, { limit: 5 }) },
    stopWhen: stepCountIs(4),
    prompt,
  });
  console.log(text);
  await library.close();
}
