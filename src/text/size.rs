//! Lengths of text.

pub fn utf16_len(text: &str) -> u32 {
    text.chars().map(|c| c.len_utf16() as u32).sum()
}

pub fn skip_utf16(text: &str, units: u32) -> &str {
    let mut skipped = 0;
    text.trim_start_matches(|c: char| {
        skipped += c.len_utf16() as u32;
        skipped <= units
    })
}

/// About how many tokens an embedding model makes of `text`. It uses no vocabulary, so chunks
/// stay the same when the model changes.
pub fn word_pieces(text: &str) -> usize {
    /// Most English words up to this length are one token in BERT's vocabulary.
    const LETTERS_PER_PIECE: usize = 7;
    let mut pieces = 0;
    let mut run = 0;
    for c in text.chars() {
        let weight = match c {
            'a'..='z' | 'A'..='Z' => 1,
            '0'..='9' => 2,
            // Alphabets up to Thai. Vocabularies hold fewer of their words than of English ones.
            '\u{c0}'..='\u{1fff}' => 2,
            _ => {
                pieces += usize::div_ceil(run, LETTERS_PER_PIECE) + usize::from(!c.is_whitespace());
                run = 0;
                continue;
            }
        };
        run += weight;
    }
    pieces + run.div_ceil(LETTERS_PER_PIECE)
}
