// What Tesseract needs to be told about a picture's file.

import type { Bytes } from "../../runtime/rpc.ts";

/** A judgement: it bounds the pages that a damaged TIFF can claim. */
const MOST_PAGES = 5000;

/**
 * Makers of one file for each page. Tesseract reads only the first page of a TIFF, so each is a
 * copy whose header points to another. Any other picture is its own one page.
 */
export function tiffPages(bytes: Bytes): (() => Bytes)[] {
  const isLittle = bytes[0] === 0x49 && bytes[1] === 0x49;
  if (!isLittle && !(bytes[0] === 0x4d && bytes[1] === 0x4d)) return [() => bytes];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const offsets = new Set<number>();
  for (let link = 4; link + 4 <= bytes.length && offsets.size < MOST_PAGES;) {
    const offset = view.getUint32(link, isLittle);
    if (offset === 0 || offset + 2 > bytes.length || offsets.has(offset)) break;
    offsets.add(offset);
    link = offset + 2 + 12 * view.getUint16(offset, isLittle);
  }
  return [...offsets].map((offset) => () => {
    const page = bytes.slice();
    new DataView(page.buffer).setUint32(4, offset, isLittle);
    return page;
  });
}

/** How a camera was held, from 1 to 8. */
export function exifOrientation(bytes: Bytes): number {
  if (bytes[0] !== 0xff) return 1;
  const head = bytes.subarray(0, 2048).join(" ");
  const entry = / (?:1 18 0 3 0 0 0 1 0|18 1 3 0 1 0 0 0) ([1-8]) /.exec(head);
  return Number(entry?.[1] ?? 1);
}

/** A picture of one grey byte to a pixel. */
export interface Grey {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** As a PGM file. */
export function encodeGrey({ width, height, pixels }: Grey): Bytes {
  const header = new TextEncoder().encode(`P5\n${width} ${height}\n255\n`);
  const file = new Uint8Array(header.length + pixels.length);
  file.set(header);
  file.set(pixels, header.length);
  return file;
}
