import { platform } from "#platform";
import type { Assets } from "./platform/locate.ts";
import { shipped } from "./platform/shipped.ts";

let found: Assets | undefined;

function discover(): Assets {
  const files = shipped();
  const isInPlace = files["wasm/engine.wasm"]!.endsWith("/wasm/engine.wasm");
  return isInPlace ? platform.resolveAssets() : files;
}

/** Where the workers and wasm modules are: as the `assets` option says, else wherever they went. */
export function findAssets(option?: string | URL): Assets {
  return option === undefined ? (found ??= discover()) : platform.resolveAssets(option);
}
