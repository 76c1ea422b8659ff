// Apart from the rest of the platform, of which a site's search needs nothing.

import { newError, toFailure } from "../errors.ts";
import { locate, type Assets } from "./locate.ts";

export async function download(url: URL): Promise<Response> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const silence = url.origin === location.origin ? "no connection" : "no connection, or no CORS";
  const cause = response ? `status ${response.status}` : silence;
  throw newError("asset-missing", `Could not load ${url.href} (${cause}).`);
}

export async function compile(assets: Assets, name: string): Promise<WebAssembly.Module> {
  const url = locate(assets, `wasm/${name}.wasm`);
  const response = await download(url);
  try {
    return response.headers.get("content-type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    const { message } = toFailure(error);
    if (/content.security|CSP|unsafe-eval/i.test(message)) {
      throw newError(
        "wasm-blocked",
        "The page's content security policy blocks WebAssembly. Add 'wasm-unsafe-eval' to script-src.",
      );
    }
    throw newError("asset-invalid", `${url.href} is not usable WebAssembly: ${message}`);
  }
}
