import type { Bytes } from "../../runtime/rpc.ts";

/** Where models are kept on this device, under paths such as `<model>/model.json`. */
export interface ModelCache {
  get(path: string): Promise<Bytes | undefined>;
  /** All or nothing. Fails with `quota-exceeded` where there is no room. */
  put(path: string, bytes: Bytes): Promise<void>;
  delete(path: string): Promise<void>;
}

/** All that differs between browsers and Node for models. Import it as `#model-host`. */
export interface ModelHost {
  cache: ModelCache;
  /** As `fetch`; under Node, of `file:` URLs too. */
  fetch(url: URL, init?: RequestInit): Promise<Response>;
  /** The Hugging Face hub's address, ending in a slash. */
  hub(): string;
  /** Asks the engine for relaxed SIMD, where it has to be asked. */
  enableRelaxedSimd(): void;
}

export const HUB = "https://huggingface.co/";
