//! A BERT model's weights, layer by layer, for the processor's encoder and for the GPU's.

use crate::{Input, Weights, config::Config, errors::ModelError};
use citelet_document::Result;
use citelet_kernels::{Matrix, Norm, normalize};

pub struct Embeddings {
    words: Matrix,
    positions: Vec<f32>,
    types: Vec<f32>,
    norm: Norm,
}

pub struct Layer<Linear> {
    /// Queries, keys and values in one product.
    pub qkv: Linear,
    pub attention_output: Linear,
    pub attention_norm: Norm,
    pub intermediate: Linear,
    pub output: Linear,
    pub output_norm: Norm,
}

pub fn norm(config: &Config, weights: &Weights, name: &str) -> Result<Norm> {
    let vector = |part| weights.vector(&format!("{name}.LayerNorm.{part}"), config.hidden_size);
    let epsilon = config.layer_norm_eps.unwrap_or(1e-12);
    Ok(Norm { gain: vector("weight")?, bias: vector("bias")?, epsilon })
}

impl Embeddings {
    pub fn new(config: &Config, weights: &Weights) -> Result<Self> {
        let width = config.hidden_size;
        Ok(Self {
            words: weights.matrix("embeddings.word_embeddings.weight", None, width)?,
            positions: weights.table("embeddings.position_embeddings.weight", width)?,
            types: match config.has_token_types() {
                true => weights.table("embeddings.token_type_embeddings.weight", width)?,
                false => vec![0.0; 2 * width],
            },
            norm: norm(config, weights, "embeddings")?,
        })
    }

    pub fn positions(&self) -> usize {
        self.positions.len() / self.words.columns
    }

    /// Replaces `states` with the first layer's input.
    pub fn apply(&self, input: &Input, states: &mut Vec<f32>) -> Result<()> {
        let width = self.words.columns;
        states.clear();
        for (&id, &kind) in input.ids.iter().zip(&input.types) {
            let id = id as usize;
            let (Some(scale), Some(kind)) =
                (self.words.scales.get(id), self.types.chunks(width).nth(kind as usize))
            else {
                return Err(ModelError::UnknownToken.into());
            };
            let word = self.words.row(id).iter().map(|&x| f32::from(x) * scale);
            states.extend(word.zip(kind).map(|(word, kind)| word + kind));
        }
        normalize(&self.norm, states, &self.positions);
        Ok(())
    }
}

impl<Linear> Layer<Linear> {
    /// `make` takes a linear layer's weights and its bias.
    pub fn all(
        config: &Config,
        weights: &Weights,
        make: fn(&Matrix, Vec<f32>) -> Linear,
    ) -> Result<Vec<Self>> {
        (0..config.num_hidden_layers).map(|index| Self::new(config, weights, index, make)).collect()
    }

    fn new(
        config: &Config,
        weights: &Weights,
        index: usize,
        make: fn(&Matrix, Vec<f32>) -> Linear,
    ) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let linear = |parts: &[&str], outputs, inputs| -> Result<Linear> {
            let (mut qkv, mut biases) = (Matrix::with_columns(inputs), Vec::new());
            for part in parts {
                let (matrix, bias) = weights.linear(&name(part), outputs, inputs)?;
                qkv.append(matrix);
                biases.extend(bias);
            }
            Ok(make(&qkv, biases))
        };
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Self {
            qkv: linear(&projections, width, width)?,
            attention_output: linear(&["attention.output.dense"], width, width)?,
            attention_norm: norm(config, weights, &name("attention.output"))?,
            intermediate: linear(&["intermediate.dense"], inner, width)?,
            output: linear(&["output.dense"], width, inner)?,
            output_norm: norm(config, weights, &name("output"))?,
        })
    }
}
