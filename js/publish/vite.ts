// `citelet/vite`: indexes a site once it is built, and adds the search box to its pages. VitePress and
// Astro write their pages after Vite has ended, so each is met at its own last step.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { BuildSiteOptions } from "../types/publish.ts";
import { buildSite } from "./site/build.ts";

interface Logger {
  info(message: string): void;
  warn(message: string): void;
}

/** As much of Vite's resolved configuration as is read here. */
interface Config {
  root: string;
  base: string;
  logger: Logger;
  build: { outDir: string; ssr?: unknown };
  vitepress?: { outDir: string; buildEnd?(config: never): unknown };
}

/** Where VitePress's default theme would put its own search. */
const VITEPRESS_BAR = ".VPNavBarSearch";

/** A Vite plugin, which is an Astro integration too. With `inject: false`, it only writes the index. */
export default function citelet(options: BuildSiteOptions = {}) {
  let config: Config;
  let astroBase = "/";
  const hooked = new WeakSet<object>();

  async function index(folder: string, base: string, logger: Logger, inject: string | true = true) {
    // A relative base leaves the script's address relative too.
    const defaults = { inject, base: base.startsWith("/") ? base : undefined };
    const { pages, failures, warnings } = await buildSite(folder, { ...defaults, ...options });
    for (const { source, error } of failures)
      logger.warn(`Citelet could not read ${JSON.stringify(source)}: ${error.message}`);
    for (const { message } of warnings) logger.warn(message);
    logger.info(`Citelet indexed ${pages} pages.`);
  }

  return {
    name: "citelet",
    apply: "build" as const,

    configResolved(resolved: Config) {
      config = resolved;
      const site = resolved.vitepress;
      // VitePress runs Vite twice.
      if (!site || hooked.has(site)) return;
      hooked.add(site);
      const own = site.buildEnd;
      site.buildEnd = async (given) => {
        await own?.(given);
        await index(site.outDir, resolved.base, resolved.logger, VITEPRESS_BAR);
      };
    },

    writeBundle: {
      order: "post" as const,
      sequential: true,
      async handler() {
        const { root, base, logger, build, vitepress } = config;
        if (!vitepress && !build.ssr) await index(resolve(root, build.outDir), base, logger);
      },
    },

    hooks: {
      "astro:config:done": (astro: { config: { base: string } }) =>
        void (astroBase = astro.config.base),
      "astro:build:done": ({ dir, logger }: { dir: URL; logger: Logger }) =>
        index(fileURLToPath(dir), astroBase, logger),
    },
  };
}
