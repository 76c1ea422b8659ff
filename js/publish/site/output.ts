// The folder that `citelet site` writes. Only files with names of ours are ever removed from it.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "#platform";
import { CiteletError, toFailure } from "../../runtime/errors.ts";
import { blobId, blobPath, BLOBS, MANIFEST } from "../../stores/layout.ts";
import { noStore } from "../../stores/none.ts";
import type { Store } from "../../stores/types.ts";
import { DESCRIPTOR, type Descriptor } from "../../stores/descriptor.ts";

const ASSETS = /^assets-[0-9a-f]{16}$/;
/** Pages name these, so they have fixed names. They only load the rest. */
const ENTRIES = ["widget.js", "search.js"];

const packaged = (path: string) => fileURLToPath(new URL(path, platform.resolveAssets()));

export class Output {
  private readonly blobs = new Set<string>();

  constructor(readonly folder: string) {}

  /** Takes one copy of a library. A build can be run again, so nothing waits for the disk. */
  readonly store: Store = {
    ...noStore,
    writeBlobs: async (blobs) => {
      for (const [id, bytes] of blobs) {
        this.blobs.add(id);
        this.write(blobPath(id), bytes);
      }
    },
    writeManifest: async (manifest) => this.write(MANIFEST, manifest),
  };

  /** Writes the code into a folder named by its content, so no cache mixes two versions. */
  writeAssets(modules: string[]): string {
    const workers = readdirSync(packaged("workers"))
      .sort()
      .map((name) => `workers/${name}`);
    const paths = [
      "site.js",
      "index.js",
      ...workers,
      ...modules.map((name) => `wasm/${name}.wasm`),
    ];
    const files = paths.map((path) => [path, readFileSync(packaged(path))] as const);
    const hash = files.reduce((all, [, bytes]) => all.update(bytes), createHash("sha256"));
    const assets = `assets-${hash.digest("hex").slice(0, 16)}`;
    for (const [path, bytes] of files) this.write(`${assets}/${path}`, bytes);
    rmSync(join(this.folder, assets, "models"), { recursive: true, force: true });
    return assets;
  }

  /** Switches to the new build, and removes what earlier ones left. */
  finish(descriptor: Descriptor): void {
    for (const name of ENTRIES) this.write(name, readFileSync(packaged(name)));
    this.write(DESCRIPTOR, Buffer.from(JSON.stringify(descriptor)));
    for (const name of readdirSync(this.folder)) {
      if (ASSETS.test(name) && name !== descriptor.assets)
        rmSync(join(this.folder, name), { recursive: true });
    }
    for (const id of readdirSync(join(this.folder, BLOBS)).flatMap((name) => blobId(name) ?? [])) {
      if (!this.blobs.has(id)) rmSync(join(this.folder, blobPath(id)));
    }
  }

  /** An unchanged file keeps its date, which some deployment tools go by. */
  private write(path: string, bytes: Uint8Array): void {
    const file = join(this.folder, path);
    try {
      const isAlike = statSync(file, { throwIfNoEntry: false })?.size === bytes.length;
      if (isAlike && readFileSync(file).equals(bytes)) return;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes);
    } catch (error) {
      throw new CiteletError(
        "unwritable-file",
        `Could not write ${file}: ${toFailure(error).message}`,
      );
    }
  }
}
