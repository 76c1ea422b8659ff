// Serves the package, the peers and the models, on one origin without isolation headers and one with.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { defaultModels } from "../../tests/support/models.js";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const TYPES = {
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
  ".json": "application/json",
};
const HUB_MODEL =
  "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/";

/** Each file in pages/, minified as a site would ship it, with onnxruntime's smallest build. */
async function bundlePages() {
  const { outputFiles } = await build({
    entryPoints: (await readdir(here("pages"))).map((name) => here(`pages/${name}`)),
    absWorkingDir: here(""),
    outdir: "/pages",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    external: ["/pkg/*", "/cache/*"],
    alias: {
      "onnxruntime-web/webgpu": "onnxruntime-web/wasm",
      "onnxruntime-with-webgpu": here("node_modules/onnxruntime-web/dist/ort.webgpu.min.mjs"),
    },
    conditions: ["onnxruntime-web-use-extern-wasm"],
    logLevel: "error",
  });
  return new Map(outputFiles.map(({ path, contents }) => [path, contents]));
}

/** Runs in the engine's worker, and tells the page the size of each value that it stores. */
function countPuts() {
  const [{ put }, page] = [IDBObjectStore.prototype, new BroadcastChannel("puts")];
  IDBObjectStore.prototype.put = function (value, key) {
    page.postMessage(value.byteLength);
    return put.call(this, value, key);
  };
}

export async function startSite() {
  const { root: models } = await defaultModels();
  const cache = join(models, "../bench");
  const pages = await bundlePages();

  /** The default model as its authors publish it, for the peers. */
  async function hubFile(path) {
    const file = join(cache, "hub", path);
    if (!existsSync(file)) {
      const response = await fetch(HUB_MODEL + path);
      if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(`${file}.part`, new Uint8Array(await response.arrayBuffer()));
      await rename(`${file}.part`, file);
    }
    return readFile(file);
  }

  const routes = {
    "/pkg/models/": (path) => readFile(join(models, path)),
    "/pkg/counted/": async (path) => {
      const file = await readFile(here(`../pkg/${path}`));
      return path === "workers/engine.js" ? `(${countPuts})();${file}` : file;
    },
    "/pkg/": (path) => readFile(here(`../pkg/${path}`)),
    "/pages/": (path) => pages.get(`/pages/${path}`),
    "/ort/": (path) => readFile(here(`node_modules/onnxruntime-web/dist/${path}`)),
    "/hub/minilm/": hubFile,
    "/cache/": (path) => readFile(join(cache, path)),
  };
  /** What has been served, by path. A section may clear it. */
  const served = new Map();

  async function handle(request, response) {
    const { pathname } = new URL(request.url, "http://localhost");
    if (pathname === "/")
      return response.setHeader("content-type", "text/html").end("<!doctype html>");
    const prefix = Object.keys(routes).find((start) => pathname.startsWith(start));
    const body = await Promise.resolve(routes[prefix]?.(pathname.slice(prefix.length))).catch(
      () => undefined,
    );
    if (!body) return response.writeHead(404).end();
    served.set(pathname, body);
    response
      .setHeader("content-type", TYPES[extname(pathname)] ?? "application/octet-stream")
      .end(body);
  }

  const plain = createServer(handle);
  const isolated = createServer((request, response) => {
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("cross-origin-embedder-policy", "require-corp");
    return handle(request, response);
  });
  const servers = [plain, isolated];
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  await Promise.all(
    ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"].map(
      hubFile,
    ),
  );
  return {
    cache,
    served,
    address: (isIsolated) => `http://127.0.0.1:${servers[Number(isIsolated)].address().port}/`,
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
  };
}
