//! The fused BERT encoder: one text at a time, with no padding and no graph to interpret.

use crate::{
    Input, Runtime, Weights,
    config::Config,
    errors::ModelError,
    layers::{self, Embeddings, Layer},
};
use citelet_document::Result;
use citelet_kernels::{Attention, Heads, Linear, MAX_TOKENS, Norm, Scratch, gelu, normalize};

/// Tokens pass through the layers in blocks of this many, whose states stay in the cache.
const BLOCK: usize = 64;

pub struct Encoder {
    config: Config,
    embeddings: Embeddings,
    layers: Vec<Layer<Linear>>,
    buffers: Buffers,
}

/// Kept from text to text, so that a call allocates nothing.
#[derive(Default)]
struct Buffers {
    states: Vec<f32>,
    qkv: Vec<f32>,
    attended: Vec<f32>,
    inner: Vec<f32>,
    attention: Attention,
    scratch: Scratch,
}

impl Buffers {
    /// Fills `attended`. The last `unattended` tokens have queries, but no keys or values.
    fn attend(&mut self, heads: Heads, unattended: usize) {
        let (Self { qkv, attended, attention, .. }, width) = (self, heads.total_width());
        let keys = qkv.len() / (3 * width) - unattended;
        let (joined, later) = qkv.split_at_mut(keys * 3 * width);
        for (turn, output) in attended.chunks_mut(keys * width).enumerate() {
            // The kernel takes no more queries than keys, so the others borrow those rows in turns.
            if turn > 0 {
                let waiting = later.chunks(3 * width).skip((turn - 1) * keys);
                for (row, own) in joined.chunks_mut(3 * width).zip(waiting) {
                    row[..width].copy_from_slice(&own[..width]);
                }
            }
            attention.apply(heads, joined, output);
        }
    }
}

impl Layer<Linear> {
    /// Advances the states of the first `kept` tokens, and drops the others.
    fn apply(&self, config: &Config, kept: usize, unattended: usize, buffers: &mut Buffers) {
        let Buffers { states, qkv, attended, scratch, .. } = buffers;
        let (width, inner_width) = (config.hidden_size, config.intermediate_size);
        let block = BLOCK * width;
        qkv.resize(3 * states.len(), 0.0);
        for (index, (states, qkv)) in
            states.chunks(block).zip(qkv.chunks_mut(3 * block)).enumerate()
        {
            self.qkv.apply(states, qkv, scratch);
            // The first token's states have huge outliers, and every other token attends to it.
            if index == 0 {
                self.qkv.refine_first(states, qkv, scratch);
            }
        }
        states.truncate(kept * width);
        attended.resize(states.len(), 0.0);
        buffers.attend(config.heads(), unattended);

        let Buffers { states, qkv, attended, inner, scratch, .. } = buffers;
        inner.resize(BLOCK * inner_width, 0.0);
        for (index, (states, attended)) in
            states.chunks_mut(block).zip(attended.chunks(block)).enumerate()
        {
            // Attention is done with this memory.
            let change = &mut qkv[..states.len()];
            let inner = &mut inner[..states.len() / width * inner_width];
            self.attention_output.apply(attended, change, scratch);
            normalize(&self.attention_norm, states, change);
            self.intermediate.apply(states, inner, scratch);
            if index == 0 {
                self.intermediate.refine_first(states, inner, scratch);
            }
            gelu(inner);
            self.output.apply(inner, change, scratch);
            normalize(&self.output_norm, states, change);
        }
    }
}

impl Encoder {
    /// Fails with `model-unsupported` for a model that another runtime may still take.
    pub fn new(config_json: &str, weights: &Weights) -> Result<Self> {
        let config = Config::parse(config_json)?;
        crate::memory::reserve_heap(weights.file_size);
        Ok(Self {
            layers: Layer::all(&config, weights, Linear::new)?,
            embeddings: Embeddings::new(&config, weights)?,
            buffers: Buffers::default(),
            config,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// The layer normalisation of a head on this encoder.
    pub(crate) fn norm(&self, weights: &Weights, name: &str) -> Result<Norm> {
        layers::norm(&self.config, weights, name)
    }
}

impl Runtime for Encoder {
    fn max_tokens(&self) -> usize {
        MAX_TOKENS.min(self.embeddings.positions())
    }

    fn run(&mut self, input: &Input, first_only: bool) -> Result<(&[f32], usize)> {
        let tokens = input.ids.len();
        if tokens <= input.unattended {
            return Err(ModelError::NoTokens.into());
        }
        assert!(tokens <= self.max_tokens(), "a window of {tokens} tokens");
        self.embeddings.apply(input, &mut self.buffers.states)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let kept = if first_only && index + 1 == self.layers.len() { 1 } else { tokens };
            layer.apply(&self.config, kept, input.unattended, &mut self.buffers);
        }
        Ok((&self.buffers.states, self.width()))
    }
}
