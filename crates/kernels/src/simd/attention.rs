//! Attention in 16-bit integers, which multiply twice as fast as `f32` and lose next to nothing.

use super::{
    lanes::{ROUNDER, TINY, ZERO, across, peak, polynomial, round, to_i16},
    memory::{load, store},
    tile::{COLUMNS, Inputs, ROWS, Sums, Weights, interleave, multiply_i16},
};
use crate::shapes::{Heads, MAX_TOKENS};
use core::{arch::wasm32::*, array::from_fn};

/// The weight of the token with the best score. The values get the bits that it leaves in an `i32`.
const FULL_WEIGHT: f32 = 16_000.0;
const WEIGHT_BOUND: usize = 1 << 14;
/// 2ˣ on −½..½, to 8 parts in 100,000.
const EXP2: [f32; 4] = [0.055_171_67, 0.242_611_12, 0.693_261, 0.999_928_06];

#[derive(Default)]
pub struct Attention {
    /// A panel for each eight tokens.
    keys: Vec<Weights>,
    /// A panel for each eight channels.
    values: Vec<Weights>,
    value_scales: Vec<[v128; 2]>,
    queries: Vec<Inputs>,
    scores: Vec<Sums>,
    weights: Vec<Inputs>,
}

/// One head's queries, keys or values, within the joined rows.
#[derive(Clone, Copy)]
struct Part<'a> {
    from_first: &'a [f32],
    stride: usize,
    width: usize,
    tokens: usize,
}

impl<'a> Part<'a> {
    /// Past the end, the last token again: padding that changes no peak and no best score.
    #[inline(always)]
    fn row(self, token: usize) -> &'a [f32] {
        &self.from_first[token.min(self.tokens - 1) * self.stride..][..self.width]
    }

    #[inline(always)]
    fn group(self, token: usize, group: usize) -> &'a [f32; 8] {
        &self.row(token).as_chunks().0[group]
    }

    /// The factor with which a dot product of two such rows fits an `i32`.
    fn factor(self) -> f32 {
        let limit = (i32::MAX as usize / self.width).isqrt() as f32;
        limit / peak((0..self.tokens).map(|token| self.row(token)))
    }
}

impl Attention {
    /// See [`crate::plain::Attention::apply`].
    pub fn apply(&mut self, heads: Heads, joined: &[f32], output: &mut [f32]) {
        let width = heads.total_width();
        let tokens = joined.len() / (3 * width);
        assert!((1..=MAX_TOKENS).contains(&tokens));
        let (groups, panels) = (heads.width / 8, tokens.div_ceil(COLUMNS));
        self.queries.resize(groups, [ZERO; ROWS]);
        self.scores.resize(panels, [[ZERO; 2]; ROWS]);
        self.weights.resize(panels, [ZERO; ROWS]);
        for start in (0..width).step_by(heads.width) {
            let [queries, keys, values] = from_fn(|part| Part {
                from_first: &joined[part * width + start..],
                stride: 3 * width,
                width: heads.width,
                tokens,
            });
            let (query_factor, key_factor) = (queries.factor(), keys.factor());
            self.pack_keys(keys, key_factor);
            self.pack_values(values);
            let scale =
                core::f32::consts::LOG2_E / (heads.width as f32).sqrt() / query_factor / key_factor;

            for (tile, output) in output.chunks_mut(ROWS * width).enumerate() {
                for (group, inputs) in self.queries.iter_mut().enumerate() {
                    for (row, input) in inputs.iter_mut().enumerate() {
                        *input = to_i16(
                            queries.group(tile * ROWS + row, group),
                            f32x4_splat(query_factor),
                        );
                    }
                }
                for (keys, scores) in self.keys.chunks_exact(groups).zip(&mut self.scores) {
                    multiply_i16(&self.queries, keys, scores);
                }
                let shares = from_fn(|row| {
                    exponentiate(&self.scores, row, scale, tokens, &mut self.weights)
                });
                self.mix_values(shares, &mut output[start..], width);
            }
        }
    }

    fn pack_keys(&mut self, keys: Part, factor: f32) {
        self.keys.clear();
        let mut columns = [ZERO; COLUMNS];
        for first in (0..keys.tokens).step_by(COLUMNS) {
            for group in 0..keys.width / 8 {
                for (token, column) in (first..).zip(&mut columns) {
                    *column = to_i16(keys.group(token, group), f32x4_splat(factor));
                }
                self.keys.push(interleave(columns));
            }
        }
    }

    /// Each channel has its own scale, with which a weighted sum over all tokens fits an `i32`.
    fn pack_values(&mut self, values: Part) {
        let limit = (i32::MAX as usize / (WEIGHT_BOUND * values.tokens)).min(i16::MAX as usize);
        self.values.clear();
        self.value_scales.clear();
        for group in 0..values.width / 8 {
            let half = |token, half: usize| load(&values.group(token, group).as_chunks().0[half]);
            let mut peaks = [f32x4_splat(TINY); 2];
            for token in 0..values.tokens {
                peaks = from_fn(|side| f32x4_pmax(peaks[side], f32x4_abs(half(token, side))));
            }
            let factors = peaks.map(|peaks| f32x4_div(f32x4_splat(limit as f32), peaks));
            self.value_scales.push(factors.map(|factors| f32x4_div(f32x4_splat(1.0), factors)));
            for first in (0..values.tokens).step_by(8) {
                let mut weights = [[ZERO; 2]; 4];
                for (token, step) in (first..).step_by(2).zip(&mut weights) {
                    for (side, pairs) in step.iter_mut().enumerate() {
                        let even = round(f32x4_mul(half(token, side), factors[side]));
                        let odd = round(f32x4_mul(half(token + 1, side), factors[side]));
                        *pairs = v128_or(v128_and(even, i32x4_splat(0xffff)), i32x4_shl(odd, 16));
                    }
                }
                self.values.push(weights);
            }
        }
    }

    fn mix_values(&self, shares: [v128; ROWS], output: &mut [f32], stride: usize) {
        let mut sums = [[ZERO; 2]; ROWS];
        let panels = self.values.chunks_exact(self.weights.len()).zip(&self.value_scales);
        for (group, (values, scales)) in panels.enumerate() {
            multiply_i16(&self.weights, values, &mut sums);
            for ((row, sums), share) in output.chunks_mut(stride).zip(&sums).zip(shares) {
                for (side, output) in row.as_chunks_mut().0[2 * group..][..2].iter_mut().enumerate()
                {
                    let scale = f32x4_mul(scales[side], share);
                    store(output, f32x4_mul(f32x4_convert_i32x4(sums[side]), scale));
                }
            }
        }
    }
}

/// Turns one row of scores, in units of `scale` octaves, into `i16` weights. Returns one over their sum.
#[inline(never)]
fn exponentiate(
    scores: &[Sums],
    row: usize,
    scale: f32,
    tokens: usize,
    weights: &mut [Inputs],
) -> v128 {
    let mut best = i32x4_splat(i32::MIN);
    for scores in scores {
        best = i32x4_max(best, i32x4_max(scores[row][0], scores[row][1]));
    }
    let best = f32x4_convert_i32x4(across!(best, i32x4_max));
    // Opaque, or the engine would build each constant anew in every round of the loop.
    let (terms, rounder, floor, ones) = core::hint::black_box((
        EXP2.map(|term| f32x4_splat(term * FULL_WEIGHT)),
        ROUNDER,
        f32x4_splat(-20.0),
        i16x8_splat(1),
    ));
    let scale = f32x4_splat(scale);
    let (mut total, mut last) = (ZERO, ZERO);
    for (scores, weights) in scores.iter().zip(weights.iter_mut()) {
        let mut halves = scores[row];
        for half in &mut halves {
            let octaves = f32x4_mul(f32x4_sub(f32x4_convert_i32x4(*half), best), scale);
            let octaves = f32x4_pmax(octaves, floor);
            let whole = f32x4_add(octaves, rounder);
            let fraction = polynomial(&terms, f32x4_sub(octaves, f32x4_sub(whole, rounder)));
            let weight = i32x4_add(fraction, i32x4_shl(whole, 23));
            *half = i32x4_sub(f32x4_add(weight, rounder), rounder);
        }
        last = i16x8_narrow_i32x4(halves[0], halves[1]);
        total = i32x4_add(total, i32x4_dot_i16x8(last, ones));
        weights[row] = last;
    }
    let real = i16x8_splat(((tokens - 1) % COLUMNS) as i16);
    let padding = v128_and(last, i16x8_gt(i16x8(0, 1, 2, 3, 4, 5, 6, 7), real));
    weights[scores.len() - 1][row] = i16x8_sub(last, padding);
    total = i32x4_sub(total, i32x4_dot_i16x8(padding, ones));
    f32x4_div(f32x4_splat(1.0), f32x4_convert_i32x4(across!(total, i32x4_add)))
}
