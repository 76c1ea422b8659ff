// pdf.js, for drawing pages. Imported lazily, since it is larger than the rest of the app.

import {
  getDocument,
  GlobalWorkerOptions,
  TextLayer,
  type PDFDocumentProxy,
  type PDFPageProxy,
} from "pdfjs-dist/legacy/build/pdf.mjs";

GlobalWorkerOptions.workerSrc = new URL(
  "pdfjs-dist/legacy/build/pdf.worker.min.mjs",
  import.meta.url,
).href;

/** Phones refuse larger canvases. */
const MAX_PIXELS = 12_000_000;

export type Pdf = PDFDocumentProxy;

export async function openPdf(
  file: Blob,
  options: { assets: URL; password?: string; signal: AbortSignal },
): Promise<Pdf> {
  const folder = (name: string) => new URL(`pdfjs/${name}/`, options.assets).href;
  const data = await file.arrayBuffer();
  options.signal.throwIfAborted();
  const task = getDocument({
    data,
    password: options.password,
    cMapUrl: folder("cmaps"),
    standardFontDataUrl: folder("standard_fonts"),
    wasmUrl: folder("wasm"),
    isEvalSupported: false,
    verbosity: 0,
  });
  options.signal.addEventListener("abort", () => void task.destroy());
  return task.promise;
}

/** Height over width. */
export function shapeOf(page: PDFPageProxy): number {
  const { width, height } = page.getViewport({ scale: 1 });
  return height / width;
}

/** The page at `width` CSS pixels: its picture, and over it the text to select. No link is live. */
export async function drawPage(page: PDFPageProxy, width: number, signal: AbortSignal) {
  signal.throwIfAborted();
  const scale = width / page.getViewport({ scale: 1 }).width;
  const density = Math.min(
    Math.max(2, devicePixelRatio),
    Math.sqrt(MAX_PIXELS / (width * width * shapeOf(page))),
  );
  const viewport = page.getViewport({ scale: scale * density });
  const canvas = document.createElement("canvas");
  canvas.width = viewport.width;
  canvas.height = viewport.height;
  const task = page.render({ canvas, viewport });
  signal.addEventListener("abort", () => task.cancel());
  await task.promise;

  const container = document.createElement("div");
  container.className = "pdf-text";
  container.style.setProperty("--total-scale-factor", `${scale * page.userUnit}`);
  await new TextLayer({
    container,
    textContentSource: page.streamTextContent(),
    viewport: page.getViewport({ scale }),
  }).render();
  page.cleanup();
  return [canvas, container];
}

export interface Bookmark {
  text: string;
  depth: number;
  page: number;
}

type Outline = Awaited<ReturnType<Pdf["getOutline"]>>;

/** Those that lead to a page of the file. */
export async function bookmarksOf(pdf: Pdf, items?: Outline, depth = 0): Promise<Bookmark[]> {
  const pageOf = async (dest: Outline[number]["dest"]) => {
    const [target] = (typeof dest === "string" ? await pdf.getDestination(dest) : dest) ?? [];
    return 1 + (Number.isInteger(target) ? target : await pdf.getPageIndex(target));
  };
  const nested = (items ?? (await pdf.getOutline()) ?? []).map(async (item) => {
    const page = await pageOf(item.dest).catch(() => undefined);
    const own = page ? [{ text: item.title, depth, page }] : [];
    return [...own, ...(await bookmarksOf(pdf, item.items, depth + 1))];
  });
  return (await Promise.all(nested)).flat();
}
