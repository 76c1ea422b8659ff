// Gathers a page's runs while pdf.js extracts its text. scripts/vendor-readers.js adds the calls.

import type { PageViewport } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";
import type { Run } from "../protocol.ts";
import { boxUnder, intersection, isEmpty, multiply, type Box, type Matrix } from "./matrix.ts";
import { UNKNOWN, type Dict } from "./paint.ts";
import type { Shapes, State } from "./shapes.ts";

const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-.]Bd|(CM|SF)(SS)?BX|SFSX|Lin\w+T[BZ]/i;
const MONOSPACE = /mono(?!type)|courier|consol|menlo|typewriter|CMTT|SFTT|NimbusMon/i;
const SIGNS = /symbol|dings|dingbats|sorts/i;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Beside the colours: text that is not painted, and text of a layer that is switched off. */
const [UNPAINTED, OFF] = [-2, -3];
const [FILLED, INVISIBLE] = [0, 3];
/** A superscript is a fifth smaller than its line, or more. */
const SCALE_TOLERANCE = 0.15;

interface Font {
  name?: string;
  vertical?: boolean;
  isType3Font?: boolean;
}

interface TextState extends State {
  font: Font;
  textMatrix: Matrix;
  textRise: number;
}

/** The item that pdf.js is building. */
interface Chunk {
  str: string[];
  width: number;
  totalWidth: number;
  textAdvanceScale: number;
}

/** What pdf.js does not tell of an item. */
interface Drawn {
  font: Font;
  ink: number;
  clip: Box;
  shapesBelow: number;
  firstEdge?: number;
  /** Which letters share a glyph, without which Arabic ligatures come out reversed. */
  glyphs?: string[];
}

const scaleOf = ({ textMatrix }: TextState) => Math.abs(textMatrix[2]) + Math.abs(textMatrix[3]);

export class Watcher {
  readonly runs: Run[] = [];
  /** Where each character starts and ends along its run. */
  readonly edges: number[] = [];
  readonly #view: PageViewport;
  readonly #shapes: Shapes;
  readonly #looks = new Map<Font, Pick<Run, "bold" | "monospace" | "font">>();
  #drawn?: Drawn;
  /** How many of the chunk's strings have their edges, and where the last of those ends. */
  #placed = 0;
  #end = 0;
  #isSpaced = false;
  #rise = 0;
  #scale = 0;

  constructor(view: PageViewport, shapes: Shapes) {
    this.#view = view;
    this.#shapes = shapes;
  }

  operator(operator: number, args: unknown[], state: State, resources: Dict): void {
    try {
      this.#shapes.operator(operator, args, state, resources);
    } catch {
      // A damaged drawing must not cost the page its text.
    }
  }

  enterForm(form: Dict, state: State): void {
    this.#shapes.enterForm(form, state);
  }

  /** pdf.js would go on with its item, and lose a new colour, a new ground or a step to a subscript. */
  endsRun(state: TextState): boolean {
    const { ink, clip, shapesBelow } = this.#drawn ?? {};
    const now = this.#shapes.paintOf(state).clip;
    return (
      ink !== this.#inkOf(state) ||
      shapesBelow !== this.#shapes.count ||
      state.textRise !== this.#rise ||
      Math.abs(scaleOf(state) - this.#scale) > SCALE_TOLERANCE * this.#scale ||
      (clip !== now && now.some((edge, side) => edge !== clip?.[side]))
    );
  }

  startRun(state: TextState): void {
    this.#drawn = {
      font: state.font,
      ink: this.#inkOf(state),
      clip: this.#shapes.paintOf(state).clip,
      shapesBelow: this.#shapes.count,
      firstEdge: this.edges.length / 2,
    };
    this.#placed = this.#end = 0;
    this.#rise = state.textRise;
    this.#scale = scaleOf(state);
  }

  /** Called once the chunk has grown by `width`, and before it has the glyph's `text`. */
  glyph(chunk: Chunk, width: number, text: string): void {
    const { userUnit } = this.#view;
    const end = (chunk.totalWidth + chunk.width * chunk.textAdvanceScale) * userUnit;
    const start = end - width * chunk.textAdvanceScale * userUnit;
    this.#placeSpaces(chunk, start);
    const count = text.length === 1 ? 1 : Array.from(text).length;
    const step = (end - start) / count;
    for (let at = 0; at < count; at++) this.edges.push(start + at * step, start + (at + 1) * step);
    this.#placed++;
    this.#end = end;
  }

  endRun(chunk: Chunk, text: string): Drawn {
    const drawn = this.#drawn!;
    this.#placeSpaces(chunk, this.#end);
    if (RIGHT_TO_LEFT.test(text)) drawn.glyphs = [...chunk.str];
    if (drawn.glyphs || drawn.font.vertical) drawn.firstEdge = undefined;
    return drawn;
  }

  take(items: (TextItem & { drawn?: Drawn })[]): void {
    for (const item of items) {
      const isBlank = !item.str.trim();
      if (!isBlank && item.drawn) this.runs.push(this.#runOf(item, item.drawn));
      this.#isSpaced = isBlank && item.str !== "";
    }
  }

  #placeSpaces(chunk: Chunk, end: number): void {
    for (; this.#placed < chunk.str.length; this.#placed++) this.edges.push(this.#end, end);
  }

  #inkOf(state: TextState): number {
    const { textMode, alpha, fill, isBlended } = this.#shapes.paintOf(state);
    if (this.#shapes.isOff) return OFF;
    if (textMode === INVISIBLE || (textMode === FILLED && alpha === 0)) return UNPAINTED;
    // A Type 3 font may bring its own colours.
    return textMode === FILLED && !isBlended && !state.font.isType3Font ? fill : UNKNOWN;
  }

  #lookOf(font: Font) {
    const name = font.name ?? "";
    const look = this.#looks.get(font) ?? {
      bold: BOLD.test(name) || undefined,
      monospace: MONOSPACE.test(name) || undefined,
      font: SIGNS.test(name) ? name : undefined,
    };
    this.#looks.set(font, look);
    return look;
  }

  #runOf(item: TextItem, { font, ink, clip, shapesBelow, firstEdge, glyphs }: Drawn): Run {
    const matrix = multiply(this.#view.transform, item.transform as number[]);
    const [a, b, c, d, x, y] = matrix;
    const length = (font.vertical ? item.height : item.width) * this.#view.userUnit;
    const ems = length / Math.hypot(a, b);
    const box = boxUnder(matrix, font.vertical ? [-1, -ems, 1, 1] : [0, 0, ems, 0.7]);
    const { bold, monospace, font: name } = this.#lookOf(font);
    return {
      text: item.str,
      glyphs,
      spaced: this.#isSpaced || undefined,
      // Vertical text hangs from its centre line; a baseline lies to the side of that.
      x: font.vertical ? x - 0.3 * a : x,
      y: font.vertical ? y - 0.3 * b : y,
      angle: (Math.atan2(b, a) * 180) / Math.PI + (font.vertical ? 90 : 0),
      length,
      size: Math.hypot(c, d),
      bold,
      monospace,
      font: name,
      colour: ink >= 0 ? ink : undefined,
      isUnpainted: ink === UNPAINTED || undefined,
      isMasked: ink === OFF || (!isEmpty(box) && isEmpty(intersection(box, clip))) || undefined,
      shapesBelow,
      firstEdge,
    };
  }
}
