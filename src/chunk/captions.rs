//! The lines that say what a table's numbers are: its caption, and its units.

use super::{same_page, size};
use crate::{Block, BlockKind, text::sentences};

/// In word pieces: the longest line with no full stop that is taken for a title.
const TITLE: usize = 20;
const TABLE_WORDS: [&str; 16] = [
    "table",
    "tab.",
    "tabelle",
    "tableau",
    "tabla",
    "tabela",
    "tabella",
    "tabel",
    "tabell",
    "cuadro",
    "taulukko",
    "таблица",
    "exhibit",
    "schedule",
    "表",
    "표",
];
const FIGURE_WORDS: [&str; 7] = ["fig", "abb", "illustr", "рис", "図", "图", "그림"];
const MULTIPLES: [&str; 18] = [
    "thousands",
    "millions",
    "billions",
    "lakhs",
    "crores",
    "tausend",
    "millionen",
    "milliarden",
    "mio",
    "mrd",
    "milliers",
    "milliards",
    "miles",
    "millones",
    "milhares",
    "milhões",
    "migliaia",
    "milioni",
];
const UNIT_SIGNS: [&str; 20] = [
    "'000", "’000", "$000", "£000", "€000", "000s", "$m)", "£m)", "€m)", "$bn", "£bn", "€bn",
    "teur)", "in teur", "t€", "k€", "тыс.", "млн", "単位", "单位",
];

/// "Table 3: …", or what the file marks as a caption and is not that of a figure.
pub fn is_caption(block: &Block) -> bool {
    if block.kind != BlockKind::Paragraph {
        return false;
    }
    let start = block.text[..block.text.floor_char_boundary(40)].to_lowercase();
    if block.level == Block::CAPTION {
        return !FIGURE_WORDS.iter().any(|word| start.starts_with(word));
    }
    TABLE_WORDS.iter().filter_map(|word| start.strip_prefix(word)).any(|rest| {
        let number = rest.split_whitespace().next().unwrap_or_default();
        let is_number = number.chars().take(3).any(|c| c.is_ascii_digit())
            || (rest.starts_with(' ') && number.chars().all(|c| "ivx.:".contains(c)));
        // "Table 3 shows …" is a sentence about it.
        let goes_on = block
            .text
            .split_whitespace()
            .nth(2)
            .is_some_and(|word| word.starts_with(char::is_lowercase));
        is_number && (number.ends_with([':', '.']) || !goes_on)
    })
}

/// "(in millions)", "Amounts in €'000".
pub fn states_units(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_singular = |word: &str| ["thousand", "million", "billion"].contains(&word);
    let follows_in = |at: usize| {
        words[at.saturating_sub(2)..at].iter().any(|word| ["in", "en", "em"].contains(word))
    };
    let follows_number =
        |at: usize| at > 0 && words[at - 1].ends_with(|c: char| c.is_ascii_digit());
    let is_bracketed = text.starts_with('(');
    UNIT_SIGNS.iter().any(|sign| text.contains(sign))
        || words.iter().enumerate().any(|(at, word)| {
            (MULTIPLES.contains(word) || is_singular(word))
                && (is_bracketed || follows_in(at))
                && !follows_number(at)
        })
}

/// What a paragraph above a table says of it: all, or its last sentence.
fn said_above(block: &Block) -> Option<&str> {
    let text = block.text.trim();
    if is_caption(block) {
        return Some(text);
    }
    let last = &text[sentences(text).pop().filter(|_| block.kind == BlockKind::Paragraph)?];
    let is_title = size(text) <= TITLE
        && text.contains(char::is_alphabetic)
        && !text.ends_with(['.', '!', '?', '。', ',', ';']);
    if is_title {
        Some(text)
    } else {
        (last.ends_with([':', '：']) || states_units(last)).then_some(last)
    }
}

/// The lines above the table that starts with `table`, from the nearest. Each is of one block.
pub fn above<'a>(before: &'a [Block], table: &Block) -> Vec<&'a str> {
    const MOST: usize = 3;
    let mut lines = Vec::new();
    for block in before.iter().rev().take(MOST) {
        // Only a real caption is followed over a page break.
        let is_near = same_page(&block.place, &table.place) || is_caption(block);
        let Some(line) = said_above(block).filter(|_| is_near) else { break };
        lines.push(line);
        if line.len() < block.text.trim().len() || line.ends_with(':') {
            break;
        }
    }
    lines
}

/// A remark such as "All amounts are in thousands" under a table.
pub fn is_units_note(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Paragraph | BlockKind::Note)
        && !block.text.ends_with(':')
        && size(&block.text) <= TITLE
        && states_units(&block.text)
}
