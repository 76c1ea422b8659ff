//! A learned sparse encoder, as in SPLADE (Formal et al., 2021): a masked-language-model head scores
//! the whole vocabulary at each token, and a term's impact is log(1 + ReLU) of its best score.

use crate::{
    Encoder, Runtime, Tokenizer, Weights,
    tokenizer::{Template, capacity, windows},
};
use citelet_document::Result;
use citelet_kernels::{Linear, Norm, Scratch, WIDTH_STEP, gelu, normalize};

/// The scores of so many tokens are held at a time.
const BLOCK: usize = 16;
/// Trained models keep a passage to about 200 terms. This bounds one that does not.
const MAX_TERMS: usize = 256;

pub struct SparseEncoder {
    tokenizer: Box<dyn Tokenizer>,
    template: Template,
    capacity: usize,
    encoder: Encoder,
    transform: Linear,
    norm: Norm,
    decoder: Linear,
    vocabulary: usize,
}

impl SparseEncoder {
    pub fn new(
        tokenizer: Box<dyn Tokenizer>,
        config_json: &str,
        weights: &Weights,
        window: usize,
    ) -> Result<Self> {
        let (encoder, template) = (Encoder::new(config_json, weights)?, tokenizer.template(false)?);
        let capacity = capacity(window.min(encoder.max_tokens()), template.special_tokens())?;
        let width = encoder.width();
        let (transform, bias) = weights.linear("cls.predictions.transform.dense", width, width)?;
        let transform = Linear::new(&transform, bias);
        // A checkpoint saves tied tensors under one of their two names.
        let either = |own, tied| if weights.has(own) { own } else { tied };
        let name = either("cls.predictions.decoder.weight", "embeddings.word_embeddings.weight");
        let mut decoder = weights.matrix(name, None, width)?;
        let vocabulary = decoder.rows();
        let name = either("cls.predictions.decoder.bias", "cls.predictions.bias");
        let mut bias = weights.vector(name, vocabulary)?;
        while !decoder.rows().is_multiple_of(WIDTH_STEP) {
            decoder.push(&vec![0.0; width]);
            bias.push(0.0);
        }
        let norm = encoder.norm(weights, "cls.predictions.transform")?;
        let decoder = Linear::new(&decoder, bias);
        Ok(Self { tokenizer, template, capacity, encoder, transform, norm, decoder, vocabulary })
    }

    /// The text's terms with their impacts, the weightiest first.
    pub fn encode(&mut self, text: &str) -> Result<Vec<(String, f32)>> {
        let padded = self.vocabulary.next_multiple_of(WIDTH_STEP);
        let (mut best, mut scores) = (vec![0.0_f32; padded], vec![0.0; BLOCK * padded]);
        let mut scratch = Scratch::default();
        for window in windows(&self.tokenizer.tokens(text)?, self.capacity) {
            let (states, width) = self.encoder.run(&self.template.fill(&[window]), false)?;
            let mut hidden = vec![0.0; states.len()];
            self.transform.apply(states, &mut hidden, &mut scratch);
            gelu(&mut hidden);
            normalize(&self.norm, &mut hidden, &vec![0.0; states.len()]);
            for block in hidden.chunks(BLOCK * width) {
                let scores = &mut scores[..block.len() / width * padded];
                self.decoder.apply(block, scores, &mut scratch);
                for row in scores.chunks_exact(padded) {
                    best.iter_mut().zip(row).for_each(|(best, score)| *best = best.max(*score));
                }
            }
        }
        // The bits of positive floats are in their order.
        let positive = (0..).zip(&best[..self.vocabulary]).filter(|(_, score)| **score > 0.0);
        let mut terms = Vec::from_iter(positive.map(|(id, score)| (score.to_bits(), id)));
        terms.sort_unstable();
        let named = |&(bits, id)| Some((self.tokenizer.token(id)?, f32::from_bits(bits).ln_1p()));
        Ok(terms.iter().rev().filter_map(named).take(MAX_TERMS).collect())
    }
}
