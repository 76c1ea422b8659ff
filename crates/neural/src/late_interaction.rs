//! Late interaction, as in ColBERT (Khattab and Zaharia, 2020): each token of the query takes the
//! passage's token that is most like it.

use crate::{
    Dense, Encoder, Input, Runtime, Tokenizer,
    dense::{dot, to_unit_length},
    errors::ModelError,
    tokenizer::{Template, capacity, windows},
};
use citelet_document::Result;
use serde::Deserialize;

const MASK: &str = "[MASK]";

/// How the model was trained to read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Markers {
    pub query_marker: String,
    pub passage_marker: String,
    /// A shorter query is filled up with masks, in whose places the model adds terms of its own.
    pub query_length: usize,
    pub attends_to_masks: bool,
}

pub struct TokenMatch {
    pub query: String,
    pub passage: String,
    pub cosine: f32,
}

pub struct Alignment {
    /// MaxSim, as a mean over the query's tokens, so that it does not grow with their number.
    pub score: f32,
    /// For the tokens of the query's text.
    pub matches: Vec<TokenMatch>,
}

pub struct LateInteraction {
    tokenizer: Box<dyn Tokenizer>,
    template: Template,
    encoder: Encoder,
    projection: Vec<Dense>,
    /// For a text's own tokens in one window.
    capacity: usize,
    markers: Markers,
}

impl LateInteraction {
    pub fn new(
        tokenizer: Box<dyn Tokenizer>,
        encoder: Encoder,
        projection: Vec<Dense>,
        window: usize,
        markers: Markers,
    ) -> Result<Self> {
        let template = tokenizer.template(false)?;
        let capacity = capacity(window.min(encoder.max_tokens()), template.special_tokens() + 1)?;
        Ok(Self { tokenizer, template, encoder, projection, capacity, markers })
    }

    fn id(&self, token: &str) -> Result<u32> {
        Ok(self.tokenizer.id(token).ok_or(ModelError::MissingMarker { token })?)
    }

    /// A unit vector for each token.
    fn vectors(&mut self, input: &Input) -> Result<Vec<Vec<f32>>> {
        let (states, width) = self.encoder.run(input, false)?;
        let project = |state: &[f32]| {
            let layers = &mut self.projection.iter();
            to_unit_length(layers.try_fold(state.to_vec(), |row, layer| layer.apply(&row))?)
        };
        states.chunks_exact(width).map(project).collect()
    }

    pub fn align(&mut self, query: &str, passages: &[String]) -> Result<Vec<Alignment>> {
        let (marker, mask) = (self.id(&self.markers.query_marker)?, self.id(MASK)?);
        let mut own = self.tokenizer.tokens(query)?;
        own.truncate(self.capacity);
        let mut input = self.template.fill(&[&[&[marker], &own[..]].concat()]);
        let first = 1 + input.ids.iter().position(|&id| id == marker).unwrap_or(0);
        let length = self.markers.query_length.min(self.encoder.max_tokens()).max(input.ids.len());
        if !self.markers.attends_to_masks {
            input.unattended = length - input.ids.len();
        }
        input.ids.resize(length, mask);
        input.types.resize(length, 0);
        let query = self.vectors(&input)?;

        let mut alignments = Vec::new();
        for passage in passages {
            let best = self.best_tokens(&query, passage)?;
            let name = |id| self.tokenizer.token(id).unwrap_or_default();
            let matches = own.iter().zip(best.iter().skip(first)).map(|(&id, &(cosine, other))| {
                TokenMatch { query: name(id), passage: name(other), cosine }
            });
            let score = best.iter().map(|(cosine, _)| cosine).sum::<f32>() / best.len() as f32;
            alignments.push(Alignment { score, matches: matches.collect() });
        }
        Ok(alignments)
    }

    /// For each of the query's vectors, its best cosine in any window, and that token.
    fn best_tokens(&mut self, query: &[Vec<f32>], passage: &str) -> Result<Vec<(f32, u32)>> {
        let marker = self.id(&self.markers.passage_marker)?;
        let mut best = vec![(-1.0, marker); query.len()];
        for window in windows(&self.tokenizer.tokens(passage)?, self.capacity) {
            let input = self.template.fill(&[&[&[marker], window].concat()]);
            for (vector, &id) in self.vectors(&input)?.iter().zip(&input.ids) {
                let token = self.tokenizer.token(id).unwrap_or_default();
                if matches!(token.as_bytes(), [only] if only.is_ascii_punctuation()) {
                    continue;
                }
                for (best, own) in best.iter_mut().zip(query) {
                    let cosine = dot(own, vector);
                    if cosine > best.0 {
                        *best = (cosine, id);
                    }
                }
            }
        }
        Ok(best)
    }
}
