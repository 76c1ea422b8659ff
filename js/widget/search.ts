// The headless API: `search.js` on a site, and `citelet/search` in the package. It loads the code
// that was published with the index, so the two always match.

import { newError } from "../runtime/errors.ts";
import { connectionFailure } from "../runtime/network.ts";
import type { SiteOptions, SiteSearch } from "../types/site.ts";
import { DESCRIPTOR, type Descriptor } from "../stores/descriptor.ts";
import { importAsset } from "./import-asset.ts";

export type * from "../types/site.ts";

const folder = (address: string | URL, base: string | URL) => {
  const { origin, pathname } = new URL(address, base);
  return new URL(origin + pathname.replace(/\/?$/, "/"));
};

function ownFolder(): string {
  const own = import.meta.url;
  const isOnSite = /^http.*\/search\.js(\?|$)/.test(own) && !/\/(node_modules|pkg)\//.test(own);
  return isOnSite ? own.replace(/search\.js(\?.*)?$/, "") : "/citelet/";
}

async function describe(index: URL): Promise<Descriptor> {
  const url = new URL(DESCRIPTOR, index);
  const response = await fetch(url, { cache: "no-cache" }).catch((error: unknown) => {
    throw newError("library-unreachable", `Could not load ${url}: ${connectionFailure(error)}.`);
  });
  const descriptor: Descriptor | undefined = await response.json().catch(() => undefined);
  if (/^assets-\w+$/.test(descriptor?.assets ?? "")) return descriptor!;
  throw newError("library-not-found", `${url} is missing. Run "citelet site" on the built site.`);
}

export async function openSite(given?: SiteOptions): Promise<SiteSearch> {
  const options = given ?? {};
  const index = folder(options.index ?? ownFolder(), location.href);
  const root = options.baseUrl ? folder(options.baseUrl, location.href) : new URL("../", index);
  const descriptor = await describe(index);
  const code = new URL(`${descriptor.assets}/site.js`, index).href;
  const { connect } = await importAsset<typeof import("./site.ts")>(code);
  const language = options.language ?? globalThis.document?.documentElement.lang ?? "";
  return connect({ index, root, descriptor, language });
}
