//! A dense layer on top of an encoder. It sees few rows, and so is kept in floats.

use crate::{Weights, errors::ModelError};
use citelet_document::Result;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    Identity,
    Tanh,
}

pub struct Dense {
    /// A row for each output.
    weights: Vec<f32>,
    bias: Vec<f32>,
    activation: Activation,
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().copied().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub(crate) fn to_unit_length(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(ModelError::DegenerateVector.into());
    }
    vector.iter_mut().for_each(|x| *x /= length);
    Ok(vector)
}

impl Dense {
    /// The layer `linear`, as sentence-transformers and ColBERT both name it.
    pub fn new(weights: &Weights, activation: Activation) -> Result<Self> {
        let (outputs, inputs) = weights.shape("linear.weight")?;
        let bias = match weights.has("linear.bias") {
            true => weights.vector("linear.bias", outputs)?,
            false => vec![0.0; outputs],
        };
        Ok(Self { weights: weights.table("linear.weight", inputs)?, bias, activation })
    }

    pub(crate) fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        let wanted = self.weights.len() / self.bias.len();
        if input.len() != wanted {
            return Err(ModelError::DenseWidth { wanted, given: input.len() }.into());
        }
        let activate = |x: f32| if self.activation == Activation::Tanh { x.tanh() } else { x };
        let rows = self.weights.chunks_exact(wanted).zip(&self.bias);
        Ok(rows.map(|(row, bias)| activate(dot(row, input) + bias)).collect())
    }
}
