// The part of a PDF's graphics state that decides what can be seen.

import type { Box } from "./matrix.ts";

/** A dictionary of pdf.js's core, which publishes no types. */
export interface Dict {
  objId?: string | null;
  get(key: string, otherKey?: string): unknown;
  getArray(key: string): number[] | undefined;
}

export const nameOf = (value: unknown) => (value as { name?: string } | undefined)?.name;

export function resource(resources: Dict, kind: string, name: unknown): unknown {
  return (resources.get(kind) as Dict | undefined)?.get(nameOf(name) ?? "");
}

/** The colour of a pattern, a spot ink or a palette. */
export const UNKNOWN = -1;

export interface Paint {
  /** As 0xRRGGBB. */
  fill: number;
  /** Whether the fill's components are grey, RGB or CMYK. */
  isPlainSpace: boolean;
  lineWidth: number;
  textMode: number;
  alpha: number;
  isBlended: boolean;
  isMasked: boolean;
  /** Within a form that is itself drawn translucent, whatever the form sets. */
  isVeiled: boolean;
  clip: Box;
  isClipExact: boolean;
}

export function initialPaint(page: Box): Paint {
  return {
    fill: 0,
    isPlainSpace: true,
    lineWidth: 1,
    textMode: 0,
    alpha: 1,
    isBlended: false,
    isMasked: false,
    isVeiled: false,
    clip: page,
    isClipExact: true,
  };
}

export function isOpaque(paint: Paint): boolean {
  return paint.alpha === 1 && !paint.isBlended && !paint.isMasked && !paint.isVeiled;
}

export function colourOf(components: unknown[]): number {
  if (!components.every((component) => typeof component === "number")) return UNKNOWN;
  const byte = (value: number) => Math.round(255 * Math.min(1, Math.max(0, value)));
  const rgb = (r: number, g: number, b: number) => (byte(r) << 16) | (byte(g) << 8) | byte(b);
  const [a, b, c, d] = components as Box;
  switch (components.length) {
    case 1:
      return rgb(a, a, a);
    case 3:
      return rgb(a, b, c);
    case 4:
      return rgb(1 - a - d, 1 - b - d, 1 - c - d);
    default:
      return UNKNOWN;
  }
}

export function isPlainSpace(name: unknown, resources: Dict): boolean {
  const space = resource(resources, "ColorSpace", name) ?? name;
  return /^(Device(Gray|RGB|CMYK)|Cal(Gray|RGB)|ICCBased)$/.test(
    nameOf(Array.isArray(space) ? space[0] : space) ?? "",
  );
}

/** What a graphics state dictionary changes. */
export function changesOf(state: Dict): Partial<Paint> {
  const [alpha, lineWidth, blend, mask] = ["ca", "LW", "BM", "SMask"].map((key) => state.get(key));
  return {
    ...(typeof alpha === "number" && { alpha }),
    ...(typeof lineWidth === "number" && { lineWidth }),
    ...(blend !== undefined && { isBlended: !/^(Normal|Compatible)$/.test(nameOf(blend) ?? "") }),
    ...(mask !== undefined && { isMasked: nameOf(mask) !== "None" }),
  };
}
