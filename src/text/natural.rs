//! The order of a file manager.

use super::fold;

/// Sorts as the text does without case and accents, with its numbers by their values.
pub fn natural_key(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * text.len() + 8);
    for run in fold(text).as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8].iter().chain(digits));
        } else {
            key.extend(run);
        }
    }
    key.push(0);
    key.extend(text.as_bytes());
    key
}
