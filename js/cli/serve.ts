import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { newError, toFailure } from "../runtime/errors.ts";
import { cacheFolder } from "../models/host/node.ts";
import { prepareModels } from "../models/prepare.ts";
import { PACKAGE } from "../publish/hosting.ts";
import { RECORD } from "../publish/output.ts";
import { withLibrary } from "../publish/progress.ts";
import { Bucket } from "../stores/bucket/client.ts";
import { blobId, blobPath, isBucketAddress, MANIFEST } from "../stores/layout.ts";
import { defineCommand, number } from "./command.ts";
import { listen } from "./static-server.ts";
import { report } from "./terminal.ts";

/** Fixed, since a browser keeps a library for one origin, and the port is part of that. */
const DEFAULT_PORT = 7317;

const served = (url: string) => ({ json: { url }, text: `Citelet is at ${url}` });

/** The library's own files alone, since the keys may open others that lie beside them. */
function inBucket(bucket: Bucket, path: string) {
  const id = blobId(basename(path));
  const key = [MANIFEST, id && blobPath(id)].find((own) => own && path === `library/${own}`);
  if (!key) return undefined;
  return {
    relay: (range?: string) =>
      bucket.send(key, { headers: range ? { range } : {}, accepts: [404, 416] }),
  };
}

export const command = defineCommand({
  usage: "[DIR] [--port N]",
  summary:
    "Serve the app on 127.0.0.1, with the library in DIR if given, or what publish wrote there.",
  arity: [0, 1],
  flags: { port: number },

  async run([library], { port = DEFAULT_PORT }) {
    if (!Number.isInteger(port) || port > 65_535)
      throw newError("usage", "--port takes a number from 0 to 65535.");
    if (library && existsSync(join(library, RECORD))) {
      return served(await listen(port, async (path) => ({ folder: library, path })));
    }
    if (library) await withLibrary(library, { readOnly: true }, async () => {});

    const bucket = library && isBucketAddress(library) ? new Bucket(library) : undefined;
    const url = await listen(port, async (path) => {
      const under = (prefix: string, folder: string) =>
        path.startsWith(prefix) ? { folder, path: path.slice(prefix.length) } : undefined;
      if (path === "config.json") return { json: library ? { library: "library/" } : {} };
      if (path.startsWith("citelet/models/")) await models;
      if (bucket && path.startsWith("library/")) return inBucket(bucket, path);
      const isOfLibrary = library && (basename(path) === MANIFEST || blobId(basename(path)));
      return (
        (isOfLibrary ? under("library/", library) : undefined) ??
        under("citelet/models/", cacheFolder()) ??
        under("citelet/", PACKAGE) ??
        under("", join(PACKAGE, "app"))
      );
    });
    // The app works by keyword while they arrive.
    const models = prepareModels().catch((error: unknown) =>
      report(`The models are not available: ${toFailure(error).message}`),
    );
    return served(url);
  },
});
