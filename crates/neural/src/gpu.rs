//! The fused encoder's weights, laid out for the shaders in js/models/webgpu/. Looking tokens up
//! costs next to nothing and is most of a small model's bytes, so that stays on the processor.

use crate::{
    Input, Weights,
    config::Config,
    layers::{Embeddings, Layer},
};
use citelet_document::Result;
use citelet_kernels::{Matrix, Norm};

/// The weights as int8, and the scales followed by the bias.
type Linear = [Vec<u8>; 2];

fn bytes(first: &[f32], second: &[f32]) -> Vec<u8> {
    first.iter().chain(second).flat_map(|x| x.to_le_bytes()).collect()
}

pub struct GpuModel {
    config: Config,
    embeddings: Embeddings,
    layers: Vec<Layer<Linear>>,
}

impl GpuModel {
    pub fn new(config_json: &str, weights: &Weights) -> Result<Self> {
        let config = Config::parse(config_json)?;
        let linear = |matrix: &Matrix, bias: Vec<f32>| {
            [matrix.values.iter().map(|&x| x as u8).collect(), bytes(&matrix.scales, &bias)]
        };
        let layers = Layer::all(&config, weights, linear)?;
        Ok(Self { embeddings: Embeddings::new(&config, weights)?, layers, config })
    }

    /// The width of the states, that of the feed-forward layer, and the number of heads.
    pub fn shape(&self) -> [usize; 3] {
        [self.config.hidden_size, self.config.intermediate_size, self.config.heads().count]
    }

    /// Ten for each layer: the two of each linear layer and the one of each normalisation, in the
    /// order in which they are used. The last is the gains, the biases and the epsilon.
    pub fn take_buffers(&mut self) -> Vec<Vec<u8>> {
        let norm = |own: Norm| bytes(&own.gain, &[own.bias, vec![own.epsilon]].concat());
        let mut all = Vec::new();
        for layer in self.layers.drain(..) {
            all.extend(layer.qkv.into_iter().chain(layer.attention_output));
            all.push(norm(layer.attention_norm));
            all.extend(layer.intermediate.into_iter().chain(layer.output));
            all.push(norm(layer.output_norm));
        }
        all
    }

    /// What the first layer reads of a window.
    pub fn states(&self, input: &Input) -> Result<Vec<f32>> {
        let mut states = Vec::new();
        self.embeddings.apply(input, &mut states).map(|()| states)
    }
}
