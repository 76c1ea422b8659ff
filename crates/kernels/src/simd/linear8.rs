//! A linear layer in relaxed SIMD, whose dot products take int8 inputs and 7-bit unsigned weights.
//!
//! Weights are stored plus 64, and each sum starts at −64 × the inputs it will see, which cancels
//! that. Inputs have a scale for each token and block of 128, so an outlier coarsens one block only.
//!
//! Where the processor has a four-way dot product (VNNI, Arm), sums are `i32`. Elsewhere it is twice
//! as fast to add pairs of products in wrapping `i16` and widen once a block. That is exact as long
//! as each lane's true sum fits, which the block's scale ensures: |x·w| ≤ ‖x‖·‖w‖ ≤ 32767.
//! Both ways give the same bits.

use super::{
    lanes::{ZERO, across, floats, multiply_add, peak, to_i16},
    memory::{load, load_bytes, load_in_order, store, store_bytes},
    tile::{COLUMNS, Inputs, ROWS, Sums, Weights, accumulate, interleave},
};
use crate::shapes::Matrix;
use core::{arch::wasm32::*, hint::black_box};

const BLOCK: usize = 128;
const GROUPS: usize = BLOCK / 16;
const OFFSET: i32 = 64;
/// The most that rounding a lane's 64 inputs adds to their norm, √64 × ½, with room for `f32` error.
const ROUNDING_NORM: f32 = 4.1;

#[derive(Clone, Copy)]
struct Block {
    inputs: [Inputs; GROUPS],
    /// For each row, where its sums start: an `i32`, or a pair of `i16`.
    starts: [u32; ROWS],
    scales: [f32; ROWS],
}

pub struct Scratch {
    blocks: Vec<Block>,
    four_way: bool,
    /// The inputs and outputs of `refine_first`.
    remainder: Vec<f32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::with_four_way_dot(has_four_way_dot())
    }
}

impl Scratch {
    /// Picks the inner loop regardless of the processor, so that tests can run both.
    pub fn with_four_way_dot(four_way: bool) -> Self {
        Self { blocks: Vec::new(), four_way, remainder: Vec::new() }
    }
}

/// Weights beyond 7 bits reveal the instruction: VNNI takes them as unsigned, Arm as signed, and x86's
/// emulation saturates. Node 20's baseline compiler, whose emulation is wrong, matches neither.
#[target_feature(enable = "relaxed-simd")]
fn has_four_way_dot() -> bool {
    let (inputs, weights) = black_box((i8x16_splat(127), u8x16_splat(255)));
    let sums = i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, ZERO);
    [4 * 127 * 255, -4 * 127].contains(&i32x4_extract_lane::<0>(sums))
}

pub struct Linear {
    width: usize,
    /// Panels of eight outputs, end to end.
    weights: Vec<[Weights; GROUPS]>,
    /// For each block, the norm that one lane of quantized inputs may have.
    norm_limits: Vec<f32>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

/// Narrows a row to −64..=63 and returns the factor applied. Its largest weight is made negative,
/// where there is one more step, so a row that a quantizer kept within ±64 loses nothing.
fn narrow(row: &[i8], narrowed: &mut [i8]) -> f32 {
    let (least, most) = row.iter().fold((0, 0), |(least, most), &w| (w.min(least), w.max(most)));
    let (below, above) = (-i32::from(least), i32::from(most));
    let factor = if above > below { -64.0 } else { 64.0 } / below.max(above).max(64) as f32;
    for (narrowed, weights) in
        narrowed.as_chunks_mut::<16>().0.iter_mut().zip(row.as_chunks::<16>().0)
    {
        let scaled = to_i8(&weights.map(f32::from), f32x4_splat(factor));
        store_bytes(narrowed, i8x16_min(scaled, i8x16_splat(63)));
    }
    factor
}

#[inline(always)]
fn to_i8(values: &[f32; 16], factor: v128) -> v128 {
    let halves = values.as_chunks().0;
    i8x16_narrow_i16x8(to_i16(&halves[0], factor), to_i16(&halves[1], factor))
}

/// The larger squared norm of a block's two lanes, which take alternate pairs of weights.
fn lane_squares(block: &[i8]) -> i32 {
    let squares = block.as_chunks().0.iter().map(load_bytes).fold(ZERO, |sums, bytes| {
        let (low, high) = (i16x8_extend_low_i8x16(bytes), i16x8_extend_high_i8x16(bytes));
        i32x4_add(sums, i32x4_add(i32x4_dot_i16x8(low, low), i32x4_dot_i16x8(high, high)))
    });
    let [first, second] = fold_lanes(squares);
    first.max(second)
}

/// Adds lanes 0 and 2, and lanes 1 and 3.
#[inline(always)]
fn fold_lanes(x: v128) -> [i32; 2] {
    let sums = i32x4_add(x, i32x4_shuffle::<2, 3, 0, 1>(x, x));
    [i32x4_extract_lane::<0>(sums), i32x4_extract_lane::<1>(sums)]
}

impl Linear {
    pub fn new(matrix: &Matrix, bias: Vec<f32>) -> Self {
        let blocks = matrix.columns.div_ceil(BLOCK);
        let mut weights = Vec::with_capacity(matrix.rows() / COLUMNS * blocks);
        let mut scales = matrix.scales.clone();
        let mut squares = vec![1; blocks];
        let mut panel: [Vec<i8>; COLUMNS] = core::array::from_fn(|_| vec![0; blocks * BLOCK]);
        for first in (0..matrix.rows()).step_by(COLUMNS) {
            for (index, row) in (first..).zip(&mut panel) {
                scales[index] /= narrow(matrix.row(index), row);
                for (most, block) in squares.iter_mut().zip(row.chunks(BLOCK)) {
                    *most = lane_squares(block).max(*most);
                }
            }
            let group = |index: usize| {
                interleave(panel.each_ref().map(|row| {
                    i8x16_add(load_bytes(&row.as_chunks().0[index]), i8x16_splat(OFFSET as i8))
                }))
            };
            weights.extend(
                (0..blocks).map(|block| core::array::from_fn(|i| group(block * GROUPS + i))),
            );
        }
        let limit = |squares| f32::from(i16::MAX) / (squares as f32).sqrt() - ROUNDING_NORM;
        let norm_limits = squares.into_iter().map(limit).collect();
        Self { width: matrix.columns, weights, norm_limits, scales, bias }
    }

    fn quantize(&self, input: &[f32], scratch: &mut Scratch) {
        let blocks = self.norm_limits.len();
        let blank =
            Block { inputs: [[ZERO; ROWS]; GROUPS], starts: [0; ROWS], scales: [0.0; ROWS] };
        let needed = (input.len() / self.width).div_ceil(ROWS) * blocks;
        if scratch.blocks.len() < needed {
            scratch.blocks.resize(needed, blank);
        }
        for (index, row) in input.chunks_exact(self.width).enumerate() {
            let tile = &mut scratch.blocks[index / ROWS * blocks..];
            for ((block, values), &limit) in
                tile.iter_mut().zip(row.chunks(BLOCK)).zip(&self.norm_limits)
            {
                let mut fill = |values: &[f32; BLOCK]| {
                    block.fill(index % ROWS, values, limit, scratch.four_way)
                };
                match values.try_into() {
                    Ok(whole) => fill(whole),
                    Err(_) => {
                        let mut padded = [0.0; BLOCK];
                        padded[..values.len()].copy_from_slice(values);
                        fill(&padded);
                    }
                }
            }
        }
    }

    #[target_feature(enable = "relaxed-simd")]
    pub fn apply(&self, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        self.quantize(input, scratch);
        let (rows, blocks) = (input.len() / self.width, self.norm_limits.len());
        let (scales, bias) = (self.scales.as_chunks().0, self.bias.as_chunks().0);
        let output = output.as_chunks_mut().0;
        for (panel, weights) in self.weights.chunks_exact(blocks).enumerate() {
            let mut place = 2 * panel;
            let outputs = bias.len();
            let scales = [load(&scales[place]), load(&scales[place + 1])];
            let bias = [load(&bias[place]), load(&bias[place + 1])];
            for (first, tile) in (0..rows).step_by(ROWS).zip(scratch.blocks.chunks_exact(blocks)) {
                let mut totals = [[ZERO; 2]; ROWS];
                match scratch.four_way {
                    true => multiply::<true>(tile, weights, &mut totals),
                    false => multiply::<false>(tile, weights, &mut totals),
                }
                for totals in totals.iter().take(rows - first) {
                    for (half, output) in output[place..place + 2].iter_mut().enumerate() {
                        store(output, multiply_add(totals[half], scales[half], bias[half]));
                    }
                    place += outputs;
                }
            }
        }
    }

    /// Adds the product of what rounding took from the first row, which doubles its bits.
    pub fn refine_first(&self, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        let mut remainder = core::mem::take(&mut scratch.remainder);
        remainder.clear();
        for (values, block) in input[..self.width].chunks(BLOCK).zip(&scratch.blocks) {
            let scale = block.scales[0];
            remainder
                .extend(values.iter().map(|x| x - (x * scale.recip()).round_ties_even() * scale));
        }
        remainder.resize(self.width + self.bias.len(), 0.0);
        let (lost, product) = remainder.split_at_mut(self.width);
        self.apply(lost, product, scratch);
        for ((output, product), bias) in output.iter_mut().zip(product).zip(&self.bias) {
            *output += *product - bias;
        }
        scratch.remainder = remainder;
    }
}

impl Block {
    #[target_feature(enable = "relaxed-simd")]
    fn fill(&mut self, row: usize, values: &[f32; BLOCK], norm_limit: f32, four_way: bool) {
        let mut squares = [ZERO; 4];
        for vectors in values.as_chunks().0.as_chunks::<4>().0 {
            for (squares, vector) in squares.iter_mut().zip(vectors) {
                *squares = multiply_add(load(vector), load(vector), *squares);
            }
        }
        let [a, b, c, d] = floats(squares.into_iter().fold(ZERO, |a, b| f32x4_add(a, b)));
        let norm = if a + b > c + d { a + b } else { c + d }.sqrt();
        let (by_norm, by_peak) = (norm / norm_limit, peak([&values[..]]) / 127.0);
        let scale = if by_norm > by_peak { by_norm } else { by_peak };

        let factor = f32x4_splat(scale.recip());
        let mut pairs = ZERO;
        for (inputs, values) in self.inputs.iter_mut().zip(values.as_chunks().0) {
            inputs[row] = to_i8(values, factor);
            pairs = i16x8_add(pairs, i16x8_relaxed_dot_i8x16_i7x16(inputs[row], i8x16_splat(1)));
        }
        self.starts[row] = if four_way {
            let sum = across!(i32x4_extadd_pairwise_i16x8(pairs), i32x4_add);
            (-OFFSET * i32x4_extract_lane::<0>(sum)) as u32
        } else {
            let sums = across!(pairs, i16x8_add);
            u32x4_extract_lane::<0>(i16x8_mul(sums, i16x8_splat(-OFFSET as i16)))
        };
        self.scales[row] = scale;
    }
}

/// Adds a tile's products to `totals`, as `f32`. Never inlined, for the reasons of `multiply_i16`.
#[inline(never)]
#[target_feature(enable = "relaxed-simd")]
fn multiply<const FOUR_WAY: bool>(
    tile: &[Block],
    weights: &[[Weights; GROUPS]],
    totals: &mut Sums,
) {
    for (block, weights) in tile.iter().zip(weights) {
        let starts = block.starts.map(|start| [u32x4_splat(start); 2]);
        let sums = accumulate(starts, &block.inputs, weights, |sum, x, w| match FOUR_WAY {
            true => i32x4_relaxed_dot_i8x16_i7x16_add(x, w, sum),
            false => i16x8_add(sum, i16x8_relaxed_dot_i8x16_i7x16(x, w)),
        });
        for ((totals, sums), &scale) in totals.iter_mut().zip(sums).zip(&block.scales) {
            for (total, sum) in totals.iter_mut().zip(sums) {
                let sum = if FOUR_WAY { sum } else { i32x4_extadd_pairwise_i16x8(sum) };
                let product = f32x4_convert_i32x4(sum);
                // In order, so that the totals stay in memory and leave the registers to the sums.
                let before = load_in_order(total);
                *total = multiply_add(product, f32x4_splat(scale), before);
            }
        }
    }
}
