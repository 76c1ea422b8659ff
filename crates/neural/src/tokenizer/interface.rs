use super::template::Template;
use citelet_document::Result;

/// Neither cuts nor pads, whatever its file asks, and takes a "[SEP]" in a text as text.
pub trait Tokenizer {
    /// Without special tokens.
    fn tokens(&self, text: &str) -> Result<Vec<u32>>;
    /// For one text, or for a pair.
    fn template(&self, pair: bool) -> Result<Template>;
    fn token(&self, id: u32) -> Option<String>;
    fn id(&self, token: &str) -> Option<u32>;
}
