//! PDFs draw right-to-left text in the order seen. This restores the order in which it is read.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

pub fn is_right_to_left(c: char) -> bool {
    c >= '\u{590}' && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

/// Joins glyphs that are given from left to right. A ligature's own letters are in reading order
/// already, so each glyph moves whole.
pub fn reading_order(glyphs: &[&str], right_to_left: bool) -> String {
    let class_of =
        |glyph: &&str| glyph.chars().find(|&c| is_right_to_left(c)).or(glyph.chars().next());
    let classes: String = glyphs.iter().map(|glyph| class_of(glyph).unwrap_or(' ')).collect();
    let base = if right_to_left { Level::rtl() } else { Level::ltr() };
    // Marks are drawn on either side of their letter, and must not be parted from the word.
    let classes = classes.replace(|c| c >= '\u{590}' && bidi_class(c) == BidiClass::NSM, "\u{5d0}");
    let info = ParagraphBidiInfo::new(&classes, Some(base));
    let levels = info.reordered_levels_per_char(0..classes.len());
    let text = ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| glyphs[index]);
    with_brackets_facing(text.collect())
}

/// Some files store a mirrored bracket as it looks, others as it is meant.
fn with_brackets_facing(text: String) -> String {
    let starts_word = |(at, _): (usize, &str)| {
        (at == 0 || text[..at].ends_with(' ')) && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    if !text.match_indices([')', ']']).any(starts_word) {
        return text;
    }
    let mirror = |c| match c {
        '(' => ')',
        ')' => '(',
        '[' => ']',
        ']' => '[',
        other => other,
    };
    text.chars().map(mirror).collect()
}
