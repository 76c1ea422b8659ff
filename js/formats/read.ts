// Reads one file, inside the worker.

import { newError, toFailure } from "../runtime/errors.ts";
import { Pages, Reading } from "../generated/formats.js";
import { ARCHIVE_DEPTH } from "./limits.ts";
import { toWire } from "./module.ts";
import { loadRecogniser } from "./ocr/tesseract.ts";
import { tiffPages } from "./ocr/pictures.ts";
import { readPdf } from "./pdf/read.ts";
import type { Content, Entry, Job } from "./protocol.ts";
import type { Bytes } from "../runtime/rpc.ts";

async function readImage(path: string, bytes: Bytes, job: Job): Promise<Bytes> {
  if (!job.ocr) {
    throw newError("no-text-layer", "This is a picture. OCR can read the text in it.");
  }
  const recognise = await loadRecogniser(job);
  const pictures = tiffPages(bytes);
  const pages = new Pages();
  try {
    for (const [index, picture] of pictures.entries()) {
      pages.set(index + 1, toWire(recognise(picture())));
      job.progress(index + 1, pictures.length);
    }
    return pages.finishImage(path) as Bytes;
  } finally {
    pages.free();
  }
}

async function withAttachments(mail: Reading, job: Job, depth: number): Promise<Content> {
  const names = mail.attachments();
  for (const [index, name] of names.entries()) {
    // Progress also restarts the time limit, so each page of an attachment reports it.
    const progress = () => job.progress(index, names.length);
    try {
      if (depth >= ARCHIVE_DEPTH) {
        throw newError("too-deep", `It is nested more than ${ARCHIVE_DEPTH} deep.`);
      }
      progress();
      const bytes = mail.takeAttachment(index) as Bytes;
      const content = await readFile(name, bytes, { ...job, progress }, depth + 1);
      if ("document" in content) mail.attach(name, content.document);
    } catch (error) {
      const { code, message } = toFailure(error);
      const isOurFault = code === "internal" || code.startsWith("asset-");
      if (isOurFault) throw error;
      mail.attachFailure(name, code, message);
    }
  }
  return { document: mail.document() as Bytes };
}

/** `depth` counts the files that this one lies in. */
export async function readFile(path: string, bytes: Bytes, job: Job, depth = 0): Promise<Content> {
  const reading = new Reading(path, bytes, Boolean(job.ocr));
  try {
    switch (reading.kind) {
      case "zip":
        return { entries: JSON.parse(reading.entries()) as Entry[] };
      case "pdf": {
        const pdf = await readPdf(path, bytes, job);
        return await withAttachments(pdf, job, depth).finally(() => pdf.free());
      }
      case "image":
        return { document: await readImage(path, bytes, job) };
      case "document":
        return await withAttachments(reading, job, depth);
    }
  } finally {
    reading.free();
  }
}
