//! A linear layer in SIMD128, whose only integer dot product is of `i16`: int8 weights are held as
//! `i16`, and each token's inputs get as many bits as the `i32` sums allow.

use super::{
    lanes::{ZERO, multiply_add, peak, to_i16},
    memory::{load, load_bytes, store},
    tile::{COLUMNS, Inputs, ROWS, Weights, interleave, multiply_i16},
};
use crate::shapes::Matrix;
use core::arch::wasm32::*;

#[derive(Default)]
pub struct Scratch {
    inputs: Vec<Inputs>,
    scales: Vec<f32>,
}

pub struct Linear {
    width: usize,
    /// Panels of eight outputs, end to end.
    weights: Vec<Weights>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    pub fn new(matrix: &Matrix, bias: Vec<f32>) -> Self {
        let mut weights = Vec::with_capacity(matrix.values.len() / (8 * COLUMNS));
        for first in (0..matrix.rows()).step_by(COLUMNS) {
            for group in 0..matrix.columns / 16 {
                let bytes: [v128; COLUMNS] = core::array::from_fn(|column| {
                    load_bytes(&matrix.row(first + column).as_chunks().0[group])
                });
                weights.push(interleave(bytes.map(|x| i16x8_extend_low_i8x16(x))));
                weights.push(interleave(bytes.map(|x| i16x8_extend_high_i8x16(x))));
            }
        }
        Self { width: matrix.columns, weights, scales: matrix.scales.clone(), bias }
    }

    fn quantize(&self, input: &[f32], scratch: &mut Scratch) {
        let groups = self.width / 8;
        let limit = (i32::MAX as usize / (128 * self.width)).min(i16::MAX as usize) as f32;
        scratch.inputs.resize((input.len() / self.width).div_ceil(ROWS) * groups, [ZERO; ROWS]);
        scratch.scales.clear();
        for (index, row) in input.chunks_exact(self.width).enumerate() {
            let factor = limit / peak([row]);
            let tile = &mut scratch.inputs[index / ROWS * groups..];
            for (inputs, values) in tile.iter_mut().zip(row.as_chunks().0) {
                inputs[index % ROWS] = to_i16(values, f32x4_splat(factor));
            }
            scratch.scales.push(factor.recip());
        }
    }

    pub fn apply(&self, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        self.quantize(input, scratch);
        let (groups, outputs) = (self.width / 8, self.bias.len() / 4);
        let (scales, bias) = (self.scales.as_chunks().0, self.bias.as_chunks().0);
        let output = output.as_chunks_mut().0;
        let mut sums = [[ZERO; 2]; ROWS];
        for (panel, weights) in self.weights.chunks_exact(groups).enumerate() {
            let mut place = 2 * panel;
            let scales = [load(&scales[place]), load(&scales[place + 1])];
            let bias = [load(&bias[place]), load(&bias[place + 1])];
            let tiles = scratch.inputs.chunks_exact(groups).zip(scratch.scales.chunks(ROWS));
            for (inputs, row_scales) in tiles {
                multiply_i16(inputs, weights, &mut sums);
                for (sums, &row_scale) in sums.iter().zip(row_scales) {
                    for (half, output) in output[place..place + 2].iter_mut().enumerate() {
                        let sum =
                            f32x4_mul(f32x4_convert_i32x4(sums[half]), f32x4_splat(row_scale));
                        store(output, multiply_add(sum, scales[half], bias[half]));
                    }
                    place += outputs;
                }
            }
        }
    }

    /// The inputs have bits enough already.
    pub fn refine_first(&self, _input: &[f32], _output: &mut [f32], _: &mut Scratch) {}
}
