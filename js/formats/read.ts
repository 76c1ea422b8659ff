// Reads one file, inside the worker.

import { newError, toFailure } from "../runtime/errors.ts";
import { Pages, Reading } from "../generated/formats.js";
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
    return pages.finish("image", path, "{}") as Bytes;
  } finally {
    pages.free();
  }
}

async function readAttachments(mail: Reading, job: Job): Promise<void> {
  const names = mail.attachments();
  for (const [index, name] of names.entries()) {
    // Progress also restarts the time limit, so each page of an attachment reports it.
    const progress = () => job.progress(index, names.length);
    try {
      progress();
      const bytes = mail.takeAttachment(index) as Bytes;
      const content = await readFile(name, bytes, { ...job, progress });
      if ("document" in content) mail.attach(name, content.document);
    } catch (error) {
      const { code, message } = toFailure(error);
      const isOurFault = code === "internal" || code.startsWith("asset-");
      if (isOurFault) throw error;
      mail.attachFailure(name, code, message);
    }
  }
}

export async function readFile(path: string, bytes: Bytes, job: Job): Promise<Content> {
  const reading = new Reading(path, bytes, Boolean(job.ocr));
  try {
    switch (reading.kind) {
      case "zip":
        return { entries: JSON.parse(reading.entries()) as Entry[] };
      case "pdf":
        return { document: await readPdf(path, bytes, job) };
      case "image":
        return { document: await readImage(path, bytes, job) };
      case "document":
        await readAttachments(reading, job);
        return { document: reading.document() as Bytes };
    }
  } finally {
    reading.free();
  }
}
