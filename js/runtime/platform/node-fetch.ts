// Node's own `fetch` gives up after 300 seconds and knows no proxy, and has no setting for either.

import type * as Undici from "undici";

function fetchThrough(makeAgent: (undici: typeof Undici) => Undici.Dispatcher) {
  let dispatcher: Undici.Dispatcher | undefined;
  return async (url: string | URL, init?: RequestInit): Promise<Response> => {
    // Bundled, a CommonJS module is all in its default export.
    const undici = (await import("undici")).default as unknown as typeof Undici;
    dispatcher ??= makeAgent(undici);
    const response = await undici.fetch(url, { ...(init as Undici.RequestInit), dispatcher });
    return response as unknown as Response;
  };
}

export const fetchPatiently = fetchThrough(
  ({ Agent }) => new Agent({ headersTimeout: 0, bodyTimeout: 0 }),
);

const fetchByProxy = fetchThrough(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent());

/** Honours `HTTPS_PROXY` and `NO_PROXY`. */
export function fetchDownload(url: URL, init?: RequestInit): Promise<Response> {
  const hasProxy = process.env.https_proxy || process.env.HTTPS_PROXY;
  return (hasProxy && url.protocol === "https:" ? fetchByProxy : fetch)(url, init);
}
