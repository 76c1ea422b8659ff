// A library as a LangChain.js retriever. Install @langchain/core, index some files, and run:
//
//     node pkg/cli.js index www/sample --out my-library
//     node examples/langchain-retriever.js my-library "Why did Apollo 13 not land?"

import { Document } from "@langchain/core/documents";
import { BaseRetriever } from "@langchain/core/retrievers";
import { Library } from "citelet";

export class CiteletRetriever extends BaseRetriever {
  lc_namespace = ["citelet"];

  /** `options` are those of `search`, such as `limit`, `filter` and `rerank`. */
  constructor(library, options = {}) {
    super();
    this.library = library;
    this.options = options;
  }

  async _getRelevantDocuments(query) {
    const { hits } = await this.library.search(query, this.options);
    return hits.map(
      ({ id, text, metadata, source, title, url, page, headings, score }) =>
        new Document({
          id,
          pageContent: text,
          metadata: { ...metadata, source, title, url, page, headings, score },
        }),
    );
  }
}

if (process.argv[1] === import.meta.filename) {
  const [folder, question] = process.argv.slice(2);
  const library = await Library.open(folder, { readOnly: true });
  // It goes into a chain as any retriever does.
  const context = new CiteletRetriever(library, { limit: 3 }).pipe((documents) =>
    documents.map(({ metadata, pageContent }) => `${metadata.source}: ${pageContent}`).join("\n\n"),
  );
  console.log(await context.invoke(question));
  await library.close();
}
