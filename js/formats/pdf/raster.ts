// Turns a page into a picture for OCR.

import type { OPS, PageViewport, PDFPageProxy } from "pdfjs-dist";
import type { Grey } from "../ocr/pictures.ts";
import { multiply, type Matrix } from "./matrix.ts";

/** The usual resolution for OCR. */
const DOTS_PER_INCH = 300;
/** Safari draws on no larger canvas. */
const MOST_PIXELS = 16_000_000;

/** `pdf::Rect` in the formats crate. */
export type Area = Record<"left" | "top" | "right" | "bottom", number>;

/** An image as pdf.js decodes it. Without a `kind` it is a stencil, whose clear bits are inked. */
interface Decoded {
  width: number;
  height: number;
  kind?: 1 | 2 | 3;
  data: Uint8Array | string;
}

function viewOf(page: PDFPageProxy): PageViewport {
  const { width, height } = page.getViewport({ scale: 1 });
  const scale = Math.min(DOTS_PER_INCH / 72, Math.sqrt(MOST_PIXELS / (width * height)));
  return page.getViewport({ scale });
}

export async function rasterise(page: PDFPageProxy, operators: typeof OPS): Promise<Grey> {
  try {
    return await (typeof OffscreenCanvas === "function"
      ? render(page, viewOf(page))
      : paintImages(page, viewOf(page), operators));
  } finally {
    page.cleanup();
  }
}

/** The page's images without its text. The function that is returned cuts out an area, in points. */
export async function rasteriseImages(
  page: PDFPageProxy,
  operators: typeof OPS,
): Promise<(area: Area) => Grey> {
  const view = viewOf(page);
  const sheet = await paintImages(page, view, operators).finally(() => page.cleanup());
  return ({ left, top, right, bottom }) => {
    const pixel = (points: number, limit: number) =>
      Math.max(0, Math.min(limit, Math.round(points * view.scale)));
    const [x, y] = [pixel(left, sheet.width), pixel(top, sheet.height)];
    const [width, height] = [pixel(right, sheet.width) - x, pixel(bottom, sheet.height) - y];
    const pixels = new Uint8Array(width * height);
    for (let row = 0; row < height; row++) {
      const start = (y + row) * sheet.width + x;
      pixels.set(sheet.pixels.subarray(start, start + width), row * width);
    }
    return { width, height, pixels };
  };
}

async function render(page: PDFPageProxy, viewport: PageViewport): Promise<Grey> {
  const [width, height] = [Math.ceil(viewport.width), Math.ceil(viewport.height)];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  // For print, pdf.js does not wait for animation frames.
  await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport, intent: "print" })
    .promise;
  return greyOf({
    width,
    height,
    kind: 3,
    data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer),
  });
}

/** With no canvas, as under Node, only the page's images are drawn. A scan has nothing else. */
async function paintImages(
  page: PDFPageProxy,
  view: PageViewport,
  operators: typeof OPS,
): Promise<Grey> {
  const [width, height] = [Math.ceil(view.width), Math.ceil(view.height)];
  const sheet = { width, height, pixels: new Uint8Array(width * height).fill(255) };
  const stored = (id: string) =>
    new Promise<Decoded | null>((resolve) =>
      (id.startsWith("g_") ? page.commonObjs : page.objs).get(id, resolve),
    );
  const { fnArray, argsArray } = await page.getOperatorList();
  const saved: Matrix[] = [];
  let matrix = view.transform as Matrix;
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index] as unknown[];
    switch (operator) {
      case operators.save:
        saved.push(matrix);
        break;
      case operators.paintFormXObjectBegin:
        saved.push(matrix);
        if (args[0]) matrix = multiply(matrix, args[0] as Matrix);
        break;
      case operators.restore:
      case operators.paintFormXObjectEnd:
        matrix = saved.pop() ?? matrix;
        break;
      case operators.transform:
        matrix = multiply(matrix, args as Matrix);
        break;
      case operators.paintImageXObject:
      case operators.paintInlineImageXObject:
      case operators.paintImageMaskXObject: {
        const given = args[0] as Decoded | string;
        const id = typeof given === "string" ? given : given.data;
        const image = typeof id === "string" ? await stored(id) : (given as Decoded);
        if (image?.data) paint(sheet, greyOf(image), matrix);
      }
    }
  }
  return sheet;
}

function greyOf({ width, height, kind, data }: Decoded): Grey {
  const bytes = data as Uint8Array;
  const pixels = new Uint8Array(width * height);
  if (kind === 2 || kind === 3) {
    const step = kind + 1;
    for (let pixel = 0, at = 0; pixel < pixels.length; pixel++, at += step) {
      const ink = 255 - ((bytes[at]! * 77 + bytes[at + 1]! * 150 + bytes[at + 2]! * 29) >> 8);
      pixels[pixel] = 255 - (kind === 3 ? (ink * bytes[at + 3]!) / 255 : ink);
    }
  } else {
    const rowBytes = (width + 7) >> 3;
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel++) {
        pixels[pixel] = bytes[y * rowBytes + (x >> 3)]! & (128 >> (x & 7)) ? 255 : 0;
      }
    }
  }
  return { width, height, pixels };
}

/** Draws an image that fills the unit square under `matrix`. The darker of two layers wins. */
function paint(sheet: Grey, { width, height, pixels }: Grey, matrix: Matrix): void {
  const [a, b, c, d, e, f] = multiply(matrix, [1 / width, 0, 0, -1 / height, 0, 1]);
  const determinant = a * d - b * c;
  const range = (origin: number, across: number, down: number, limit: number) =>
    [
      Math.max(0, Math.floor(origin + Math.min(0, across) + Math.min(0, down))),
      Math.min(limit, Math.ceil(origin + Math.max(0, across) + Math.max(0, down))),
    ] as const;
  const [left, right] = range(e, a * width, c * height, sheet.width);
  const [top, bottom] = range(f, b * width, d * height, sheet.height);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const u = (d * (x + 0.5 - e) - c * (y + 0.5 - f)) / determinant;
      const v = (a * (y + 0.5 - f) - b * (x + 0.5 - e)) / determinant;
      if (!(u >= 0 && u < width && v >= 0 && v < height)) continue;
      // Between the centres of the four nearest pixels.
      const column = Math.max(0, u - 0.5);
      const row = Math.max(0, v - 0.5);
      const at = (row | 0) * width + (column | 0);
      const beside = column < width - 1 ? 1 : 0;
      const below = row < height - 1 ? width : 0;
      const upper = pixels[at]! + (pixels[at + beside]! - pixels[at]!) * (column % 1);
      const lower =
        pixels[at + below]! + (pixels[at + below + beside]! - pixels[at + below]!) * (column % 1);
      const target = y * sheet.width + x;
      sheet.pixels[target] = Math.min(sheet.pixels[target]!, upper + (lower - upper) * (row % 1));
    }
  }
}
