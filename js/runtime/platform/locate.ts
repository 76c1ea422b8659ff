import { newError } from "../errors.ts";

/** The URL of the package's folder, ending in a slash; or each file's, where a bundler moved them. */
export type Assets = string | Record<string, string>;

export function locate(assets: Assets, path: string): URL {
  if (typeof assets === "string") return new URL(path, assets);
  if (Object.hasOwn(assets, path)) return new URL(assets[path]!);
  throw newError("asset-missing", `The package has no file ${path}.`);
}
