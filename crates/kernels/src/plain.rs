//! Each operation as its definition reads: the version for native builds, and the SIMD kernels' judge.

use crate::shapes::{Heads, Matrix, Norm};

/// Working memory that layers share.
#[derive(Default)]
pub struct Scratch {}

pub struct Linear {
    weights: Matrix,
    bias: Vec<f32>,
}

impl Linear {
    pub fn new(weights: &Matrix, bias: Vec<f32>) -> Self {
        Self { weights: weights.clone(), bias }
    }

    /// `output = input × weightsᵀ + bias`
    pub fn apply(&self, input: &[f32], output: &mut [f32], _: &mut Scratch) {
        let inputs = input.chunks_exact(self.weights.columns);
        for (input, output) in inputs.zip(output.chunks_exact_mut(self.bias.len())) {
            for (index, output) in output.iter_mut().enumerate() {
                let weights = self.weights.row(index);
                let sum: f32 = input.iter().zip(weights).map(|(x, &w)| x * f32::from(w)).sum();
                *output = sum * self.weights.scales[index] + self.bias[index];
            }
        }
    }

    /// After `apply`, corrects the first row for the rounding of its inputs, where that is coarse.
    pub fn refine_first(&self, _input: &[f32], _output: &mut [f32], _: &mut Scratch) {}
}

#[derive(Default)]
pub struct Attention {
    weights: Vec<f32>,
}

impl Attention {
    /// Each row of `joined` is a token's query, key and value. `output` may have fewer rows, and
    /// then gets the first tokens' results only.
    pub fn apply(&mut self, heads: Heads, joined: &[f32], output: &mut [f32]) {
        let width = heads.total_width();
        let tokens = || joined.chunks_exact(3 * width);
        output.fill(0.0);
        for (token, output) in tokens().zip(output.chunks_exact_mut(width)) {
            for (head, output) in output.chunks_exact_mut(heads.width).enumerate() {
                let start = head * heads.width;
                let query = &token[start..][..heads.width];
                self.weights.clear();
                self.weights.extend(tokens().map(|other| {
                    let score: f32 =
                        query.iter().zip(&other[width + start..]).map(|(q, k)| q * k).sum();
                    score / (heads.width as f32).sqrt()
                }));
                softmax(&mut self.weights);
                for (other, weight) in tokens().zip(&self.weights) {
                    for (sum, value) in output.iter_mut().zip(&other[2 * width + start..]) {
                        *sum += weight * value;
                    }
                }
            }
        }
    }
}

fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

pub fn gelu(values: &mut [f32]) {
    for x in values {
        *x *= 0.5 * (1.0 + erf(*x * std::f32::consts::FRAC_1_SQRT_2));
    }
}

/// Abramowitz and Stegun's formula 7.1.26, good to 1.5e-7.
fn erf(x: f32) -> f32 {
    const TERMS: [f32; 5] = [1.061_405_4, -1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6];
    let t = 1.0 / (1.0 + 0.327_591_1 * x.abs());
    let series = TERMS.iter().fold(0.0, |sum, term| (sum + term) * t);
    (1.0 - series * (-x * x).exp()).copysign(x)
}

/// Replaces each row with the layer normalisation of its sum with the same row of `added`.
pub fn normalize(norm: &Norm, rows: &mut [f32], added: &[f32]) {
    let width = norm.gain.len();
    for (row, added) in rows.chunks_exact_mut(width).zip(added.chunks_exact(width)) {
        row.iter_mut().zip(added).for_each(|(x, added)| *x += added);
        let mean = row.iter().sum::<f32>() / width as f32;
        let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / width as f32;
        let deviation = (variance + norm.epsilon).sqrt();
        for ((x, gain), bias) in row.iter_mut().zip(&norm.gain).zip(&norm.bias) {
            *x = (*x - mean) / deviation * gain + bias;
        }
    }
}
