// In pkg/index.js, scripts/bundle.js replaces this module with one that names every file in the
// form that bundlers know, `new URL("./path", import.meta.url)`, so that they ship it.

/** Apart, so that a bundler leaves this version alone. */
const OWN_URL = String(import.meta.url);

/** The URLs of the files that the library loads, by their path in the package. */
export const shipped = (): Record<string, string> => ({
  "wasm/engine.wasm": new URL("wasm/engine.wasm", OWN_URL).href,
});
