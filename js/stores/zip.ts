// An export is a library's folder in a zip. Neither way holds more than a few blobs in memory.

import { makeZip } from "client-zip";
import { unzipRaw, type Reader, type ZipEntry } from "unzipit";
import { newError, toFailure } from "../runtime/errors.ts";
import { blobId, blobPath, CHATS, DETAILS, MANIFEST } from "./layout.ts";
import { noStore } from "./none.ts";
import type { Store } from "./types.ts";
import type { ExportDetails } from "../types/library.ts";

/** Twice the largest blob that is written: a plain batch of vectors of the most dimensions. */
const MAX_FILE_BYTES = 256 * 2 ** 20;
/** An import holds so many blobs at a time. Together they may be as large as any export of format 1. */
const AT_A_TIME = { files: 16, bytes: 2000 * 2 ** 20 };
/** A check of a library reads a few packs in turn, a part at a time. */
const PACKS_KEPT = 32;
const MAX_PACK_BYTES = 2 * 2 ** 20;

interface Member {
  name: string;
  input: Uint8Array | string;
}

/**
 * The zip's last record, and before it the 64-bit ones if only the count of files needs them.
 * client-zip writes them for a size alone.
 */
function withCount(end: Uint8Array, files: number): Uint8Array[] {
  const view = new DataView(end.buffer, end.byteOffset);
  const [length, start] = [view.getUint32(12, true), view.getUint32(16, true)];
  if (files < 0xffff || start === 0xffffffff) return [end];
  const record = new DataView(new ArrayBuffer(76));
  // APPNOTE 4.3.14 and 4.3.15, by offset: signatures, versions and disks, and then the long numbers.
  for (const [at, value] of Object.entries({
    0: 0x06064b50,
    12: 0x002d002d,
    56: 0x07064b50,
    72: 1,
  }))
    record.setUint32(Number(at), value, true);
  for (const [at, value] of Object.entries({
    4: 44,
    24: files,
    32: files,
    40: length,
    48: start,
    64: start + length,
  }))
    record.setBigUint64(Number(at), BigInt(value), true);
  return [new Uint8Array(record.buffer), end];
}

/** Gives `copy` a store that takes one library, and gives `sink` the zip, at the pace that it sets. */
export async function writeZip(
  copy: (to: Store) => Promise<void>,
  sink: (bytes: Uint8Array) => Promise<unknown>,
  { details, chats }: { details?: ExportDetails; chats?: unknown } = {},
): Promise<void> {
  const { readable, writable } = new TransformStream<Member, Member>();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let files = 0;
  async function* members() {
    for (let next = await reader.read(); !next.done; next = await reader.read(), files++)
      yield next.value;
  }
  async function fill() {
    await copy({
      ...noStore,
      async writeBlobs(blobs) {
        for (const [id, input] of blobs) await writer.write({ name: blobPath(id), input });
      },
      writeManifest: (input) => writer.write({ name: MANIFEST, input }),
    });
    if (details) await writer.write({ name: DETAILS, input: JSON.stringify(details) });
    if (chats) await writer.write({ name: CHATS, input: JSON.stringify(chats) });
    await writer.close();
  }
  async function drain() {
    const parts = makeZip(members()).getReader();
    let last = (await parts.read()).value!;
    for (let next = await parts.read(); !next.done; next = await parts.read()) {
      await sink(last);
      last = next.value;
    }
    for (const part of withCount(last, files)) await sink(part);
  }
  // Whichever side fails stops the other, so that the library's lock is freed.
  const stop = (error: unknown) => reader.cancel(error).then(() => Promise.reject(error));
  const abort = (error: unknown) => writer.abort(error).then(() => Promise.reject(error));
  await Promise.all([fill().catch(abort), drain().catch(stop)]);
}

const nameOf = (path: string) => path.split(/[\\/]/).at(-1)!;
const sizeOf = (entry: ZipEntry) => Math.max(entry.size, entry.compressedSize);

function notWhole(error: unknown): never {
  const cause = toFailure(error).message;
  throw newError("not-a-library", `That is not a whole, exported library (${cause}).`);
}

/** By name, whatever folder they are in: a library may have been zipped by hand. */
async function entriesOf(zip: Reader): Promise<Map<string, ZipEntry>> {
  const { entries } = await unzipRaw(zip).catch(notWhole);
  const isOurs = (name: string) => [MANIFEST, DETAILS, CHATS].includes(name) || blobId(name);
  const own = entries.filter(({ name }) => isOurs(nameOf(name)));
  const largest = own.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, AT_A_TIME.files);
  const together = largest.reduce((sum, entry) => sum + sizeOf(entry), 0);
  if (largest[0] && (sizeOf(largest[0]) > MAX_FILE_BYTES || together > AT_A_TIME.bytes))
    notWhole(new Error(`${nameOf(largest[0].name)} is too large`));
  return new Map(own.map((entry) => [nameOf(entry.name), entry]));
}

/** A library is whole without them, so details that cannot be read count as absent. */
export async function detailsOf(zip: Reader): Promise<ExportDetails> {
  const entry = (await entriesOf(zip)).get(DETAILS);
  const { name, keywordOnly } = Object(await entry?.json().catch(() => {}));
  return typeof name === "string" ? { name, keywordOnly: keywordOnly === true } : {};
}

/** As they are stored, which may be anything. */
export async function chatsOf(zip: Reader): Promise<unknown> {
  return (await (await entriesOf(zip)).get(CHATS)?.json().catch(notWhole)) ?? [];
}

export async function zipReader(zip: Reader): Promise<Store> {
  const entries = await entriesOf(zip);
  const read = async (path: string, mostBytes = MAX_FILE_BYTES) => {
    const entry = entries.get(nameOf(path));
    if (entry && sizeOf(entry) > mostBytes) notWhole(new Error(`${nameOf(path)} is too large`));
    const bytes = await entry?.arrayBuffer().catch(notWhole);
    return bytes && new Uint8Array(bytes);
  };
  const packs = new Map<string, Uint8Array | undefined>();
  return {
    ...noStore,
    readManifest: () => read(MANIFEST),
    readBlob: (id) => read(blobPath(id)),
    // A deflated entry can only be read from its start.
    async readRanges(ranges) {
      const found = [];
      for (const [id, start, end] of ranges) {
        const pack = packs.get(id) ?? (await read(blobPath(id), MAX_PACK_BYTES));
        packs.delete(id);
        if (packs.set(id, pack).size > PACKS_KEPT) packs.delete(packs.keys().next().value!);
        found.push(pack?.slice(start, end));
      }
      return found;
    },
  };
}
