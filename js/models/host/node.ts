import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { setFlagsFromString } from "node:v8";
import { newError, toFailure } from "../../runtime/errors.ts";
import { fetchDownload } from "../../runtime/platform/node-fetch.ts";
import { renameWhenFree } from "../../runtime/platform/rename.ts";
import { HUB, type ModelCache, type ModelHost } from "./types.ts";

export function cacheFolder(): string {
  const { CITELET_CACHE, XDG_CACHE_HOME } = process.env;
  const root = CITELET_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "citelet");
  return resolve(root, "models");
}

export function folderCache(folder: () => string): ModelCache {
  return {
    get: (path) =>
      readFile(join(folder(), path)).then(
        (bytes) => new Uint8Array(bytes),
        () => undefined,
      ),

    async put(path, bytes) {
      const file = join(folder(), path);
      const draft = `${file}.${randomUUID()}.tmp`;
      try {
        await mkdir(dirname(file), { recursive: true });
        await writeFile(draft, bytes);
        await renameWhenFree(draft, file);
      } catch (error) {
        await rm(draft, { force: true }).catch(() => {});
        const full = ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "");
        throw newError(
          full ? "quota-exceeded" : "storage-failed",
          `Could not store the model in ${folder()}: ${toFailure(error).message}`,
        );
      }
    },

    delete: (path) => rm(join(folder(), path), { force: true }),
  };
}

async function fetchFile(url: URL): Promise<Response> {
  const found = await stat(url).catch(() => undefined);
  if (!found?.isFile()) return new Response(null, { status: 404 });
  const body = Readable.toWeb(createReadStream(url, { highWaterMark: 2 ** 20 }));
  return new Response(body as ReadableStream, { headers: { "content-length": `${found.size}` } });
}

export const host: ModelHost = {
  cache: folderCache(cacheFolder),
  fetch: (url, init) => (url.protocol === "file:" ? fetchFile(url) : fetchDownload(url, init)),
  hub: () => (process.env.HF_ENDPOINT || HUB).replace(/\/?$/, "/"),
  enableRelaxedSimd() {
    // Later versions have it on, and may no longer know the flag.
    if (process.versions.node.startsWith("20."))
      setFlagsFromString("--experimental-wasm-relaxed-simd");
  },
};
