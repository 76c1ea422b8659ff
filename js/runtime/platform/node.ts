import { readFile } from "node:fs/promises";
import { availableParallelism, totalmem } from "node:os";
import { pathToFileURL } from "node:url";
import { parentPort, Worker } from "node:worker_threads";
import { newError, toFailure } from "../errors.ts";
import { locate } from "./locate.ts";
import { fetchPatiently } from "./node-fetch.ts";
import type { Platform } from "./types.ts";

/** Apart, since a bundler takes `new URL(…, import.meta.url)` for a file to bundle. */
const OWN_URL = String(import.meta.url);

async function read(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  try {
    // Copied, since a Buffer may share its memory with others.
    return new Uint8Array(await readFile(url));
  } catch (error) {
    throw newError("asset-missing", `Could not load ${url.href}: ${toFailure(error).message}`);
  }
}

export const platform: Platform = {
  resolveAssets(option) {
    // Every bundle for Node lies directly in pkg/node/.
    if (option === undefined) return new URL("../", OWN_URL).href;
    const url = String(option).startsWith("file:")
      ? new URL(option)
      : pathToFileURL(String(option));
    return url.href.replace(/\/?$/, "/");
  },

  spawn(assets, name) {
    // Flags such as --input-type would stop the worker; V8's own flags reach it anyway.
    const worker = new Worker(locate(assets, `node/${name}-worker.js`), { execArgv: [] });
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      listen(onMessage, onCrash) {
        worker.on("message", onMessage);
        worker.on("error", (error) => onCrash(toFailure(error).message));
        worker.on("exit", (status) => onCrash(`it exited with status ${status}`));
      },
      keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
      close: () => worker.terminate(),
    };
  },

  parent() {
    const port = parentPort;
    if (!port) throw newError("internal", "This script runs only as a worker.");
    return {
      post: (message, transfer) => port.postMessage(message, transfer),
      listen: (onMessage) => void port.on("message", onMessage),
      keepAlive() {},
      close: () => port.close(),
    };
  },

  fetch: fetchPatiently,
  read,
  compile: async (assets, name) =>
    WebAssembly.compile(await read(locate(assets, `wasm/${name}.wasm`))),
  cores: availableParallelism,
  gigabytes: () => totalmem() / 2 ** 30,
};
