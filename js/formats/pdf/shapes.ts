// Follows a page's operators, and notes what they draw besides text.

import type { OPS } from "pdfjs-dist";
import { boxUnder, intersection, isEmpty, multiply, union } from "./matrix.ts";
import type { Box, Matrix } from "./matrix.ts";
import { changesOf, colourOf, initialPaint, isOpaque, isPlainSpace } from "./paint.ts";
import { nameOf, resource, UNKNOWN, type Dict, type Paint } from "./paint.ts";
import { Path } from "./path.ts";

/** `pdf::shapes::Kind` in the formats crate. */
const [FILL, DRAWING, LINE, PICTURE, STROKE] = [0, 1, 2, 3, 4];
/** A page with more is a map or a plot. The rest counts as one drawing. */
const MOST_SHAPES = 30_000;
/** An image of fewer pixels is a gradient or a rule. */
const LEAST_PIXELS = 1000;
/** In points. Text may stand on a stroke so wide. */
const WIDE_STROKE = 4;
const UNIT_SQUARE = [0, 0, 1, 1];

/** pdf.js's state, which it saves and restores together with `paint`. */
export interface State {
  ctm: Matrix;
  paint?: Paint;
}

/** A stretch of marked content. */
interface Marked {
  isOff: boolean;
  /** The id by which the tree of tags refers to it, or to the one around it. */
  id?: number;
}

export class Shapes {
  /** For each: its kind, its box, its colour or its image's object number, and its pixels. */
  readonly numbers: number[] = [];
  count = 0;
  /** By the id of marked content: the box of the figure that is drawn in it. */
  readonly figures = new Map<number, Box>();
  readonly #operators: typeof OPS;
  readonly #view: Matrix;
  readonly #initial: Paint;
  readonly #isLayerOff: (id: string) => boolean;
  readonly #marked: Marked[] = [];
  readonly #objects = new Map<Dict, Map<string | undefined, Dict | undefined>>();
  readonly #entered = new Set<Dict["objId"]>();
  #path = new Path();
  #clips = false;
  #ctm?: Matrix;
  #matrix!: Matrix;

  constructor(operators: typeof OPS, view: Matrix, page: Box, isLayerOff: (id: string) => boolean) {
    this.#operators = operators;
    this.#view = view;
    this.#initial = initialPaint(page);
    this.#isLayerOff = isLayerOff;
  }

  paintOf(state: State): Paint {
    return state.paint ?? this.#initial;
  }

  /** Whether what is drawn now belongs to a layer that is switched off. */
  get isOff(): boolean {
    return this.#marked.at(-1)?.isOff ?? false;
  }

  operator(operator: number, args: unknown[], state: State, resources: Dict): void {
    const is = this.#operators;
    const numbers = args as Box;
    switch (operator) {
      case is.moveTo:
        return this.#path.moveTo(this.#matrixOf(state), numbers[0], numbers[1]);
      case is.lineTo:
        return this.#path.lineTo(this.#matrixOf(state), numbers[0], numbers[1]);
      case is.curveTo:
      case is.curveTo2:
      case is.curveTo3:
        return this.#path.curveTo(this.#matrixOf(state), numbers);
      case is.rectangle:
        return this.#path.rectangle(this.#matrixOf(state), numbers);
      case is.closePath:
        return this.#path.close();
      case is.clip:
      case is.eoClip:
        this.#clips = true;
        return;
      case is.endPath:
        return this.#endPath(state, false, false);
      case is.fill:
      case is.eoFill:
        return this.#endPath(state, true, false);
      case is.closeStroke:
        this.#path.close();
        return this.#endPath(state, false, true);
      case is.stroke:
        return this.#endPath(state, false, true);
      case is.closeFillStroke:
      case is.closeEOFillStroke:
        this.#path.close();
        return this.#endPath(state, true, true);
      case is.fillStroke:
      case is.eoFillStroke:
        return this.#endPath(state, true, true);
      case is.shadingFill:
        return this.#add(state, DRAWING, this.paintOf(state).clip);
      case is.setFillGray:
      case is.setFillRGBColor:
      case is.setFillCMYKColor:
        return this.#change(state, { fill: colourOf(args), isPlainSpace: true });
      case is.setFillColorSpace:
        return this.#change(state, {
          fill: UNKNOWN,
          isPlainSpace: isPlainSpace(args[0], resources),
        });
      case is.setFillColor:
      case is.setFillColorN:
        if (this.paintOf(state).isPlainSpace) this.#change(state, { fill: colourOf(args) });
        return;
      case is.setLineWidth:
        return this.#change(state, { lineWidth: numbers[0] });
      case is.setTextRenderingMode:
        return this.#change(state, { textMode: numbers[0] });
      case is.setGState:
        return this.#change(state, changesOf(resource(resources, "ExtGState", args[0]) as Dict));
      case is.paintXObject:
        return this.#addObject(state, resources, args[0]);
      case is.endInlineImage:
        return this.#addImage(state, (args[0] as { dict: Dict }).dict);
      case is.beginMarkedContent:
      case is.beginMarkedContentProps:
        return this.#mark(args, resources);
      case is.endMarkedContent:
        this.#marked.pop();
    }
  }

  /** `state` is the form's own, before its matrix applies. */
  enterForm(form: Dict, state: State): void {
    const paint = this.paintOf(state);
    const layer = (form.get("OC") as Dict | undefined)?.objId;
    const clip = intersection(paint.clip, this.#boxOfForm(form, state));
    this.#entered.add(form.objId);
    this.#change(state, {
      clip: layer && this.#isLayerOff(layer) ? [0, 0, -1, -1] : clip,
      isVeiled: !isOpaque(paint),
    });
  }

  #change(state: State, changes: Partial<Paint>): void {
    state.paint = { ...this.paintOf(state), ...changes };
  }

  #matrixOf({ ctm }: State): Matrix {
    if (ctm !== this.#ctm) [this.#ctm, this.#matrix] = [ctm, multiply(this.#view, ctm)];
    return this.#matrix;
  }

  #mark([tag, given]: unknown[], resources: Dict): void {
    const outer = this.#marked.at(-1);
    const marked = { isOff: false, ...outer };
    this.#marked.push(marked);
    const properties = (nameOf(given) ? resource(resources, "Properties", given) : given) as
      Dict | undefined;
    const id = properties?.get("MCID");
    if (typeof id === "number") marked.id = id;
    if (nameOf(tag) === "OC" && properties?.objId) {
      marked.isOff ||= this.#isLayerOff(properties.objId);
    }
  }

  #endPath(state: State, isFilled: boolean, isStroked: boolean): void {
    const [path, clips, paint] = [this.#path, this.#clips, this.paintOf(state)];
    [this.#path, this.#clips] = [new Path(), false];
    const { box } = path;
    if (!box) return;
    if (isFilled && paint.alpha > 0) {
      const colour = isOpaque(paint) ? paint.fill : UNKNOWN;
      if (path.isRectangle && paint.isClipExact && colour !== UNKNOWN) {
        this.#add(state, FILL, box, colour);
      } else if (path.parts.every((part) => part.isSquare)) {
        for (const part of path.parts) this.#add(state, DRAWING, part.box, colour);
      } else {
        this.#add(state, DRAWING, box, colour);
      }
    }
    if (isStroked) {
      const [a, b, c, d] = this.#matrixOf(state);
      const half = (paint.lineWidth * Math.sqrt(Math.abs(a * d - b * c))) / 2;
      const widened = ([x0, y0, x1, y1]: Box): Box => [x0 - half, y0 - half, x1 + half, y1 + half];
      if (2 * half > WIDE_STROKE) this.#add(state, DRAWING, widened(box));
      else for (const segment of path.segments) this.#add(state, LINE, widened(segment));
      if (!path.parts.every((part) => part.isSquare)) this.#add(state, STROKE, box);
    }
    if (clips) {
      const isClipExact = paint.isClipExact && path.isRectangle;
      this.#change(state, { clip: intersection(paint.clip, box), isClipExact });
    }
  }

  #addObject(state: State, resources: Dict, name: unknown): void {
    // pdf.js parses a stream's dictionary each time that it is asked for it.
    const known = this.#objects.get(resources) ?? new Map<string | undefined, Dict | undefined>();
    this.#objects.set(resources, known);
    if (!known.has(nameOf(name))) {
      known.set(nameOf(name), (resource(resources, "XObject", name) as { dict?: Dict })?.dict);
    }
    const object = known.get(nameOf(name));
    if (!object) return;
    if (nameOf(object.get("Subtype")) === "Image") return this.#addImage(state, object);
    // pdf.js goes through a form without text only once.
    if (this.#entered.has(object.objId)) this.#add(state, DRAWING, this.#boxOfForm(object, state));
  }

  #addImage(state: State, image: Dict): void {
    const pixels = Number(image.get("W", "Width")) * Number(image.get("H", "Height"));
    const box = boxUnder(this.#matrixOf(state), UNIT_SQUARE);
    if (pixels >= LEAST_PIXELS)
      this.#add(state, PICTURE, box, parseInt(image.objId ?? "0"), pixels);
    else this.#add(state, DRAWING, box);
  }

  #boxOfForm(form: Dict, state: State): Box {
    const [box, matrix] = [form.getArray("BBox"), form.getArray("Matrix") ?? [1, 0, 0, 1, 0, 0]];
    const shown = box?.length === 4 && boxUnder(multiply(this.#matrixOf(state), matrix), box);
    return shown && !isEmpty(shown) ? shown : this.#initial.clip;
  }

  #add(state: State, kind: number, drawn: Box, value = UNKNOWN, pixels = 0): void {
    const box = intersection(drawn, this.paintOf(state).clip);
    if (isEmpty(box) || this.isOff) return;
    if (kind !== LINE) this.#noteFigure(box);
    if (this.count > MOST_SHAPES && kind !== PICTURE) return;
    if (this.count++ === MOST_SHAPES) this.numbers.push(DRAWING, ...this.#initial.clip, UNKNOWN, 0);
    else this.numbers.push(kind, box[0], box[1], box[2], box[3], value, pixels);
  }

  #noteFigure(box: Box): void {
    const id = this.#marked.at(-1)?.id;
    if (id !== undefined) this.figures.set(id, union(box, this.figures.get(id) ?? box));
  }
}
