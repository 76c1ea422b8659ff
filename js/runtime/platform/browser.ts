import { compile, download } from "./browser-assets.ts";
import { locate } from "./locate.ts";
import { shipped } from "./shipped.ts";
import type { Platform, Port } from "./types.ts";

function portOf(target: Worker, close: () => void, ifNotLoaded = ""): Port {
  return {
    post: (message, transfer) => target.postMessage(message, transfer),
    listen(onMessage, onCrash) {
      target.addEventListener("message", (event) => onMessage(event.data));
      if (target === (globalThis as unknown)) return;
      target.addEventListener("error", (event) => onCrash(event.message ?? ifNotLoaded));
    },
    keepAlive() {},
    close,
  };
}

export const platform: Platform = {
  resolveAssets(option) {
    if (option === undefined) return new URL("../", shipped()["wasm/engine.wasm"]).href;
    return new URL(option, globalThis.document?.baseURI ?? location.href).href.replace(/\/?$/, "/");
  },

  spawn(assets, name) {
    const url = locate(assets, `workers/${name}.js`);
    // A worker's own script must be of this origin, but it may import from any.
    const stub =
      url.origin === location.origin
        ? undefined
        : URL.createObjectURL(
            new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" }),
          );
    const worker = new Worker(stub ?? url, { type: "module", name: `citelet-${name}` });
    const end = () => {
      worker.terminate();
      if (stub) URL.revokeObjectURL(stub);
    };
    const needs = stub
      ? "allow CORS, and the page's worker-src blob: and that host"
      : "serve it as JavaScript, and the page's worker-src allow it";
    return portOf(worker, end, `${url.href} could not be loaded. Its host must ${needs}.`);
  },

  parent: () => portOf(globalThis as unknown as Worker, () => close()),

  fetch: (url, init) => fetch(url, init),
  read: async (url) => new Uint8Array(await (await download(url)).arrayBuffer()),

  compile,

  cores: () => navigator.hardwareConcurrency || 2,
  gigabytes: () => (navigator as { deviceMemory?: number }).deviceMemory,
};
