export type Matrix = [number, number, number, number, number, number];

/** The transform that applies `inner`, then `outer`. */
export function multiply(outer: ArrayLike<number>, inner: ArrayLike<number>): Matrix {
  const [a, b, c, d, e, f] = outer as Matrix;
  const [g, h, i, j, k, l] = inner as Matrix;
  return [
    a * g + c * h,
    b * g + d * h,
    a * i + c * j,
    b * i + d * j,
    a * k + c * l + e,
    b * k + d * l + f,
  ];
}

/** Left, top, right and bottom. */
export type Box = [number, number, number, number];

/** The upright box around a rectangle under `matrix`. */
export function boxUnder(matrix: ArrayLike<number>, rectangle: ArrayLike<number>): Box {
  const [x0, y0, x1, y1] = rectangle as Box;
  const [a, b, c, d, e, f] = multiply(matrix, [x1 - x0, 0, 0, y1 - y0, x0, y0]);
  return [
    e + Math.min(a, 0) + Math.min(c, 0),
    f + Math.min(b, 0) + Math.min(d, 0),
    e + Math.max(a, 0) + Math.max(c, 0),
    f + Math.max(b, 0) + Math.max(d, 0),
  ];
}

export function intersection(a: Box, b: Box): Box {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

export function union(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export const isEmpty = (box: Box) => !(box[0] <= box[2] && box[1] <= box[3]);
