use crate::{
    Encoder, Input, Runtime, Tokenizer, Weights,
    errors::ModelError,
    tokenizer::{Template, capacity, windows},
};
use citelet_document::Result;
use citelet_kernels::plain::{Linear, Scratch};

/// BERT's head, which reads the first token.
struct Classifier {
    pooler: Linear,
    weights: Vec<f32>,
    bias: f32,
}

impl Classifier {
    fn logit(&self, state: &[f32]) -> f32 {
        let mut pooled = vec![0.0; self.weights.len()];
        self.pooler.apply(state, &mut pooled, &mut Scratch::default());
        pooled.iter().zip(&self.weights).map(|(x, w)| x.tanh() * w).sum::<f32>() + self.bias
    }
}

/// A cross-encoder: it reads a question with a passage, and gives one score.
pub struct Reranker {
    tokenizer: Box<dyn Tokenizer>,
    template: Template,
    runtime: Box<dyn Runtime>,
    /// `None` where the runtime gives the score itself.
    classifier: Option<Classifier>,
    window: usize,
}

impl Reranker {
    /// On the fused encoder.
    pub fn new(
        tokenizer: Box<dyn Tokenizer>,
        config_json: &str,
        weights: &Weights,
        window: usize,
    ) -> Result<Self> {
        let encoder = Encoder::new(config_json, weights)?;
        let width = encoder.width();
        if let (count @ 2.., _) = weights.shape("classifier.weight")? {
            return Err(ModelError::Labels { count }.into());
        }
        let (pooler, pooler_bias) = weights.linear("pooler.dense", width, width)?;
        let classifier = Some(Classifier {
            pooler: Linear::new(&pooler, pooler_bias),
            weights: weights.vector("classifier.weight", width)?,
            bias: weights.vector("classifier.bias", 1)?[0],
        });
        Ok(Self { classifier, ..Self::whole(tokenizer, Box::new(encoder), window)? })
    }

    /// On a runtime that runs the model's head too.
    pub fn whole(
        tokenizer: Box<dyn Tokenizer>,
        runtime: Box<dyn Runtime>,
        window: usize,
    ) -> Result<Self> {
        let (template, window) = (tokenizer.template(true)?, window.min(runtime.max_tokens()));
        Ok(Self { template, tokenizer, runtime, classifier: None, window })
    }

    /// The query gets at most half of each.
    pub fn windows(&self, query: &str, passage: &str) -> Result<Vec<Input>> {
        let capacity = capacity(self.window, self.template.special_tokens())?;
        let (mut query, passage) = (self.tokenizer.tokens(query)?, self.tokenizer.tokens(passage)?);
        query.truncate(capacity / 2);
        let fill = |window| self.template.fill(&[&query, window]);
        Ok(windows(&passage, capacity - query.len()).map(fill).collect())
    }

    /// The logit of a passage's best window, from the first row of each.
    pub fn finish(&self, windows: &[Input], firsts: &[f32]) -> Result<f32> {
        let mut best = f32::NEG_INFINITY;
        for row in firsts.chunks(firsts.len() / windows.len()) {
            best = best.max(match (&self.classifier, row) {
                (Some(classifier), _) => classifier.logit(row),
                (None, &[logit]) => logit,
                (None, _) => return Err(ModelError::Labels { count: row.len() }.into()),
            });
        }
        if best.is_finite() { Ok(best) } else { Err(ModelError::ScoreNotFinite.into()) }
    }

    pub fn score(&mut self, query: &str, passage: &str) -> Result<f32> {
        let (windows, mut firsts) = (self.windows(query, passage)?, Vec::new());
        for input in &windows {
            let (states, width) = self.runtime.run(input, true)?;
            firsts.extend_from_slice(&states[..width]);
        }
        self.finish(&windows, &firsts)
    }
}
