//! Small operations on vectors, chosen for what engines make of them: `pmax` and a biased addition
//! are one instruction on x86, where `max` and `trunc_sat` are many.

use super::memory::load;
use core::arch::wasm32::*;

pub const ZERO: v128 = i32x4(0, 0, 0, 0);
/// Adding 1.5 × 2²³ to a small float leaves the nearest integer in its low bits.
pub const ROUNDER: v128 = f32x4(12_582_912.0, 12_582_912.0, 12_582_912.0, 12_582_912.0);
/// Peaks count as at least this, so that neither their squares nor their inverses leave `f32`.
pub const TINY: f32 = 1e-12;

/// `a × b + c`. Not `relaxed_madd`, so that every processor gives the same bits.
#[inline(always)]
pub fn multiply_add(a: v128, b: v128, c: v128) -> v128 {
    f32x4_add(f32x4_mul(a, b), c)
}

/// The polynomial with these terms, highest power first, at `x`.
#[inline(always)]
pub fn polynomial<const N: usize>(terms: &[v128; N], x: v128) -> v128 {
    let mut sum = terms[0];
    for &term in &terms[1..] {
        sum = multiply_add(sum, x, term);
    }
    sum
}

/// The nearest `i32` to each lane, which must be within ±2²².
#[inline(always)]
pub fn round(x: v128) -> v128 {
    i32x4_sub(f32x4_add(x, ROUNDER), ROUNDER)
}

/// Eight values times `factor`, as `i16`.
#[inline(always)]
pub fn to_i16(values: &[f32; 8], factor: v128) -> v128 {
    let halves = values.as_chunks().0;
    let scaled = |half| round(f32x4_mul(load(half), factor));
    i16x8_narrow_i32x4(scaled(&halves[0]), scaled(&halves[1]))
}

#[cfg(feature = "relaxed")]
#[inline(always)]
pub fn floats(x: v128) -> [f32; 4] {
    [
        f32x4_extract_lane::<0>(x),
        f32x4_extract_lane::<1>(x),
        f32x4_extract_lane::<2>(x),
        f32x4_extract_lane::<3>(x),
    ]
}

/// Folds the four lanes with an intrinsic, into every lane. A macro, since intrinsics are not `Fn`.
macro_rules! across {
    ($vector:expr, $combine:ident) => {{
        let x = $vector;
        let pairs = $combine(x, i32x4_shuffle::<2, 3, 0, 1>(x, x));
        $combine(pairs, i32x4_shuffle::<1, 0, 3, 2>(pairs, pairs))
    }};
}
pub(super) use across;

/// The largest magnitude in each lane of `peaks` and of `values`, whose length is a multiple of 8.
#[inline(always)]
pub fn raise_peaks(peaks: v128, values: &[f32]) -> v128 {
    values.as_chunks().0.as_chunks().0.iter().fold(peaks, |peaks, [a, b]| {
        f32x4_pmax(peaks, f32x4_pmax(f32x4_abs(load(a)), f32x4_abs(load(b))))
    })
}

/// The largest magnitude in `rows`, and at least [`TINY`].
#[inline(always)]
pub fn peak<'a>(rows: impl IntoIterator<Item = &'a [f32]>) -> f32 {
    let peaks = rows.into_iter().fold(f32x4_splat(TINY), raise_peaks);
    f32x4_extract_lane::<0>(across!(peaks, f32x4_pmax))
}
