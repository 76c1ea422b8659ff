//! Token counts without the model's vocabulary. docs/answers.md compares them with real ones.

use crate::text::reads_as_english;

/// How many tokens a chat model makes of `text`, erring on the high side. Lines are costed apart,
/// so a text costs no more than the sum of its lines.
pub fn estimate_tokens(text: &str) -> usize {
    text.split_inclusive('\n').map(line_cost).sum::<f32>().ceil() as usize
}

/// `text` if it fits, else its beginning and an ellipsis.
pub fn clip(text: &str, tokens: usize) -> String {
    let mut kept = text.len();
    loop {
        let cost = estimate_tokens(&text[..kept]);
        if kept == text.len() && cost <= tokens {
            return text.into();
        }
        if kept == 0 || cost + 2 <= tokens {
            return format!("{}…", text[..kept].trim_end());
        }
        let share = tokens.saturating_sub(2) as f64 / cost.max(1) as f64;
        kept = text.floor_char_boundary(((kept as f64 * share) as usize).min(kept - 1));
    }
}

fn line_cost(line: &str) -> f32 {
    // Vocabularies hold most English words whole, and cut those of other languages into pieces.
    let letters_per_token = if reads_as_english(line) { 4.6 } else { 2.7 };
    let mut cost = 0.0;
    let mut rest = line;
    let mut previous = '\n';
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        if c.is_ascii_alphabetic() {
            length = letters_before_case_change(rest.as_bytes());
            cost += letters_cost(&rest[..length], previous, letters_per_token);
        } else if c == ' ' {
            length = rest.bytes().take_while(|&byte| byte == b' ').count();
            // One space joins the word after it, but never a digit.
            let joins = !rest[length..].starts_with(|next: char| next.is_ascii_digit());
            cost += (length - usize::from(joins)).div_ceil(8) as f32;
        } else {
            cost += character_cost(c);
        }
        previous = c;
        rest = &rest[length..];
    }
    cost
}

/// The length of the leading run of letters, which ends where lower case turns to upper.
fn letters_before_case_change(bytes: &[u8]) -> usize {
    let goes_on = |pair: &&[u8]| {
        pair[1].is_ascii_lowercase()
            || (pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase())
    };
    1 + bytes.windows(2).take_while(goes_on).count()
}

fn letters_cost(letters: &str, previous: char, letters_per_token: f32) -> f32 {
    let is_capitals = letters.as_bytes().get(1).is_some_and(u8::is_ascii_uppercase);
    // Hashes, keys and encoded data.
    let is_noise = letters.len() > 24 || (previous.is_ascii_alphanumeric() && letters.len() < 5);
    let rate = match () {
        () if is_noise || (is_capitals && previous.is_ascii_alphanumeric()) => 1.4,
        () if is_capitals => 2.0,
        () if letters.starts_with(char::is_uppercase) => letters_per_token.min(3.6),
        () => letters_per_token,
    };
    (letters.len() as f32 / rate).max(1.0)
}

fn character_cost(c: char) -> f32 {
    match c {
        '\0'..='\u{24f}' | '\u{2010}'..='\u{2026}' => 1.0,
        // Cyrillic.
        '\u{400}'..='\u{4ff}' => 0.7,
        // Greek, Hebrew, Arabic, Devanagari and Thai.
        '\u{370}'..='\u{3ff}' | '\u{590}'..='\u{6ff}' => 1.25,
        '\u{900}'..='\u{97f}' | '\u{e00}'..='\u{e7f}' => 1.3,
        // Kana and full-width punctuation.
        '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ff20}' => 1.3,
        // Vietnamese vowels, Han and Hangul.
        '\u{1e00}'..='\u{1eff}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => 2.0,
        // At worst a tokenizer falls back on bytes.
        _ => c.len_utf8() as f32,
    }
}
