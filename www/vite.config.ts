import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { offline } from "./build/offline.ts";
import { sample } from "./build/sample.ts";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  root: path("."),
  base: "./",
  logLevel: "warn",
  // From the source: the built entry would make Vite emit a second copy of every asset.
  resolve: {
    alias: { "citelet/export": path("../js/export/index.ts"), citelet: path("../js/index.ts") },
  },
  plugins: [sample(path("sample")), offline(path("src/offline/worker.ts"), path("../pkg"))],
  build: {
    outDir: path("../pkg/app"),
    emptyOutDir: true,
    target: "es2022",
    // The content security policy admits no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
  },
});
