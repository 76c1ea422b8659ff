//! What a claim's words have in common with the passages that it cites.

use super::{
    passage::{Passage, Terms, term_set},
    support::Overlap,
};
use crate::{
    sort::Order,
    text::{Language, is_stop_word, stem, terms, tokenize},
};
use std::{collections::HashSet, ops::Range};

/// With its claim, about 150 tokens, which a model reads in about 50 ms.
const EXCERPT_BYTES: usize = 600;
const EXCERPT_SENTENCES: usize = 8;
const LABEL_BYTES: usize = 150;

/// `wanted` are the claim's terms that matter.
pub fn overlap(claim: &str, wanted: &Terms, cited: &[&Passage], language: Language) -> Overlap {
    let together = cited.iter().map(|passage| passage.most_together(wanted)).max().unwrap_or(0);
    let in_order = terms(claim, language);
    let pairs: HashSet<_> = in_order.windows(2).collect();
    let is_found = |pair: &&&[String]| cited.iter().any(|passage| passage.has_pair(pair));
    let missing: Terms = missing_names(claim, cited, language).map(|name| name.term).collect();
    Overlap {
        together: together as f32 / (wanted.len().max(1) as f32).sqrt(),
        pairs: pairs.iter().filter(is_found).count(),
        missing_names: missing.intersection(wanted).count(),
    }
}

pub struct Name {
    pub range: Range<usize>,
    pub term: String,
}

/// The words of a sentence that have a capital letter for no other reason than being names.
pub fn names(sentence: &str, language: Language) -> Vec<Name> {
    let mut found = Vec::new();
    // Every German noun has one.
    if language.code() == "de" {
        return found;
    }
    // So has every word of a label, as in "**Notice Period:** Give it in writing".
    let label = sentence.find(": ").or(sentence.find(":**")).map_or(0, |colon| colon + 1);
    let is_label = sentence[..label].split_whitespace().count() <= 6;
    let start = if is_label { label } else { 0 };
    let mut is_first = true;
    tokenize(&sentence[start..], |token| {
        let range = start + token.range.start..start + token.range.end;
        let word = &sentence[range.clone()];
        if token.kind.is_primary()
            && !std::mem::take(&mut is_first)
            && word.starts_with(char::is_uppercase)
            && word.chars().count() > 1
            && !is_stop_word(token.folded, language)
        {
            found.push(Name { range, term: stem(token.folded, language).into_owned() });
        }
    });
    found
}

pub fn missing_names(
    claim: &str,
    cited: &[&Passage],
    language: Language,
) -> impl Iterator<Item = Name> {
    let is_missing = |name: &Name| !cited.iter().any(|passage| passage.has_term(&name.term));
    names(claim, language).into_iter().filter(is_missing)
}

/// The cited sentences that between them have most of a claim.
pub struct Excerpt {
    /// Of the passage that has the best of them.
    label: String,
    /// In reading order.
    pub sentences: Vec<String>,
}

impl Excerpt {
    pub fn text(&self) -> String {
        format!("{} {}", self.label, self.sentences.join(" ")).trim().into()
    }
}

pub fn excerpt(wanted: &Terms, cited: &[&Passage], language: Language) -> Excerpt {
    let sentences: Vec<_> = (cited.iter())
        .flat_map(|&passage| passage.sentences().map(move |(text, terms)| (passage, text, terms)))
        .collect();
    // In whole numbers, so that the order of a hash set cannot change a sum.
    let rarity = |term| {
        let frequency = sentences.iter().filter(|(.., terms)| terms.contains(term)).count();
        (term, 1000 + 1000 / frequency.max(1))
    };
    let mut weights: Vec<(&String, usize)> = wanted.iter().map(rarity).collect();
    let (mut chosen, mut room) = (Vec::new(), EXCERPT_BYTES);
    while chosen.len() < EXCERPT_SENTENCES {
        let gain = |&index: &usize| -> usize {
            let shared = weights.iter().filter(|(term, _)| sentences[index].2.contains(*term));
            shared.map(|(_, weight)| weight).sum()
        };
        let others = (0..sentences.len()).rev().filter(|index| !chosen.contains(index));
        let Some(best) = others.max_by_key(gain) else { break };
        let (_, text, terms) = sentences[best];
        let Some(left) = room.checked_sub(text.len().min(EXCERPT_BYTES)) else { break };
        room = left;
        chosen.push(best);
        // The next sentence should add what this one lacks.
        for (_, weight) in weights.iter_mut().filter(|(term, _)| terms.contains(*term)) {
            *weight /= 2;
        }
    }
    let label = chosen.first().map_or("", |&best| start_of(&sentences[best].0.label, LABEL_BYTES));
    chosen.order();
    let part = |index: usize| nearest_part(sentences[index].1, wanted, language).into();
    Excerpt { label: label.into(), sentences: chosen.into_iter().map(part).collect() }
}

/// Text without full stops, such as a transcript, is one long sentence.
fn nearest_part<'a>(sentence: &'a str, wanted: &Terms, language: Language) -> &'a str {
    let starts = (0..sentence.len().saturating_sub(EXCERPT_BYTES / 2)).step_by(EXCERPT_BYTES / 2);
    let part = |at| start_of(&sentence[sentence.floor_char_boundary(at)..], EXCERPT_BYTES);
    let shared = |part: &&str| term_set(part, language).intersection(wanted).count();
    starts.map(part).rev().max_by_key(shared).unwrap_or(sentence)
}

pub fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
