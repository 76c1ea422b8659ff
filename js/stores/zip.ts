// An export is a library's folder in a zip.

import { strFromU8, strToU8, unzipSync, Zip, ZipDeflate } from "fflate";
import { CiteletError, newError, toFailure } from "../runtime/errors.ts";
import { blobId, blobPath, DETAILS, MANIFEST } from "./layout.ts";
import { noStore } from "./none.ts";
import type { Store } from "./types.ts";
import type { ExportDetails } from "../types/library.ts";
import type { Bytes } from "../runtime/rpc.ts";

/** Beyond these a zip needs the 64-bit format, and a browser more memory than it gives. */
const MAX_FILES = 65_535;
const MAX_BYTES = 2000 * 2 ** 20;
/** Twice the largest blob that is written: a full segment's vectors of the most dimensions. */
const MAX_FILE_BYTES = 256 * 2 ** 20;

export function checkExportSize(files: number, bytes: number): void {
  if (files <= MAX_FILES && bytes <= MAX_BYTES) return;
  const limits = `${MAX_BYTES / 2 ** 20} MB and ${MAX_FILES} files`;
  throw newError("too-large", `An exported library is limited to ${limits}.`);
}

function limiter(): (bytes: number) => void {
  let [files, total] = [0, 0];
  return (bytes) => checkExportSize(++files, (total += bytes));
}

/** A store that takes one copy of a library, and then gives the zip. */
export function zipWriter(details?: ExportDetails): Store & { finish(): Blob } {
  const parts: Blob[] = [];
  let fresh: Bytes[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    fresh.push(bytes as Bytes);
  });
  const admit = limiter();
  function add(files: [string, Bytes][]): void {
    for (const [path, bytes] of files) {
      admit(bytes.length);
      const file = new ZipDeflate(path, { level: 1 });
      zip.add(file);
      file.push(bytes, true);
    }
    // A browser may keep a Blob on disk.
    parts.push(new Blob(fresh));
    fresh = [];
  }
  return {
    ...noStore,
    writeBlobs: async (blobs) => add(blobs.map(([id, bytes]) => [blobPath(id), bytes])),
    writeManifest: async (manifest) => add([[MANIFEST, manifest]]),
    finish() {
      if (details) add([[DETAILS, strToU8(JSON.stringify(details)) as Bytes]]);
      zip.end();
      return new Blob([...parts, ...fresh], { type: "application/zip" });
    },
  };
}

const nameOf = (path: string) => path.split(/[\\/]/).at(-1)!;

/** By name, whatever folder they are in: a library may have been zipped by hand. */
async function unzip(zip: Blob, isOurs: (name: string) => boolean) {
  checkExportSize(0, zip.size);
  const admit = limiter();
  let entries;
  try {
    entries = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
      filter({ name, size, originalSize }) {
        if (!isOurs(nameOf(name))) return false;
        if (originalSize > MAX_FILE_BYTES) throw new Error(`${nameOf(name)} is too large`);
        // Entries may overlap, so the size of the zip bounds neither.
        admit(Math.max(size, originalSize));
        return true;
      },
    });
  } catch (error) {
    if (error instanceof CiteletError) throw error;
    const cause = toFailure(error).message;
    throw newError("not-a-library", `That is not a whole, exported library (${cause}).`);
  }
  return new Map(Object.entries(entries).map(([path, bytes]) => [nameOf(path), bytes]));
}

/** A library is whole without them, so details that cannot be read count as absent. */
export async function detailsOf(zip: Blob): Promise<ExportDetails> {
  const bytes = (await unzip(zip, (name) => name === DETAILS)).get(DETAILS);
  try {
    const { name, keywordOnly } = JSON.parse(strFromU8(bytes!));
    return typeof name === "string" ? { name, keywordOnly: keywordOnly === true } : {};
  } catch {
    return {};
  }
}

export async function zipReader(zip: Blob): Promise<Store> {
  const files = await unzip(zip, (name) => name === MANIFEST || blobId(name) !== undefined);
  return {
    ...noStore,
    readManifest: async () => files.get(MANIFEST),
    readBlob: async (id) => files.get(nameOf(blobPath(id))),
  };
}
