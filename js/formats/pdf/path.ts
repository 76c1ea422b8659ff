// A path under construction, reduced to the boxes that layout can use.

import { union, type Box, type Matrix } from "./matrix.ts";

/** In points. A segment that strays less is level or upright. */
const STRAY = 0.3;

interface Part {
  box: Box;
  corners: number;
  isSquare: boolean;
}

export class Path {
  /** One for each subpath. */
  parts: Part[] = [];
  /** The level and upright segments. */
  segments: Box[] = [];
  #start = [0, 0];
  #x = 0;
  #y = 0;

  moveTo(m: Matrix, x: number, y: number): void {
    this.#x = m[0] * x + m[2] * y + m[4];
    this.#y = m[1] * x + m[3] * y + m[5];
    this.#start = [this.#x, this.#y];
    if (this.parts.at(-1)?.corners === 0) this.parts.pop();
    this.parts.push({ box: [this.#x, this.#y, this.#x, this.#y], corners: 0, isSquare: true });
  }

  lineTo(m: Matrix, x: number, y: number, isCurved = false): void {
    this.#reach(m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5], isCurved);
  }

  /** A curve lies within its control points. */
  curveTo(m: Matrix, points: number[]): void {
    for (let at = 0; at < points.length; at += 2)
      this.lineTo(m, points[at]!, points[at + 1]!, true);
  }

  rectangle(m: Matrix, [x, y, width, height]: Box): void {
    this.moveTo(m, x, y);
    this.lineTo(m, x + width, y);
    this.lineTo(m, x + width, y + height);
    this.lineTo(m, x, y + height);
    this.close();
  }

  close(): void {
    this.#reach(this.#start[0]!, this.#start[1]!, false);
  }

  get box(): Box | undefined {
    return this.parts.length > 0 ? this.parts.map(({ box }) => box).reduce(union) : undefined;
  }

  get isRectangle(): boolean {
    const [part, second] = this.parts;
    return !second && !!part?.isSquare && (part.corners === 3 || part.corners === 4);
  }

  #reach(x: number, y: number, isCurved: boolean): void {
    const part = this.parts.at(-1);
    if (!part || (x === this.#x && y === this.#y)) return;
    const { box } = part;
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x);
    box[3] = Math.max(box[3], y);
    part.corners++;
    if (!isCurved && Math.min(Math.abs(x - this.#x), Math.abs(y - this.#y)) < STRAY) {
      this.segments.push(union([x, y, x, y], [this.#x, this.#y, this.#x, this.#y]));
    } else {
      part.isSquare = false;
    }
    this.#x = x;
    this.#y = y;
  }
}
