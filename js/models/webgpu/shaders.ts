// BERT's layers in WGSL. Sizes are written into the source, so that loops unroll. A token is a row
// of f32, and the windows of a batch lie end to end with no padding.

/** A product is made in square tiles of this side, so buffers have a multiple of so many rows. */
export const TILE = 64;
/** The threads of a workgroup that is not a product's. */
export const THREADS = 64;

const bindings = (...buffers: string[]) =>
  buffers
    .map((buffer, at) => {
      const access = at === buffers.length - 1 ? "read_write" : "read";
      return `@group(0) @binding(${at}) var<storage, ${access}> ${buffer};`;
    })
    .join("\n");

/** With Abramowitz and Stegun's formula 7.1.26 for erf, as on the processor. */
const GELU = `
fn activate(x: f32) -> f32 {
  let z = abs(x) * 0.70710678;
  let t = 1.0 / (1.0 + 0.3275911 * z);
  let series = t * (0.2548296 + t * (-0.28449672 + t * (1.4214138 + t * (-1.453152 + t * 1.0614054))));
  return 0.5 * x * (1.0 + sign(x) * (1.0 - series * exp(-z * z)));
}`;

/** `output = input × weightsᵀ × scales + bias`. Each thread sums four rows by four columns. */
export const linear = (inputs: number, outputs: number, hasGelu = false) => `
${bindings("input: array<vec4f>", "weights: array<i32>", "factors: array<f32>", "output: array<f32>")}
${hasGelu ? GELU : "fn activate(x: f32) -> f32 { return x; }"}
const GROUPS = ${inputs / 4}u;
const OUTPUTS = ${outputs}u;
var<workgroup> rows: array<array<vec4f, ${TILE}>, 4>;
var<workgroup> columns: array<array<vec4f, ${TILE}>, 4>;

@compute @workgroup_size(16, 16)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(local_invocation_id) own: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let corner = tile.xy * ${TILE};
  let line = index / 4;
  let part = index % 4;
  var sums = mat4x4f();
  for (var group = 0u; group < GROUPS; group += 4) {
    rows[part][line] = input[(corner.y + line) * GROUPS + group + part];
    let bytes = weights[min(corner.x + line, OUTPUTS - 1) * GROUPS + group + part];
    columns[part][line] = vec4f((vec4i(bytes) << vec4u(24, 16, 8, 0)) >> vec4u(24));
    workgroupBarrier();
    for (var k = 0u; k < 4; k++) {
      let a = mat4x4f(rows[k][own.y], rows[k][own.y + 16], rows[k][own.y + 32], rows[k][own.y + 48]);
      let w = mat4x4f(columns[k][own.x], columns[k][own.x + 16], columns[k][own.x + 32], columns[k][own.x + 48]);
      sums += transpose(w) * a;
    }
    workgroupBarrier();
  }
  for (var j = 0u; j < 4; j++) {
    let column = corner.x + own.x + 16 * j;
    if (column >= OUTPUTS) { break; }
    for (var i = 0u; i < 4; i++) {
      let sum = sums[i][j] * factors[column] + factors[OUTPUTS + column];
      output[(corner.y + own.y + 16 * i) * OUTPUTS + column] = activate(sum);
    }
  }
}`;

/** A thread takes one token in one head, with a running softmax, so no scores are stored. */
export const attention = (width: number, heads: number) => `
${bindings("joined: array<vec4f>", "starts: array<u32>", "output: array<vec4f>")}
const WIDTH = ${width / 4}u;
const HEAD = ${width / heads / 4}u;
const KEYS = 16u;
var<workgroup> keys: array<vec4f, KEYS * HEAD>;
var<workgroup> values: array<vec4f, KEYS * HEAD>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) index: u32) {
  let end = starts[place.z + 1];
  let first = starts[place.z] + place.x * ${THREADS};
  if (first >= end) { return; }
  let token = min(first + index, end - 1);
  let head = place.y * HEAD;
  var query: array<vec4f, HEAD>;
  var sum: array<vec4f, HEAD>;
  for (var d = 0u; d < HEAD; d++) {
    query[d] = joined[token * 3 * WIDTH + head + d] * inverseSqrt(f32(4 * HEAD));
  }
  var best = -1e30f;
  var total = 0.0;
  for (var start = starts[place.z]; start < end; start += KEYS) {
    let count = min(KEYS, end - start);
    for (var at = index; at < count * HEAD; at += ${THREADS}) {
      let row = (start + at / HEAD) * 3 * WIDTH + head + at % HEAD;
      keys[at] = joined[row + WIDTH];
      values[at] = joined[row + 2 * WIDTH];
    }
    workgroupBarrier();
    for (var key = 0u; key < count; key++) {
      var score = 0.0;
      for (var d = 0u; d < HEAD; d++) { score += dot(query[d], keys[key * HEAD + d]); }
      let higher = max(best, score);
      let fade = exp(max(best - higher, -80.0));
      let weight = exp(score - higher);
      for (var d = 0u; d < HEAD; d++) { sum[d] = sum[d] * fade + values[key * HEAD + d] * weight; }
      total = total * fade + weight;
      best = higher;
    }
    workgroupBarrier();
  }
  if (first + index < end) {
    for (var d = 0u; d < HEAD; d++) { output[token * WIDTH + head + d] = sum[d] / total; }
  }
}`;

/** Replaces a row with the layer normalisation of its sum with `added`. A workgroup takes a row. */
export const normalize = (width: number) => `
${bindings("added: array<f32>", "norm: array<f32>", "states: array<f32>")}
const WIDTH = ${width}u;
var<workgroup> shares: array<f32, ${THREADS}>;

fn mean(index: u32, share: f32) -> f32 {
  workgroupBarrier();
  shares[index] = share;
  workgroupBarrier();
  var sum = 0.0;
  for (var at = 0u; at < ${THREADS}; at++) { sum += shares[at]; }
  return sum / f32(WIDTH);
}

@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) index: u32) {
  let row = place.x * WIDTH;
  var sum = 0.0;
  for (var at = index; at < WIDTH; at += ${THREADS}) { sum += states[row + at] + added[row + at]; }
  let middle = mean(index, sum);
  var squares = 0.0;
  for (var at = index; at < WIDTH; at += ${THREADS}) {
    let x = states[row + at] + added[row + at] - middle;
    squares += x * x;
  }
  let scale = inverseSqrt(mean(index, squares) + norm[2 * WIDTH]);
  for (var at = index; at < WIDTH; at += ${THREADS}) {
    let x = states[row + at] + added[row + at] - middle;
    states[row + at] = x * scale * norm[at] + norm[WIDTH + at];
  }
}`;

/** One row for each window, so that little is read back. */
export const pool = (width: number, pooling: "mean" | "cls") => `
${bindings("states: array<f32>", "starts: array<u32>", "output: array<f32>")}
@compute @workgroup_size(${THREADS})
fn main(@builtin(global_invocation_id) place: vec3u) {
  if (place.x >= ${width}) { return; }
  let start = starts[place.y];
  let end = ${pooling === "cls" ? "start + 1" : "starts[place.y + 1]"};
  var sum = 0.0;
  for (var token = start; token < end; token++) { sum += states[token * ${width} + place.x]; }
  output[place.y * ${width} + place.x] = sum / f32(end - start);
}`;
