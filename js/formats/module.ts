import { platform } from "#platform";
import { newError, toFailure } from "../runtime/errors.ts";
import { isOffline } from "../runtime/network.ts";
import { locate, type Assets } from "../runtime/platform/locate.ts";
import init from "../generated/formats.js";

let loaded: Promise<unknown> | undefined;

/** Instantiates the formats module in this thread, once. */
export function loadFormats(assets: Assets): Promise<unknown> {
  loaded ??= platform.compile(assets, "formats").then((module) => init({ module_or_path: module }));
  return loaded;
}

/** Imports a script that is shipped beside the bundles. */
export async function importAsset<T>(assets: Assets, path: string): Promise<T> {
  const url = locate(assets, path).href;
  try {
    return (await import(/* @vite-ignore */ url)) as T;
  } catch (error) {
    const cause = isOffline() ? "this device is offline." : toFailure(error).message;
    throw newError("asset-missing", `Could not load ${url}: ${cause}`);
  }
}

/** JSON for the module. A PDF can hold half a surrogate pair or an infinity, which Rust refuses. */
export function toWire(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/\\ud[89a-f]|null/.test(json)) return json;
  return JSON.stringify(value, (_, field: unknown) => {
    if (typeof field === "string") return field.replace(/\p{Surrogate}/gu, "\ufffd");
    return typeof field === "number" && !Number.isFinite(field) ? undefined : field;
  });
}
