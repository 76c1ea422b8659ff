//! The operations that take each value or row by itself.

use super::{
    lanes::{ZERO, across, multiply_add, polynomial},
    memory::{load, store},
};
use crate::shapes::Norm;
use core::{arch::wasm32::*, hint::black_box};

/// Beyond this, the normal distribution function Φ counts as 0 or 1.
const GELU_RANGE: f32 = 4.0;
/// (Φ(x) − ½) / x in powers of x²: a minimax fit that leaves GELU within 0.0002.
const PHI: [f32; 7] = [
    2.259_471e-8,
    -1.589_156_5e-6,
    4.777_035_4e-5,
    -8.122_492_6e-4,
    8.763_985e-3,
    -6.455_505e-2,
    0.397_870_7,
];

pub fn gelu(values: &mut [f32]) {
    // Opaque, or the engine would build each constant anew in every round of the loop.
    let (terms, [low, high, half]) = black_box((
        PHI.map(|term| f32x4_splat(term)),
        [-GELU_RANGE, GELU_RANGE, 0.5].map(|x| f32x4_splat(x)),
    ));
    for values in values.as_chunks_mut().0 {
        let x = f32x4_pmax(load(values), low);
        let clamped = f32x4_pmin(x, high);
        let phi = multiply_add(clamped, polynomial(&terms, f32x4_mul(clamped, clamped)), half);
        store(values, f32x4_mul(x, phi));
    }
}

/// See [`crate::plain::normalize`].
pub fn normalize(norm: &Norm, rows: &mut [f32], added: &[f32]) {
    let width = norm.gain.len();
    let average = |sums| f32x4_div(across!(sums, f32x4_add), f32x4_splat(width as f32));
    for (row, added) in rows.chunks_exact_mut(width).zip(added.chunks_exact(width)) {
        let row = row.as_chunks_mut().0;
        let mut sums = ZERO;
        for (x, added) in row.iter_mut().zip(added.as_chunks().0) {
            store(x, f32x4_add(load(x), load(added)));
            sums = f32x4_add(sums, load(x));
        }
        let mean = average(sums);
        let mut squares = ZERO;
        for x in row.iter() {
            let centred = f32x4_sub(load(x), mean);
            squares = f32x4_add(squares, f32x4_mul(centred, centred));
        }
        let deviation = f32x4_sqrt(f32x4_add(average(squares), f32x4_splat(norm.epsilon)));
        let factor = f32x4_div(f32x4_splat(1.0), deviation);
        for ((x, gain), bias) in
            row.iter_mut().zip(norm.gain.as_chunks().0).zip(norm.bias.as_chunks().0)
        {
            let standard = f32x4_mul(f32x4_sub(load(x), mean), factor);
            store(x, multiply_add(standard, load(gain), load(bias)));
        }
    }
}
