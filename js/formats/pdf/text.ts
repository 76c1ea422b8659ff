import type { PageViewport, PDFPageProxy } from "pdfjs-dist";
import type { TextItem, TextStyle } from "pdfjs-dist/types/src/display/api.js";
import type { Page, Run } from "../protocol.ts";
import { multiply } from "./matrix.ts";

/** With the fields that scripts/vendor-readers.js adds. */
interface TextChunk {
  items: (TextItem & { glyphs?: string[] })[];
  styles: Record<string, TextStyle & { name?: string }>;
}

interface Annotation {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-.]Bd|(CM|SF)(SS)?BX|SFSX|Lin\w+T[BZ]/i;
const MONOSPACE = /mono(?!type)|courier|consol|menlo|typewriter|CMTT|SFTT|NimbusMon/i;

function runOf(
  item: TextChunk["items"][0],
  style: TextChunk["styles"][0] | undefined,
  view: PageViewport,
): Run {
  const [a, b, c, d, x, y] = multiply(view.transform, item.transform as number[]);
  const size = Math.hypot(c, d);
  const angle = (Math.atan2(b, a) * 180) / Math.PI;
  const name = style?.name ?? "";
  const run = {
    text: item.str,
    glyphs: item.glyphs,
    size,
    bold: BOLD.test(name),
    monospace: MONOSPACE.test(name),
  };
  if (!style?.vertical) return { ...run, x, y, angle, length: item.width * view.userUnit };
  // Vertical text hangs from its centre line; a baseline lies to the side of that.
  return {
    ...run,
    x: x - 0.3 * a,
    y: y - 0.3 * b,
    angle: angle + 90,
    length: item.height * view.userUnit,
  };
}

/** What someone typed into a form, onto the page or in a comment. */
function annotationText(annotation: Annotation): string {
  const { subtype, fieldValue, options } = annotation;
  if (annotation.hidden || annotation.password || subtype === "Link" || subtype === "Popup")
    return "";
  if (subtype !== "Widget") return annotation.contentsObj?.str ?? "";
  if (annotation.checkBox || annotation.radioButton) {
    return fieldValue === (annotation.exportValue ?? annotation.buttonValue) ? "☑" : "";
  }
  const shown = (value: string) =>
    options?.find((option) => option.exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(", ");
}

function annotationRun(annotation: Annotation, view: PageViewport): Run {
  const [x0, y0, x1, y1] = view.convertToViewportRectangle(annotation.rect) as [
    number,
    number,
    number,
    number,
  ];
  const text = annotationText(annotation);
  const height = Math.abs(y1 - y0);
  const size = 9;
  const y = Math.min(y0, y1) + Math.min(height / 2, 1.2 * size) + 0.3 * size;
  const length = Math.min(Math.abs(x1 - x0), text.length * 0.5 * size);
  return { text, x: Math.min(x0, x1), y, angle: 0, length, size };
}

export async function pageText(page: PDFPageProxy): Promise<Page> {
  const view = page.getViewport({ scale: 1 });
  const runs: Run[] = [];
  const styles: TextChunk["styles"] = {};
  // Not getTextContent, which iterates the stream in a way that Safari lacks.
  const stream = page.streamTextContent({
    disableNormalization: true,
  }) as ReadableStream<TextChunk>;
  const reader = stream.getReader();
  let spaced = false;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    Object.assign(styles, next.value.styles);
    for (const item of next.value.items) {
      const isBlank = !item.str.trim();
      if (!isBlank) runs.push({ ...runOf(item, styles[item.fontName], view), spaced });
      spaced = isBlank && item.str !== "";
    }
  }
  // A scan with a comment on it is still a page without text.
  const annotations = runs.length > 0 ? await page.getAnnotations().catch(() => []) : [];
  for (const annotation of annotations as Annotation[]) {
    if (annotationText(annotation)) runs.push(annotationRun(annotation, view));
  }
  return { width: view.width, height: view.height, runs };
}
