// What lies on a page besides its content: fields, comments, links and attached files.

import type { PageViewport } from "pdfjs-dist";
import type { Overlay } from "../protocol.ts";
import { boxUnder } from "./matrix.ts";

export interface AttachedFile {
  filename: string;
  content: Uint8Array | null;
}

export interface Annotation {
  subtype: string;
  rect: number[];
  quadPoints?: ArrayLike<number>;
  hidden?: boolean;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  pushButton?: boolean;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  actions?: { Format?: unknown };
  /** The lines that its appearance shows. */
  textContent?: string[];
  contentsObj?: { str: string };
  url?: string;
  file?: AttachedFile;
}

function valueOf({ fieldValue, options, actions, textContent }: Annotation): string {
  // A script shows 0.15 as 15%.
  if (actions?.Format && textContent && fieldValue) return textContent.join("\n");
  const shown = (value: string) =>
    options?.find((option) => option.exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(", ");
}

/** The rectangle of each line that it marks. */
function linesOf({ quadPoints, rect }: Annotation): number[][] {
  const points = Array.from(quadPoints ?? []);
  const line = (_: unknown, index: number) => [0, 1, 6, 7].map((at) => points[8 * index + at]!);
  return points.length > 0 ? Array.from({ length: points.length / 8 }, line) : [rect];
}

export function overlaysOf(annotation: Annotation, view: PageViewport): Overlay[] {
  const { subtype, rect, fieldValue, url } = annotation;
  if (annotation.hidden || annotation.password || subtype === "Popup" || !rect) return [];
  const overlay = (kind: Overlay["kind"], text = "", area = rect): Overlay => ({
    kind,
    text,
    rect: boxUnder(view.transform, area),
  });
  if (subtype === "Link") {
    return url ? linesOf(annotation).map((line) => overlay("link", url, line)) : [];
  }
  if (annotation.checkBox || annotation.radioButton) {
    const own = annotation.exportValue ?? annotation.buttonValue;
    return [
      overlay(fieldValue && fieldValue !== "Off" && fieldValue === own ? "ticked" : "unticked"),
    ];
  }
  const text = subtype === "Widget" ? valueOf(annotation) : annotation.contentsObj?.str;
  const isTyped = subtype === "Widget" || subtype === "FreeText";
  return [
    ...(subtype === "StrikeOut" ? linesOf(annotation) : []).map((at) => overlay("strike", "", at)),
    ...(text && !annotation.pushButton ? [overlay(isTyped ? "value" : "comment", text)] : []),
  ];
}
