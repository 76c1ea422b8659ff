//! The fused BERT encoder: one text at a time, with no padding and no graph to interpret.

use crate::{Input, Runtime, Weights, config::Config, errors::ModelError};
use citelet_document::Result;
use citelet_kernels::{
    Attention, Heads, Linear, MAX_TOKENS, Matrix, Norm, Scratch, gelu, normalize,
};

/// Tokens pass through the layers in blocks of this many, whose states stay in the cache.
const BLOCK: usize = 64;

pub struct Encoder {
    heads: Heads,
    inner_width: usize,
    embeddings: Embeddings,
    layers: Vec<Layer>,
    buffers: Buffers,
}

struct Embeddings {
    words: Matrix,
    positions: Vec<f32>,
    types: Vec<f32>,
    norm: Norm,
}

struct Layer {
    /// Queries, keys and values in one product.
    qkv: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    intermediate: Linear,
    output: Linear,
    output_norm: Norm,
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

fn norm(config: &Config, weights: &Weights, name: &str) -> Result<Norm> {
    let vector = |part| weights.vector(&format!("{name}.LayerNorm.{part}"), config.hidden_size);
    let epsilon = config.layer_norm_eps.unwrap_or(1e-12);
    Ok(Norm { gain: vector("weight")?, bias: vector("bias")?, epsilon })
}

impl Embeddings {
    fn new(config: &Config, weights: &Weights) -> Result<Self> {
        let width = config.hidden_size;
        Ok(Self {
            words: weights.matrix("embeddings.word_embeddings.weight", None, width)?,
            positions: weights.table("embeddings.position_embeddings.weight", width)?,
            types: weights.table("embeddings.token_type_embeddings.weight", width)?,
            norm: norm(config, weights, "embeddings")?,
        })
    }

    fn apply(&self, input: &Input, states: &mut Vec<f32>) -> Result<()> {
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

impl Layer {
    fn new(config: &Config, weights: &Weights, index: usize) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let linear = |parts: &[&str], outputs, inputs| -> Result<Linear> {
            let (mut qkv, mut biases) = (Matrix::with_columns(inputs), Vec::new());
            for part in parts {
                let (matrix, bias) = weights.linear(&name(part), outputs, inputs)?;
                qkv.append(matrix);
                biases.extend(bias);
            }
            Ok(Linear::new(&qkv, biases))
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

    /// Advances the states of the first `kept` tokens, and drops the others.
    fn apply(&self, heads: Heads, inner_width: usize, kept: usize, buffers: &mut Buffers) {
        let Buffers { states, qkv, attended, inner, attention, scratch } = buffers;
        let width = heads.total_width();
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
        attention.apply(heads, qkv, attended);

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
        let layers = (0..config.num_hidden_layers).map(|index| Layer::new(&config, weights, index));
        Ok(Self {
            heads: config.heads(),
            inner_width: config.intermediate_size,
            layers: layers.collect::<Result<_>>()?,
            embeddings: Embeddings::new(&config, weights)?,
            buffers: Buffers::default(),
        })
    }

    pub fn width(&self) -> usize {
        self.heads.total_width()
    }
}

impl Runtime for Encoder {
    fn max_tokens(&self) -> usize {
        MAX_TOKENS.min(self.embeddings.positions.len() / self.width())
    }

    fn run(&mut self, input: &Input, first_only: bool) -> Result<(&[f32], usize)> {
        let tokens = input.ids.len();
        assert!((1..=self.max_tokens()).contains(&tokens), "a window of {tokens} tokens");
        self.embeddings.apply(input, &mut self.buffers.states)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let kept = if first_only && index + 1 == self.layers.len() { 1 } else { tokens };
            layer.apply(self.heads, self.inner_width, kept, &mut self.buffers);
        }
        Ok((&self.buffers.states, self.width()))
    }
}
