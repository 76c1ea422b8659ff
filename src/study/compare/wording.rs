//! A document as it is compared: sentences of words. Case, punctuation and layout are left out,
//! since those differ between a file and its PDF.

use crate::{
    BlockKind,
    context::cuts::is_list_item,
    study::text::Text,
    text::{is_mark, is_unspaced},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Each changes what a figure means, or answers a form. A tilde strikes text out.
const SIGNS: &str = "%‰<>≤≥=≠+±×§~☐☑☒✓✔✗✘";

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}')
}

pub type Vocabulary = FxHashMap<String, u32>;

pub struct Sentence {
    pub words: Range<usize>,
    pub bytes: Range<usize>,
    pub is_heading: bool,
    /// Where its number, such as "4.2" or "(b)", ends. With none, where it starts.
    pub label_end: usize,
}

#[derive(Default)]
pub struct Wording {
    /// By their numbers in the vocabulary.
    pub words: Vec<u32>,
    /// Each word's.
    pub bytes: Vec<Range<usize>>,
    pub sentences: Vec<Sentence>,
}

impl Wording {
    pub fn of(text: &Text, vocabulary: &mut Vocabulary) -> Self {
        let mut wording = Self::default();
        for paragraph in &text.paragraphs {
            let is_row = matches!(paragraph.kind, BlockKind::TableHeader | BlockKind::TableRow);
            for bytes in text.sentences(paragraph) {
                let (own, first) = (&text.whole[bytes.clone()], wording.words.len());
                each_word(own, is_row, &mut |word, range| {
                    let next = vocabulary.len() as u32;
                    wording.words.push(*vocabulary.entry(word).or_insert(next));
                    wording.bytes.push(bytes.start + range.start..bytes.start + range.end);
                });
                let (words, is_heading) =
                    (first..wording.words.len(), paragraph.kind == BlockKind::Heading);
                let label_end = bytes.start + if is_row { 0 } else { label(own, is_heading) };
                if !words.is_empty() {
                    wording.sentences.push(Sentence { words, bytes, is_heading, label_end });
                }
            }
        }
        wording.keep_labels_in_sequence(&text.whole);
        wording
    }

    /// "30 Day Notice" and "15. März" start with no label, unless a 29 or a 16 is one too.
    fn keep_labels_in_sequence(&mut self, whole: &str) {
        let number_of = |sentence: &Sentence| {
            let label =
                whole[sentence.bytes.start..sentence.label_end].trim_matches(['(', ')', '.']);
            let (above, own) = label.rsplit_once('.').unwrap_or(("", label));
            Some((above, own.parse::<i32>().ok()?))
        };
        let all = FxHashSet::from_iter(self.sentences.iter().filter_map(number_of));
        for sentence in &mut self.sentences {
            let is_alone = |(above, own): (&str, i32)| {
                [own - 1, own + 1].iter().all(|&next| !all.contains(&(above, next)))
            };
            if number_of(sentence).is_some_and(is_alone) {
                sentence.label_end = sentence.bytes.start;
            }
        }
    }

    /// The numbers of the words of some sentences.
    pub fn span(&self, sentences: &Range<usize>) -> Range<usize> {
        match &self.sentences[sentences.clone()] {
            [] => 0..0,
            all => all[0].words.start..all[all.len() - 1].words.end,
        }
    }

    pub fn words_of(&self, sentence: usize) -> &[u32] {
        &self.words[self.sentences[sentence].words.clone()]
    }

    pub fn sentence_of(&self, word: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.words.end <= word)
    }
}

/// The length of the number that a clause starts with.
fn label(sentence: &str, is_heading: bool) -> usize {
    let (first, rest) = sentence.split_once(' ').unwrap_or((sentence, ""));
    let is_short_number = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    // "1.5 GB" and "2.5 million" are amounts.
    let starts_clause = rest.starts_with(|c: char| c.is_uppercase() || "\"“(".contains(c))
        && (is_heading || !rest.chars().nth(1).is_some_and(char::is_uppercase));
    let is_outline = first.trim_end_matches('.').split('.').all(is_short_number)
        && (first.ends_with('.') || (starts_clause && (is_heading || first.contains('.'))));
    if is_outline || is_list_item(sentence) { first.len() } else { 0 }
}

fn each_word(text: &str, is_row: bool, visit: &mut dyn FnMut(String, Range<usize>)) {
    let is_letter = |c: char| (c.is_alphanumeric() || is_mark(c)) && !is_unspaced(c);
    let is_dash = |c: char| matches!(c, '-' | '‐'..='–' | '−');
    let (mut word, mut start, mut previous) = (String::new(), 0, ' ');
    let mut is_footnote_mark = false;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let rest = text.get(at + c.len_utf8()..).unwrap_or_default();
        let next = rest.chars().next().unwrap_or(' ');
        let is_within_number = previous.is_numeric() && next.is_numeric();
        is_footnote_mark = match c {
            '[' => next == '^',
            ']' | ' ' => false,
            _ => is_footnote_mark,
        };
        let starts_fraction =
            c == '.' && next.is_numeric() && !previous.is_alphanumeric() && previous != '.';
        if (is_letter(c) && !is_footnote_mark) || starts_fraction {
            start = if word.is_empty() { at } else { start };
            word.extend(c.to_lowercase());
        } else if !word.is_empty() && is_within_number && (is_dash(c) || ".,:/".contains(c)) {
            word.push(if is_dash(c) { '-' } else { c });
        } else if word.is_empty() || !is_letter(next) || !"-‐‑'’\u{ad}".contains(c) {
            // A hyphen within a word is passed over: a PDF's reader may have taken it out.
            if !word.is_empty() {
                visit(std::mem::take(&mut word), start..at);
            }
            // In accounts, brackets make an amount negative.
            let is_minus = (is_dash(c) || (is_row && c == '('))
                && !previous.is_alphanumeric()
                && rest
                    .trim_start_matches(|c| is_currency(c) || c == '.')
                    .starts_with(char::is_numeric);
            // An empty cell tells which column the next value is in.
            let ends_empty_cell = is_row
                && c == '|'
                && text[..at].trim_end().chars().next_back().is_none_or(|it| it == '|');
            if is_minus || ends_empty_cell || is_unspaced(c) || is_currency(c) || SIGNS.contains(c)
            {
                visit(if is_minus { '-' } else { c }.into(), at..at + c.len_utf8());
            }
        }
        previous = c;
    }
}
