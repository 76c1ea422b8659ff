//! How the text of cells is compared.

use crate::text::fold;

/// The words of a text, without case, accents, punctuation or a plural's ending. Stemming would go
/// too far: "Accounts" and "Accounting" can be two departments.
pub fn key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for word in fold(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !key.is_empty() {
            key.push(' ');
        }
        let has_es = ["xes", "sses", "ches", "shes"].iter().any(|end| word.ends_with(end));
        match (word.strip_suffix("ies"), word.strip_suffix('s')) {
            (Some(stem), _) if stem.len() > 2 => key.extend([stem, "y"]),
            _ if has_es => key.push_str(&word[..word.len() - 2]),
            (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => key.push_str(stem),
            _ => key.push_str(word),
        }
    }
    key
}

/// Whether one key has the other as a run of whole words.
pub fn has_words(key: &str, words: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        let (before, after) = (&key[..at], &key[at + words.len()..]);
        (before.is_empty() || before.ends_with(' ')) && (after.is_empty() || after.starts_with(' '))
    };
    !words.is_empty() && key.match_indices(words).any(is_whole)
}

/// Whether a cell is empty, or says that it has no value.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "--", "n/a", "null", "nan"]
        .iter()
        .any(|mark| mark.eq_ignore_ascii_case(cell))
}
