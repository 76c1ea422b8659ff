//! Numbers and dates, each in one usual form however it is written: `3400000`, `2025-03-14`.

mod cursor;
mod dates;
mod digits;
mod lexicon;
mod words;

pub use cursor::{Cursor, value_of};

use super::{spelling::Alias, tokens::Token};

/// Adds the aliases of the value that starts with this word, and returns where that value ends.
pub fn read(text: &str, word: &Token, aliases: &mut Vec<Alias>) -> usize {
    let cursor = Cursor { text, at: word.range.start };
    let is_digits = word.folded.as_bytes()[0].is_ascii_digit();
    if !is_digits && lexicon::meaning(word.folded).is_none() {
        return 0;
    }
    let read = if is_digits { digits::read } else { words::read };
    dates::read(cursor, aliases).or_else(|| read(cursor, aliases)).unwrap_or(0)
}
