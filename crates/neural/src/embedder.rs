use crate::{
    errors::ModelError,
    tokenizer::{Input, Template, Tokenizer, windows},
};
use citelet_document::Result;
use serde::Deserialize;

/// Runs an encoder over one window of tokens.
pub trait Runtime {
    fn max_tokens(&self) -> usize;
    /// The last layer's states, a row for each token, and their width. With `first_only`, rows after
    /// the first may be left out; a model that pools by itself returns one row.
    fn run(&mut self, input: &Input, first_only: bool) -> Result<(&[f32], usize)>;
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pooling {
    Mean,
    Cls,
}

pub struct Embedder {
    tokenizer: Box<dyn Tokenizer>,
    template: Template,
    runtime: Box<dyn Runtime>,
    pooling: Pooling,
    window: usize,
}

impl Embedder {
    /// `window` is the most tokens, special ones included, that the model was trained to read at once.
    pub fn new(
        tokenizer: Box<dyn Tokenizer>,
        runtime: Box<dyn Runtime>,
        pooling: Pooling,
        window: usize,
    ) -> Result<Self> {
        let window = window.min(runtime.max_tokens());
        Ok(Self { template: tokenizer.template(false)?, tokenizer, runtime, pooling, window })
    }

    /// A unit vector. A long text is read in several windows, each after `prefix`, which count in
    /// proportion to their tokens.
    pub fn embed(&mut self, prefix: &str, text: &str) -> Result<Vec<f32>> {
        let prefix = self.tokenizer.tokens(prefix.trim_end())?;
        let capacity = self.window.saturating_sub(self.template.special_tokens() + prefix.len());
        if capacity == 0 {
            return Err(ModelError::EmbedderWindow { tokens: self.window }.into());
        }
        let first_only = self.pooling == Pooling::Cls;
        let mut vector = Vec::new();
        for window in windows(&self.tokenizer.tokens(text)?, capacity) {
            let mut input = self.template.fill(&[&[&prefix, window].concat()]);
            if input.ids.is_empty() {
                input = Input { ids: vec![0], types: vec![0] };
            }
            let (states, width) = self.runtime.run(&input, first_only)?;
            let rows = if first_only { 1 } else { states.len() / width };
            let weight = input.ids.len() as f32 / rows as f32;
            vector.resize(width, 0.0);
            for row in states.chunks_exact(width).take(rows) {
                vector.iter_mut().zip(row).for_each(|(sum, x)| *sum += weight * x);
            }
        }
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(ModelError::DegenerateVector.into());
        }
        vector.iter_mut().for_each(|x| *x /= length);
        Ok(vector)
    }
}
