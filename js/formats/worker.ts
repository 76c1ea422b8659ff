import { platform } from "#platform";
import { loadFormats } from "./module.ts";
import type { FormatsHost, FormatsWorker } from "./protocol.ts";
import { readFile } from "./read.ts";
import { readHtml, readMarkdown, readPage, unpack } from "../generated/formats.js";
import { connect, move, type Bytes } from "../runtime/rpc.ts";

const worker: FormatsWorker = {
  async read(assets, path, bytes, options) {
    await loadFormats(assets);
    const progress = (done: number, total: number) =>
      void host.progress(done, total).catch(() => {});
    const content = await readFile(path, bytes, { ...options, assets, progress });
    if ("document" in content) move(content.document);
    return content;
  },

  async readMarkup(assets, markup, text) {
    await loadFormats(assets);
    return move((markup === "html" ? readHtml : readMarkdown)(text) as Bytes);
  },

  async readPages(assets, pages) {
    await loadFormats(assets);
    return pages.map(([path, bytes]) => readPage(path, bytes) as Bytes);
  },

  async unpack(assets, entry, packed) {
    await loadFormats(assets);
    return move(unpack(JSON.stringify(entry), packed) as Bytes);
  },
};

const host = connect<FormatsHost>(platform.parent(), worker).remote;
