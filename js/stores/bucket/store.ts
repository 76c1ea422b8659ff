// The store in an S3 bucket. It touches no object but those with names of its own.

import { randomUUID } from "node:crypto";
import { newError } from "../../runtime/errors.ts";
import { mapFew } from "../../runtime/few.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import { blobId, blobPath, BLOBS, MANIFEST, VACANT } from "../layout.ts";
import type { SharedStore } from "../types.ts";
import { Bucket } from "./client.ts";

/** Judgements. A step of a query is one round trip only if all its reads are under way at once. */
const [READS_AT_ONCE, WRITES_AT_ONCE] = [256, 32];
/** A judgement: far longer than the largest merge takes. */
const OLD_MILLISECONDS = 60 * 60 * 1000;
const ATTEMPT = "x-amz-meta-attempt";
const REFUSED = 412;

const timeOf = (headers: Headers) => new Date(headers.get("date") ?? Date.now());

/** Two writers would overwrite each other in a store that takes the headers and ignores them. */
async function expectConditions(bucket: Bucket): Promise<void> {
  const [path, body] = [`probe-${randomUUID()}.citelet`, Uint8Array.of(0)];
  const put = (headers: Record<string, string>) =>
    bucket.send(path, { method: "PUT", body, headers, accepts: [REFUSED, 501] });
  const etag = (await put({})).headers.get("etag") ?? "";
  const conditions: Record<string, string>[] = [
    { "if-none-match": "*" },
    { "if-match": `"${"0".repeat(32)}"` },
    { "if-match": etag },
  ];
  const [ifAbsent, ifOther, ifSame] = await Promise.all(conditions.map(put)).finally(() =>
    bucket.send(path, { method: "DELETE" }),
  );
  if (ifAbsent!.status === REFUSED && ifOther!.status === REFUSED && ifSame!.status < 300) return;
  throw newError(
    "store-unsafe",
    `${bucket.address} does not heed If-Match and If-None-Match on writes, so writers could undo each other's work. Use a store or a version that has conditional writes.`,
  );
}

/** Each blob's id, and its age in milliseconds by the store's clock. */
async function* listing(bucket: Bucket): AsyncGenerator<{ id: string; age: number }> {
  const query: Record<string, string> = {
    "list-type": "2",
    prefix: `${bucket.prefix}${BLOBS}/`,
    delimiter: "/",
  };
  for (let isMore = true; isMore;) {
    const { bytes, headers } = await bucket.send(undefined, { query });
    const [xml, earlier] = [new TextDecoder().decode(bytes), query["start-after"]];
    // Our own names and the times have nothing that XML escapes.
    for (const item of xml.split("<Contents>").slice(1)) {
      const id = blobId(/<Key>[^<]*\/([^<]*)</.exec(item)?.[1] ?? "");
      if (!id) continue;
      query["start-after"] = bucket.prefix + blobPath(id);
      const written = Date.parse(/<LastModified>([^<]*)/.exec(item)?.[1] ?? "");
      yield { id, age: timeOf(headers).getTime() - written };
    }
    isMore = xml.includes("<IsTruncated>true") && query["start-after"] !== earlier;
  }
}

async function idsIn(bucket: Bucket, leastAge?: number): Promise<string[]> {
  const ids = [];
  for await (const { id, age } of listing(bucket))
    if (leastAge === undefined || age > leastAge) ids.push(id);
  return ids;
}

export function bucketStore(address: string): SharedStore {
  const bucket = new Bucket(address);
  let known: { bytes: Bytes; etag: string } | undefined;
  let [turn, isChecked, lastSwap] = [Promise.resolve(), false, new Date(0)];

  async function readManifest() {
    const { status, bytes, headers } = await bucket.send(MANIFEST, { accepts: [404] });
    return (known = status === 404 ? undefined : { bytes, etag: headers.get("etag") ?? "" });
  }

  async function read(id: string, headers?: Record<string, string>) {
    const { status, bytes } = await bucket.send(blobPath(id), { headers, accepts: [404, 416] });
    return status === 404 ? undefined : status === 416 ? new Uint8Array() : bytes;
  }

  const putManifest = (body: Bytes, headers?: Record<string, string>) =>
    bucket.send(MANIFEST, {
      method: "PUT",
      body,
      headers: { "cache-control": "no-cache", ...headers },
      accepts: [REFUSED, 404],
    });

  const remove = async (ids: string[], expiry?: { since: Date; seconds: number }) =>
    void (await mapFew(ids, WRITES_AT_ONCE, (id) =>
      bucket.send(blobPath(id), { method: "DELETE", expiry, accepts: [404] }),
    ));

  return {
    isShared: true,
    readManifest: async () => (await readManifest())?.bytes,
    readBlob: (id) => read(id),
    readRanges: (ranges) =>
      mapFew(ranges, READS_AT_ONCE, ([id, start, end]) =>
        read(id, { range: `bytes=${start}-${end - 1}` }),
      ),

    async lock() {
      if (!isChecked) await expectConditions(bucket);
      isChecked = true;
      return new Promise(
        (grant) => (turn = turn.then(() => new Promise((release) => grant(() => release())))),
      );
    },

    async writeBlobs(blobs) {
      const headers = { "cache-control": "max-age=31536000, immutable" };
      await mapFew(blobs, WRITES_AT_ONCE, ([id, body]) =>
        bucket.send(blobPath(id), { method: "PUT", body, headers }),
      );
    },

    writeManifest: async (manifest) => void (await putManifest(manifest)),

    async swapManifest(expected, next) {
      const isExpected = (own?: Bytes) =>
        Boolean(own && expected && Buffer.compare(own, expected) === 0);
      const current = !expected || isExpected(known?.bytes) ? known : await readManifest();
      if (expected && !isExpected(current?.bytes)) return false;
      const attempt = randomUUID();
      const condition: Record<string, string> = expected
        ? { "if-match": current!.etag }
        : { "if-none-match": "*" };
      const reply = await putManifest(next, { ...condition, [ATTEMPT]: attempt });
      let { headers } = reply;
      lastSwap = timeOf(headers);
      if (reply.status >= 300) {
        if (!reply.isRepeated) return false;
        // The first try may have won, and only its answer been lost.
        ({ headers } = await bucket.send(MANIFEST, { method: "HEAD", accepts: [404] }));
        if (headers.get(ATTEMPT) !== attempt) return false;
        lastSwap = new Date(headers.get("last-modified") ?? 0);
      }
      known = { bytes: next, etag: headers.get("etag") ?? "" };
      return true;
    },

    listBlobs: () => idsIn(bucket),
    oldBlobs: () => idsIn(bucket, OLD_MILLISECONDS),
    deleteBlobs: (ids) => remove(ids),
    deletePromptly: (ids, seconds) => remove(ids, { since: lastSwap, seconds }),
  };
}

/** Cut short, this leaves no library, rather than one that seems to need repair. */
export async function deleteFromBucket(address: string): Promise<void> {
  const store = bucketStore(address);
  await store.writeManifest(new TextEncoder().encode(VACANT));
  await store.deleteBlobs(await store.listBlobs());
  await new Bucket(address).send(MANIFEST, { method: "DELETE" });
}
