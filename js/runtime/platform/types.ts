import type { Assets } from "./locate.ts";

/** One end of a channel between a worker and whoever started it. */
export interface Port {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(onMessage: (message: unknown) => void, onCrash: (cause: string) => void): void;
  /** Under Node, whether the worker keeps the process running. */
  keepAlive(busy: boolean): void;
  close(): unknown;
}

/** All that differs between browsers and Node. Import it as `#platform`. */
export interface Platform {
  /** The URL, ending in a slash, of the folder that holds `wasm/` and `workers/`. */
  resolveAssets(option?: string | URL): string;
  /** Starts one of the workers that scripts/bundle.js builds. */
  spawn(assets: Assets, name: string): Port;
  /** Inside a worker, the port to whoever started it. */
  parent(): Port;
  /** A `fetch` with no time limit of its own. */
  fetch(url: string, init: RequestInit): Promise<Response>;
  read(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  /** Compiles `wasm/<name>.wasm`. The result can be posted to workers. */
  compile(assets: Assets, name: string): Promise<WebAssembly.Module>;
  cores(): number;
  /** The device's memory, where it is known. */
  gigabytes(): number | undefined;
}
