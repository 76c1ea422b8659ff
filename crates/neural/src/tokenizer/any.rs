use super::{interface::Tokenizer, template::Template};
use crate::errors::unusable_tokenizer;
use citelet_document::Result;
use std::str::FromStr;

/// Whatever a `tokenizer.json` describes.
pub struct AnyTokenizer(tokenizers::Tokenizer);

impl AnyTokenizer {
    pub fn new(json: &str) -> Result<Self> {
        // The parsed vocabulary takes many times its text. A wrong guess costs only speed.
        crate::memory::reserve_heap(json.len().saturating_mul(24));
        let mut tokenizer = tokenizers::Tokenizer::from_str(json).map_err(unusable_tokenizer)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(unusable_tokenizer)?;
        tokenizer.set_encode_special_tokens(true);
        Ok(Self(tokenizer))
    }
}

impl Tokenizer for AnyTokenizer {
    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, false).map_err(unusable_tokenizer)?.get_ids().to_vec())
    }

    fn template(&self, pair: bool) -> Result<Template> {
        Template::of(self.0.get_post_processor(), pair)
    }

    fn token(&self, id: u32) -> Option<String> {
        self.0.id_to_token(id)
    }

    fn id(&self, token: &str) -> Option<u32> {
        self.0.token_to_id(token)
    }
}
