import type { PDFDocumentProxy } from "pdfjs-dist";
import { newError } from "../../runtime/errors.ts";
import { Pages, type Reading } from "../../generated/formats.js";
import { PAGES } from "../limits.ts";
import { toWire } from "../module.ts";
import type { Job } from "../protocol.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import type { AttachedFile } from "./annotations.ts";
import { openPdf, type OpenPdf } from "./open.ts";
import { failedPage, pageContent, type PageContent } from "./page.ts";
import { recognisePages } from "./recognise.ts";

interface Bookmark {
  title: string;
  items: Bookmark[];
}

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

function attach(files: AttachedFile[], pages: Pages): void {
  for (const { filename, content } of files) pages.attach(filename, content ?? new Uint8Array());
}

async function readPages(opened: OpenPdf, pages: Pages, job: Job): Promise<void> {
  const count = opened.pdf.numPages;
  for (let number = 1; number <= count; number++) {
    const { page, edges, shapes, files } = await pageContent(opened, number).catch(
      (error: unknown): PageContent => ({ page: failedPage(error) }),
    );
    opened.checkAssets();
    pages.set(number, toWire(page), edges, shapes);
    attach(files ?? [], pages);
    job.progress(number, count);
  }
}

/** The caller reads the PDFs and pictures that are attached to it. */
export async function readPdf(path: string, bytes: Bytes, job: Job): Promise<Reading> {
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
    await readPages(opened, pages, job);
    const attached = (await pdf.getAttachments().catch(() => null)) as Record<
      string,
      AttachedFile
    > | null;
    attach(Object.values(attached ?? {}), pages);
    if (job.ocr) await recognisePages(opened, pages, job);
    return pages.finishPdf(path, toWire({ ...properties, isCutShort }), Boolean(job.ocr));
  } finally {
    pages.free();
    await pdf.destroy();
  }
}
