// OCR for the pages that have no text, and for the pictures on those that have.

import type { Pages } from "../../generated/formats.js";
import { toWire } from "../module.ts";
import { encodeGrey } from "../ocr/pictures.ts";
import { loadRecogniser } from "../ocr/tesseract.ts";
import type { Job } from "../protocol.ts";
import type { OpenPdf } from "./open.ts";
import { failedPage } from "./page.ts";
import { rasterise, rasteriseImages, type Area } from "./raster.ts";

export async function recognisePages(opened: OpenPdf, pages: Pages, job: Job): Promise<void> {
  const { pdf, operators } = opened;
  const scans = pages.inNeedOfOcr();
  const illustrated = JSON.parse(pages.takePictures()) as [number, Area[]][];
  const total = scans.length + illustrated.flatMap(([, areas]) => areas).length;
  if (total === 0) return;
  let done = 0;
  job.progress(done, total);
  const recognise = await loadRecogniser(job);
  for (const number of scans) {
    const picture = await pdf
      .getPage(number)
      .then((page) => rasterise(page, operators))
      .catch(failedPage);
    opened.checkAssets();
    pages.set(number, toWire("pixels" in picture ? recognise(encodeGrey(picture)) : picture));
    job.progress(++done, total);
  }
  for (const [number, areas] of illustrated) {
    const cut = await pdf
      .getPage(number)
      .then((page) => rasteriseImages(page, operators))
      .catch(failedPage);
    opened.checkAssets();
    for (const area of areas) {
      const read = typeof cut === "function" ? recognise(encodeGrey(cut(area))) : cut;
      pages.addPicture(number, JSON.stringify(area), toWire(read));
      job.progress(++done, total);
    }
  }
}
