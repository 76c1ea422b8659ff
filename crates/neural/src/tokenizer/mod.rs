//! Two tokenizers, both from the `tokenizers` library. BERT's is put together from its parts, which
//! leaves out the regular expression engines and tables that are most of the library's size.

mod any;
mod bert;
mod interface;
mod template;

pub use any::AnyTokenizer;
pub use bert::BertTokenizer;
pub use interface::Tokenizer;
pub use template::{Input, Template};

/// How many of a text's own tokens a window holds, beside those that are `reserved`.
pub(crate) fn capacity(window: usize, reserved: usize) -> citelet_document::Result<usize> {
    match window.saturating_sub(reserved) {
        0 => Err(crate::errors::ModelError::Window { tokens: window }.into()),
        capacity => Ok(capacity),
    }
}

/// Splits `tokens` into the fewest windows of at most `capacity`, of near equal length, and at least one.
pub(crate) fn windows(tokens: &[u32], capacity: usize) -> impl Iterator<Item = &[u32]> {
    let count = tokens.len().div_ceil(capacity).max(1);
    let (length, longer) = (tokens.len() / count, tokens.len() % count);
    let start = move |index: usize| index * length + index.min(longer);
    (0..count).map(move |index| &tokens[start(index)..start(index + 1)])
}
