import { newError } from "../runtime/errors.ts";

export const importAsset = <T>(url: string): Promise<T> =>
  import(/* @vite-ignore */ /* webpackIgnore: true */ url).catch(() => {
    throw newError("asset-missing", `Could not load ${url}.`);
  });
