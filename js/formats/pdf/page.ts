import { toFailure } from "../../runtime/errors.ts";
import type { Page } from "../protocol.ts";
import { overlaysOf, type Annotation, type AttachedFile } from "./annotations.ts";
import { figuresOf } from "./figures.ts";
import type { Matrix } from "./matrix.ts";
import type { OpenPdf } from "./open.ts";
import { Shapes } from "./shapes.ts";
import { Watcher } from "./watcher.ts";

export interface PageContent {
  page: Page;
  /** These two are too many numbers for JSON. */
  edges?: Float32Array;
  shapes?: Float32Array;
  files?: AttachedFile[];
}

export const failedPage = (error: unknown): Page => ({ failure: toFailure(error).message });

export async function pageContent(opened: OpenPdf, number: number): Promise<PageContent> {
  const page = await opened.pdf.getPage(number);
  const view = page.getViewport({ scale: 1 });
  const { width, height } = view;
  const { operators, hooks, isLayerOff } = opened;
  const shapes = new Shapes(operators, view.transform as Matrix, [0, 0, width, height], isLayerOff);
  const watcher = (hooks.watcher = new Watcher(view, shapes));
  try {
    // Not getTextContent, which iterates the stream in a way that Safari lacks.
    const reader = page.streamTextContent({ disableNormalization: true }).getReader();
    while (!(await reader.read()).done);
  } finally {
    hooks.watcher = undefined;
  }
  const annotations = (await page.getAnnotations().catch(() => [])) as Annotation[];
  const overlays = [
    ...annotations.flatMap((annotation) => overlaysOf(annotation, view)),
    ...(await figuresOf(page, shapes.figures)),
  ];
  return {
    page: { width, height, runs: watcher.runs, overlays },
    edges: new Float32Array(watcher.edges),
    shapes: new Float32Array(shapes.numbers),
    files: annotations.flatMap(({ file }) => file ?? []),
  };
}
