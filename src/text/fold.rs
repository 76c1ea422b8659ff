//! Case, accent and width folding. A composed and a decomposed spelling fold alike.

use crate::site_module::IS_SITE_MODULE;
use std::{
    borrow::Cow,
    ops::RangeInclusive,
    sync::{LazyLock, OnceLock},
};

// DECOMPOSITIONS has a line for each character of DECOMPOSED.
include!(concat!(env!("OUT_DIR"), "/unicode.rs"));

/// Whether `c` belongs to the character before it.
pub fn is_mark(c: char) -> bool {
    match c as u32 {
        ..0x300 => false,
        // The vowels and finals of decomposed Hangul, and the half-width voicing marks of kana.
        0x1160..=0x11ff | 0xff9e | 0xff9f => true,
        code => MARK_EDGES.partition_point(|&edge| u32::from(edge) <= code) % 2 == 1,
    }
}

/// Soft hyphens, joiners and the like, which sit inside a word without changing it.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{640}')
}

pub fn is_raised_digit(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

fn is_accent(c: char) -> bool {
    let in_accent_block = matches!(
        c,
        '\u{300}'..='\u{36f}' | '\u{483}'..='\u{6ff}' | '\u{93c}' | '\u{1ab0}'..='\u{20ff}' | '\u{fe00}'..='\u{fe2f}'
    );
    in_accent_block && is_mark(c)
}

/// Unicode's NFKD of a character. A site's module borrows the browser's, in place of the table.
pub static HOST_NFKD: OnceLock<fn(char) -> String> = OnceLock::new();

fn decomposition(c: char) -> Option<Cow<'static, str>> {
    if IS_SITE_MODULE {
        let is_listed = DECOMPOSED.iter().any(|range| range.contains(&c));
        let nfkd = HOST_NFKD.get().filter(|_| is_listed && (c.is_alphanumeric() || is_mark(c)))?;
        return Some(nfkd(c).into());
    }
    static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| DECOMPOSITIONS.split('\n').collect());
    let mut before = 0;
    for range in DECOMPOSED {
        let offset = |c: char| c as usize - *range.start() as usize;
        if range.contains(&c) {
            return Some(LINES[before + offset(c)])
                .filter(|parts| !parts.is_empty())
                .map(Cow::from);
        }
        before += offset(*range.end()) + 1;
    }
    None
}

pub fn fold(word: &str) -> String {
    let mut folded = String::new();
    fold_into(word, &mut folded);
    folded
}

/// Replaces the content of `out`.
pub fn fold_into(word: &str, out: &mut String) {
    out.clear();
    if word.is_ascii() {
        out.push_str(word);
        out.make_ascii_lowercase();
        return;
    }
    for c in word.chars() {
        match decomposition(c) {
            Some(parts) => {
                parts.chars().filter(|&part| part != ' ').for_each(|part| push_folded(part, out))
            }
            None => push_folded(c, out),
        }
    }
}

fn push_folded(c: char, out: &mut String) {
    match c.to_lowercase().next().unwrap_or(c) {
        // Й is a letter of its own, which Russian endings depend on.
        '\u{306}' if out.ends_with('и') => {
            out.pop();
            out.push('й');
        }
        c if is_accent(c) || is_invisible(c) => {}
        'ß' => out.push_str("ss"),
        'æ' => out.push_str("ae"),
        'œ' => out.push_str("oe"),
        'ø' => out.push('o'),
        'đ' | 'ð' => out.push('d'),
        'ł' => out.push('l'),
        'ı' => out.push('i'),
        'ς' => out.push('σ'),
        'ى' | 'ی' => out.push('ي'),
        'ک' => out.push('ك'),
        c @ ('٠'..='٩' | '۰'..='۹') => out.push(char::from(b'0' + (c as u8 & 0xf))),
        c @ '०'..='९' => out.push(char::from(b'0' + (c as u32 - '०' as u32) as u8)),
        c @ '가'..='힣' => push_jamo(c as u32 - '가' as u32, out),
        c => out.push(c),
    }
}

fn push_jamo(syllable: u32, out: &mut String) {
    let last = (!syllable.is_multiple_of(28)).then_some(0x11a7 + syllable % 28);
    let letters = [Some(0x1100 + syllable / 588), Some(0x1161 + syllable % 588 / 28), last];
    out.extend(letters.into_iter().flatten().filter_map(char::from_u32));
}
