use crate::{
    Encoder, Runtime, Tokenizer, Weights,
    errors::ModelError,
    tokenizer::{Template, windows},
};
use citelet_document::Result;
use citelet_kernels::plain::{Linear, Scratch};

/// A cross-encoder: BERT reads a question with a passage, and a classifier reads its first token.
pub struct Reranker {
    tokenizer: Box<dyn Tokenizer>,
    template: Template,
    encoder: Encoder,
    pooler: Linear,
    classifier: Vec<f32>,
    bias: f32,
}

impl Reranker {
    pub fn new(
        tokenizer: Box<dyn Tokenizer>,
        config_json: &str,
        weights: &Weights,
    ) -> Result<Self> {
        let encoder = Encoder::new(config_json, weights)?;
        let width = encoder.width();
        let (pooler, pooler_bias) = weights.linear("pooler.dense", width, width)?;
        Ok(Self {
            template: tokenizer.template(true)?,
            tokenizer,
            encoder,
            pooler: Linear::new(&pooler, pooler_bias),
            classifier: weights.vector("classifier.weight", width)?,
            bias: weights.vector("classifier.bias", 1)?[0],
        })
    }

    /// The logit of the passage's best window. The query gets at most half of each window.
    pub fn score(&mut self, query: &str, passage: &str) -> Result<f32> {
        let capacity = self.encoder.max_tokens().saturating_sub(self.template.special_tokens());
        if capacity == 0 {
            return Err(ModelError::RerankerWindow.into());
        }
        let mut query = self.tokenizer.tokens(query)?;
        query.truncate(capacity / 2);
        let mut pooled = vec![0.0; self.encoder.width()];
        let mut best = f32::NEG_INFINITY;
        for window in windows(&self.tokenizer.tokens(passage)?, capacity - query.len()) {
            let (states, width) = self.encoder.run(&self.template.fill(&[&query, window]), true)?;
            self.pooler.apply(&states[..width], &mut pooled, &mut Scratch::default());
            let logit: f32 = pooled.iter().zip(&self.classifier).map(|(x, w)| x.tanh() * w).sum();
            best = best.max(logit + self.bias);
        }
        if best.is_finite() { Ok(best) } else { Err(ModelError::ScoreNotFinite.into()) }
    }
}
