import type { PDFDocumentProxy } from "pdfjs-dist";
import { newError, toFailure } from "../../runtime/errors.ts";
import { Pages } from "../../generated/formats.js";
import { PAGES } from "../limits.ts";
import { toWire } from "../module.ts";
import { encodeGrey } from "../ocr/pictures.ts";
import { loadRecogniser } from "../ocr/tesseract.ts";
import type { Job, Page } from "../protocol.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import { openPdf, type OpenPdf } from "./open.ts";
import { hasLargeImage, rasterise } from "./raster.ts";
import { pageText } from "./text.ts";

interface Bookmark {
  title: string;
  items: Bookmark[];
}

const failedPage = (error: unknown): Page => ({ failure: toFailure(error).message });

function flattened(bookmarks: Bookmark[], depth: number): [string, number][] {
  if (depth > 6) return [];
  return bookmarks.flatMap(({ title, items }) => [[title, depth], ...flattened(items, depth + 1)]);
}

/** `pdf::Properties` in the formats crate. */
async function propertiesOf(pdf: PDFDocumentProxy) {
  const described = await pdf.getMetadata().catch(() => undefined);
  const info = (described?.info ?? {}) as Record<string, unknown>;
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  if (info.IsXFAPresent && !info.IsAcroFormPresent && pdf.numPages === 1) {
    throw newError(
      "unsupported-format",
      "This is a dynamic XFA form, which cannot be read. Print it to PDF from Adobe Reader.",
    );
  }
  return {
    title: text(info.Title) || text(described?.metadata?.get("dc:title")),
    author:
      text(info.Author) || [described?.metadata?.get("dc:creator")].flat().map(text).join("; "),
    language: text(info.Language),
    date: text(info.CreationDate).replace(/^(?:D:)?(\d{4})(\d\d)(\d\d)/, "$1-$2-$3"),
    outline: flattened((await pdf.getOutline().catch(() => null)) ?? [], 1),
    pageLabels: (await pdf.getPageLabels().catch(() => null)) ?? [],
  };
}

/** A scan often carries a line of real text, such as a court's stamp or a scanner's footer. */
async function markStampedScans(
  { pdf, operators }: OpenPdf,
  pages: Pages,
  job: Job,
): Promise<void> {
  let inARow = 0;
  for (const number of pages.withTextOnlyInMargins()) {
    // Looking decodes the image, which is slow, so a run of scans is taken to go on.
    const isScan =
      inARow >= 5 ||
      (await pdf
        .getPage(number)
        .then((page) => hasLargeImage(page, operators))
        .catch(() => false));
    if (isScan) pages.markAsScan(number);
    inARow = isScan ? inARow + 1 : 0;
    job.progress(pdf.numPages, pdf.numPages);
  }
}

async function recognisePages(opened: OpenPdf, pages: Pages, job: Job): Promise<void> {
  const numbers = pages.inNeedOfOcr();
  if (numbers.length === 0) return;
  job.progress(0, numbers.length);
  const recognise = await loadRecogniser(job);
  for (const [index, number] of numbers.entries()) {
    const picture = await opened.pdf
      .getPage(number)
      .then((page) => rasterise(page, opened.operators))
      .catch(failedPage);
    opened.checkAssets();
    const page = "pixels" in picture ? recognise(encodeGrey(picture)) : picture;
    pages.set(number, toWire(page));
    job.progress(index + 1, numbers.length);
  }
}

export async function readPdf(path: string, bytes: Bytes, job: Job): Promise<Bytes> {
  const isCutShort =
    !new TextDecoder("latin1").decode(bytes.subarray(-2048)).includes("%%EOF") &&
    bytes.at(-1) !== 0;
  const opened = await openPdf(bytes, job);
  const { pdf } = opened;
  const pages = new Pages();
  try {
    if (pdf.numPages > PAGES) {
      throw newError("too-large", `The PDF has more than ${PAGES} pages. Split the file.`);
    }
    const properties = await propertiesOf(pdf);
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number).then(pageText).catch(failedPage);
      opened.checkAssets();
      pages.set(number, toWire(page));
      job.progress(number, pdf.numPages);
    }
    await markStampedScans(opened, pages, job);
    if (job.ocr) await recognisePages(opened, pages, job);
    return pages.finish("pdf", path, toWire({ ...properties, isCutShort })) as Bytes;
  } finally {
    pages.free();
    await pdf.destroy();
  }
}
