//! What folding loses of how a word was written, as a few signs: `user_token` has `_`, and
//! `userToken` has `A`. The index keeps them, so that the form that was typed can rank first.

use super::tokens::is_connector;
use std::ops::Range;

/// After a dash, as in `--force`.
pub const FLAG: char = '!';
const HUMP: char = 'A';
pub const UMLAUT: char = '~';
/// An alias's spelling starts with this.
pub const ALIAS: char = '=';
/// The spelling of an alias that is only a part of what is written, as a month is of a date.
pub const IMPLIED: &str = "=+";
pub const ADDRESS: &str = "<";

pub struct Alias {
    pub folded: String,
    pub range: Range<usize>,
    pub is_implied: bool,
}

impl Alias {
    pub fn new(folded: String, range: Range<usize>) -> Self {
        Self { folded, range, is_implied: false }
    }

    /// Its punctuation tells "14 March 2025" from "March 14, 2025" and "14/03/2025".
    pub fn spelling(&self, text: &str) -> String {
        if self.is_implied {
            return IMPLIED.to_owned();
        }
        let mut spelling = String::from(ALIAS);
        for c in text[self.range.clone()].chars().filter(|c| !c.is_alphanumeric()) {
            add(if c.is_whitespace() { ' ' } else { c }, &mut spelling);
        }
        spelling
    }
}

fn add(sign: char, spelling: &mut String) {
    if !has(spelling, sign) {
        spelling.push(sign);
    }
}

pub fn has(text: &str, sign: char) -> bool {
    text.chars().any(|own| own == sign)
}

/// What follows the first `piece` in `text`. A search by `str` is 1 KB more in the search module.
pub fn after<'a>(text: &'a str, piece: &str) -> Option<&'a str> {
    (0..=text.len()).find_map(|at| text.get(at..)?.strip_prefix(piece))
}

pub fn of_token(before: &str, typed: &str, folded: &str, spelling: &mut String) {
    // At the start of a line, one dash is more often a list's.
    if let [.., b' ' | b'`' | b'[' | b'(' | b'|' | b'-', b'-'] = before.as_bytes()
        && !before.trim_end_matches('-').ends_with(char::is_alphanumeric)
        && typed.as_bytes()[0].is_ascii_alphabetic()
    {
        spelling.push(FLAG);
    }
    if typed == folded {
        return;
    }
    let mut previous = ' ';
    for c in typed.chars() {
        match c {
            'a'..='z' | '0'..='9' => {}
            '‐' | '‑' => add('-', spelling),
            'ä' | 'ö' | 'ü' | 'å' | 'ø' | 'Ä' | 'Ö' | 'Ü' | 'Å' | 'Ø' | '\u{308}' | '\u{30a}' => {
                add(UMLAUT, spelling)
            }
            _ if is_connector(c) && !has(folded, c) => add(c, spelling),
            _ if c.is_uppercase() && previous.is_lowercase() => add(HUMP, spelling),
            _ => {}
        }
        previous = c;
    }
}

/// Whether `written` is what was `typed`. People leave out capitals, accents and a flag's dashes,
/// so those tell the two apart only if they were typed.
pub fn is_as_typed(written: &str, typed: &str) -> bool {
    let counts = |&sign: &char| !matches!(sign, FLAG | HUMP | UMLAUT) || has(typed, sign);
    written.chars().filter(counts).eq(typed.chars())
}

/// "koeln" for `Köln`, and "aarhus" for `Århus`. `typed` is in any case.
pub fn with_digraphs(typed: &str) -> String {
    let mut spelt = String::new();
    for c in typed.chars() {
        spelt.push(c);
        match c {
            'ä' | 'ö' | 'ü' | 'ø' | 'Ä' | 'Ö' | 'Ü' | 'Ø' | '\u{308}' => spelt.push('e'),
            'å' | 'Å' | '\u{30a}' => spelt.push('a'),
            _ => {}
        }
    }
    spelt
}

/// "koln" for "koeln". It stands for the word only where it is written with an umlaut, or else
/// "poet" would find "pot".
pub fn without_digraphs(folded: &str) -> String {
    let (mut plain, mut recent) = (String::new(), [' '; 2]);
    for c in folded.chars() {
        let is_second = match (recent, c) {
            // As in "Steuer" and "Quelle".
            (['a' | 'e' | 'q', 'u'], 'e') => false,
            ([_, 'a' | 'o' | 'u'], 'e') | ([_, 'a'], 'a') => true,
            _ => false,
        };
        plain.extend((!is_second).then_some(c));
        recent = if is_second { [' '; 2] } else { [recent[1], c] };
    }
    plain
}
