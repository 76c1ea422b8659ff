//! Gives each section whose heading has no id a text fragment, which browsers scroll to as well.

use crate::limits;
use citelet_document::{Block, BlockKind};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// Enough to tell two sections of one name apart.
const WORDS: usize = 5;

pub fn starts_no_section(_: &Block, next: &Block) -> bool {
    next.kind != BlockKind::Heading
}

/// Up to the first sign that a reader may have added, such as a list's number or a table's bar.
fn opening_words(block: &Block) -> String {
    let is_word = |word: &&str| word.chars().all(char::is_alphabetic);
    let words = block.text.lines().next().unwrap_or_default().split(' ').take_while(is_word);
    Vec::from_iter(words.take(WORDS)).join(" ")
}

/// The heading's text, where the section's first words follow it. A table of contents has it too.
fn fragment(section: &[Block]) -> String {
    let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let heading = format!(":~:text={}", encoded(&section[0].text));
    let next = section.get(1).map(opening_words).filter(|words| !words.is_empty());
    let whole = next.map(|words| format!("{heading},-{}", encoded(&words)));
    whole.filter(|whole| whole.len() <= limits::LABEL_BYTES).unwrap_or(heading)
}

pub fn add(blocks: &mut [Block]) {
    for (number, section) in blocks.chunk_by_mut(starts_no_section).enumerate() {
        let first = &section[0];
        // The first heading is the top of the page.
        if number > 0 && first.kind == BlockKind::Heading && first.place.anchor.is_none() {
            let anchor = Some(fragment(section)).filter(|own| own.len() <= 4 * limits::LABEL_BYTES);
            section.iter_mut().for_each(|block| block.place.anchor.clone_from(&anchor));
        }
    }
}
