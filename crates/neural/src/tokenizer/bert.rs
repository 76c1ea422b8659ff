use super::{interface::Tokenizer, template::Template};
use crate::errors::unusable_tokenizer;
use citelet_document::Result;
use serde::Deserialize;
use tokenizers::{
    Model, NormalizedString, Normalizer, OffsetReferential, OffsetType, PostProcessorWrapper,
    PreTokenizedString, PreTokenizer, models::wordpiece::WordPiece, normalizers::BertNormalizer,
    pre_tokenizers::bert::BertPreTokenizer,
};

#[derive(Deserialize)]
pub struct BertTokenizer {
    added_tokens: Vec<AddedToken>,
    normalizer: Normalization,
    pre_tokenizer: BertPreTokenizer,
    post_processor: Option<PostProcessorWrapper>,
    model: WordPiece,
}

/// By itself, the library's type does not check the name under which it is saved.
#[derive(Deserialize)]
#[serde(tag = "type")]
enum Normalization {
    BertNormalizer(BertNormalizer),
}

#[derive(Deserialize)]
struct AddedToken {
    special: bool,
}

impl BertTokenizer {
    /// `None` for a file that describes another tokenizer, or adds words to BERT's.
    pub fn new(json: &str) -> Option<Self> {
        let tokenizer: Self = serde_json::from_str(json).ok()?;
        tokenizer.added_tokens.iter().all(|token| token.special).then_some(tokenizer)
    }

    fn split(&self, text: &str) -> tokenizers::Result<Vec<u32>> {
        let mut normalized = NormalizedString::from(text);
        let Normalization::BertNormalizer(normalizer) = &self.normalizer;
        normalizer.normalize(&mut normalized)?;
        let mut words = PreTokenizedString::from(normalized);
        self.pre_tokenizer.pre_tokenize(&mut words)?;
        let mut ids = Vec::new();
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            ids.extend(self.model.tokenize(word)?.iter().map(|token| token.id));
        }
        Ok(ids)
    }
}

impl Tokenizer for BertTokenizer {
    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        self.split(text).map_err(unusable_tokenizer)
    }

    fn template(&self, pair: bool) -> Result<Template> {
        Template::of(self.post_processor.as_ref(), pair)
    }

    fn token(&self, id: u32) -> Option<String> {
        self.model.id_to_token(id)
    }

    fn id(&self, token: &str) -> Option<u32> {
        self.model.token_to_id(token)
    }
}
