//! The notations in which readers say how a cell looks. docs/notation.md lists them.

use std::ops::Range;

pub const HIDDEN: &str = "[hidden]";
const SHARED: &str = " (shared)";
pub const STRUCK: &str = "~~";
/// Starts the stored value, where a sheet shows less of it.
const STORED: &str = " (=";

/// Whether a row or a cell may have a notation. Few do.
pub fn are_in(text: &str) -> bool {
    text.contains(['[', '(', '~', '<'])
        && [HIDDEN, SHARED, STRUCK, STORED, " <"].iter().any(|mark| text.contains(mark))
}

/// Whether the cell says again the amount of a merged cell that covers it.
pub fn is_shared(cell: &str) -> bool {
    cell.trim_end_matches(HIDDEN).trim_end().ends_with(SHARED)
}

pub fn has_struck_text(cell: &str) -> bool {
    cell.matches(STRUCK).count() >= 2
}

/// Whether these bytes of the text lie within a pair of marks.
pub fn is_struck(text: &str, range: &Range<usize>) -> bool {
    text[..range.start].matches(STRUCK).count() % 2 == 1 && text[range.end..].contains(STRUCK)
}

/// What counts of a cell: not what is struck out, nor a link's address, nor the marks themselves.
pub fn value(cell: &str) -> String {
    let step = if has_struck_text(cell) { 2 } else { 1 };
    let kept = cell.split(STRUCK).step_by(step).collect::<Vec<_>>().join(" ").replace(HIDDEN, "");
    let is_address =
        |word: &str| word.starts_with('<') && word.ends_with('>') && word.contains(':');
    let words = kept.split_whitespace().enumerate();
    let words: Vec<_> = words.filter(|&(at, word)| at == 0 || !is_address(word)).collect();
    let text = words.iter().map(|word| word.1).collect::<Vec<_>>().join(" ");
    let text = text.strip_suffix(SHARED).unwrap_or(&text);
    let stored = text.split_once(STORED).and_then(|(_, rest)| rest.strip_suffix(')'));
    let is_number = |stored: &&str| stored.contains(|c: char| c.is_ascii_digit());
    stored.filter(is_number).unwrap_or(text).into()
}
