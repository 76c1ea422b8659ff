//! The inner loop that all products share.

use super::{
    lanes::ZERO,
    memory::{load_in_order, splat_in_order},
};
use core::arch::wasm32::*;

pub const ROWS: usize = 4;
pub const COLUMNS: usize = 8;

/// Sixteen bytes of consecutive inputs from each row: four steps of 32 bits.
pub type Inputs = [v128; ROWS];
/// For each of those steps, 32 bits of weights from each of eight columns.
pub type Weights = [[v128; 2]; 4];
/// Eight columns for each row.
pub type Sums = [[v128; 2]; ROWS];

/// Applies `sum = step(sum, input, weight)` to the whole tile, for every step of every group.
///
/// The exit after each step is never taken. It ends a basic block, which is the only way to hold the
/// arithmetic in its place: within a block, LLVM moves it all behind the loads, and the engine then
/// runs out of registers and loses a third of its speed.
#[inline(always)]
pub fn accumulate(
    mut sums: Sums,
    inputs: &[Inputs],
    weights: &[Weights],
    step: impl Fn(v128, v128, v128) -> v128,
) -> Sums {
    let mut countdown = core::hint::black_box(usize::MAX);
    for (inputs, weights) in inputs.iter().zip(weights) {
        for (lane, [left, right]) in weights.iter().enumerate() {
            let (left, right) = (load_in_order(left), load_in_order(right));
            for (sums, inputs) in sums.iter_mut().zip(inputs) {
                let input = splat_in_order(inputs, lane);
                *sums = [step(sums[0], input, left), step(sums[1], input, right)];
            }
            if lane < 3 && countdown == lane {
                return sums;
            }
        }
        countdown -= 1;
    }
    sums
}

/// A tile of `i16` inputs times `i16` weights, as `i32`. The caller's scales keep the sums in range.
///
/// Never inlined: alone, the loop keeps its sums in registers and is optimised after a few calls.
#[inline(never)]
pub fn multiply_i16(inputs: &[Inputs], weights: &[Weights], output: &mut Sums) {
    let step = |sum, x, w| i32x4_add(sum, i32x4_dot_i16x8(x, w));
    *output = accumulate([[ZERO; 2]; ROWS], inputs, weights, step);
}

/// Interleaves eight columns, each given as 16 bytes of consecutive weights.
#[inline(always)]
pub fn interleave(columns: [v128; 8]) -> Weights {
    let transpose = |a, b, c, d| {
        let low = [i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<0, 4, 1, 5>(c, d)];
        let high = [i32x4_shuffle::<2, 6, 3, 7>(a, b), i32x4_shuffle::<2, 6, 3, 7>(c, d)];
        [
            i64x2_shuffle::<0, 2>(low[0], low[1]),
            i64x2_shuffle::<1, 3>(low[0], low[1]),
            i64x2_shuffle::<0, 2>(high[0], high[1]),
            i64x2_shuffle::<1, 3>(high[0], high[1]),
        ]
    };
    let [a, b, c, d, e, f, g, h] = columns;
    let (left, right) = (transpose(a, b, c, d), transpose(e, f, g, h));
    core::array::from_fn(|step| [left[step], right[step]])
}
