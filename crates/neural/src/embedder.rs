use crate::{
    Dense, Runtime,
    dense::to_unit_length,
    tokenizer::{Input, Template, Tokenizer, capacity, windows},
};
use citelet_document::Result;
use serde::Deserialize;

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
    /// Applied in turn to each window's pooled states.
    pub dense: Vec<Dense>,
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
        let template = tokenizer.template(false)?;
        Ok(Self { template, tokenizer, runtime, pooling, window, dense: Vec::new() })
    }

    /// A long text is read in several, each after `prefix`.
    pub fn windows(&self, prefix: &str, text: &str) -> Result<Vec<Input>> {
        let prefix = self.tokenizer.tokens(prefix.trim_end())?;
        let capacity = capacity(self.window, self.template.special_tokens() + prefix.len())?;
        let fill = |window: &[u32]| match self.template.fill(&[&[&prefix, window].concat()]) {
            input if input.ids.is_empty() => Input { ids: vec![0], types: vec![0], unattended: 0 },
            input => input,
        };
        Ok(windows(&self.tokenizer.tokens(text)?, capacity).map(fill).collect())
    }

    /// A text's unit vector, from the pooled states of its windows, which count in proportion to
    /// their tokens.
    pub fn finish(&self, windows: &[Input], pooled: &[f32]) -> Result<Vec<f32>> {
        let dense = if self.runtime.pools() { &[] } else { &self.dense[..] };
        let mut vector = Vec::new();
        for (input, row) in windows.iter().zip(pooled.chunks(pooled.len() / windows.len())) {
            let row = dense.iter().try_fold(row.to_vec(), |row, layer| layer.apply(&row))?;
            vector.resize(row.len(), 0.0);
            vector.iter_mut().zip(row).for_each(|(sum, x)| *sum += input.ids.len() as f32 * x);
        }
        to_unit_length(vector)
    }

    pub fn embed(&mut self, prefix: &str, text: &str) -> Result<Vec<f32>> {
        let (windows, first_only) = (self.windows(prefix, text)?, self.pooling == Pooling::Cls);
        let mut pooled = Vec::new();
        for input in &windows {
            let (states, width) = self.runtime.run(input, first_only)?;
            let rows = if first_only { 1 } else { states.len() / width };
            let mut sum = vec![0.0; width];
            for row in states.chunks_exact(width).take(rows) {
                sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += x);
            }
            pooled.extend(sum.iter().map(|sum| sum / rows as f32));
        }
        self.finish(&windows, &pooled)
    }
}
