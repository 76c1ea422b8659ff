//! Finds where a claim restates a sentence, but with another number or name in it. The passage may
//! have that number elsewhere, and one name hardly lowers the overlap.

use super::{
    numbers::{Number, numbers},
    overlap::{missing_names, names},
    passage::{Passage, Terms},
};
use crate::text::{Language, fold, stem};
use std::ops::Range;

/// A sentence is restated if it has this share of the claim's terms.
const RESTATED: f32 = 0.6;
/// How many words on each side of a number make its place.
const REACH: usize = 2;
const REACH_BYTES: usize = 60;
/// A sentence that has this many more of the claim's terms outweighs any that it lacks.
const FAR_MORE: usize = 4;

/// One place where a passage has a number, seen from a number of the claim.
struct Place<'a> {
    /// The claim's terms in its sentence.
    terms: &'a [&'a String],
    /// How many of the words right before it, and right after it, are the same.
    before: usize,
    after: usize,
}

impl Place<'_> {
    /// Whether it fits the claim in every way that `other` does, and in more.
    fn outdoes(&self, other: &Self) -> bool {
        let has_its_terms = other.terms.iter().all(|term| self.terms.contains(term))
            || self.terms.len() >= other.terms.len() + FAR_MORE;
        let size = |place: &Self| place.terms.len() + place.before + place.after;
        has_its_terms
            && self.before >= other.before
            && self.after >= other.after
            && size(self) > size(other)
    }
}

/// The claim's numbers that stand where a passage has another, each with that other. `wanted` are
/// the claim's terms, without numbers.
pub fn swapped_numbers<'a>(
    claim: &str,
    wanted: &Terms,
    cited: &[&Passage<'a>],
    language: Language,
) -> Vec<(Range<usize>, &'a str)> {
    let stated = numbers(claim);
    if stated.is_empty() {
        return Vec::new();
    }
    let sentences: Vec<_> = (cited.iter().flat_map(|passage| passage.sentences()))
        .map(|(text, terms)| (text, numbers(text), Vec::from_iter(wanted.intersection(terms))))
        .collect();
    let swap = |number: &Number| {
        let (before, after) = neighbours(claim, number, language);
        let (mut own, mut rivals) = (Vec::new(), Vec::new());
        for (text, others, terms) in &sentences {
            for other in others {
                let is_own = number.may_equal(other);
                if !is_own && !is_restated(terms.len(), wanted) {
                    continue;
                }
                let same = |a: &[String], b: &[String]| {
                    a.iter().zip(b).take_while(|(a, b)| a == b).count()
                };
                let around = neighbours(text, other, language);
                let place = Place {
                    terms,
                    before: same(&before, &around.0),
                    after: same(&after, &around.1),
                };
                let is_in_its_place = if number.is_small_word || other.is_small_word {
                    place.after > 0
                } else {
                    place.before + place.after > 0
                };
                if is_own {
                    own.push(place);
                } else if is_in_its_place {
                    let is_stated = stated.iter().any(|one| one.may_equal(other));
                    rivals.push((place, is_stated, &text[other.range.clone()]));
                }
            }
        }
        let is_astray = own.iter().all(|own| own.before + own.after == 0);
        let (.., other) = rivals.iter().find(|(rival, is_stated, _)| {
            // A claim that has both numbers may only have them in another order.
            let is_sure = !is_stated || (is_astray && rival.before > 0 && rival.after > 0);
            is_sure && own.iter().all(|own| rival.outdoes(own))
        })?;
        Some((number.range.clone(), *other))
    };
    let general = || cited.iter().flat_map(|passage| &passage.general_numbers);
    let is_general = |number: &Number| general().any(|other| number.may_equal(other));
    stated.iter().filter(|number| !is_general(number)).filter_map(swap).collect()
}

fn is_restated(shared: usize, wanted: &Terms) -> bool {
    shared >= 2 && shared as f32 >= RESTATED * wanted.len() as f32
}

/// The words or signs before a number, and those after it, nearest first.
fn neighbours(text: &str, number: &Number, language: Language) -> (Vec<String>, Vec<String>) {
    let Range { start, end } = number.range;
    let before = &text[text.floor_char_boundary(start.saturating_sub(REACH_BYTES))..start];
    let after = &text[end..text.floor_char_boundary(end + REACH_BYTES)];
    let is_gap = |c: char| !c.is_alphabetic() && !"%$€£¥°".contains(c);
    let term = |word: &str| (!word.is_empty()).then(|| stem(&fold(word), language).into_owned());
    (
        before.rsplit(is_gap).filter_map(term).take(REACH).collect(),
        after.split(is_gap).filter_map(term).take(REACH).collect(),
    )
}

/// A name that is all the passages lack, where the restated sentence has one that the claim lacks.
pub fn swapped_name<'a>(
    claim: &'a str,
    wanted: &Terms,
    cited: &[&Passage],
    language: Language,
) -> Option<&'a str> {
    // An abbreviation may stand for the other side's name.
    let is_spelt_out = |word: &str| word.contains(char::is_lowercase);
    let missing: Vec<_> = missing_names(claim, cited, language).collect();
    let candidates = missing.iter().filter(|name| wanted.contains(&name.term));
    let name = candidates.map(|name| &claim[name.range.clone()]).find(|word| {
        is_spelt_out(word) && !cited.iter().any(|passage| passage.has_quotation(word))
    })?;
    let is_explained = |term: &String| {
        missing.iter().any(|name| name.term == *term)
            || cited.iter().any(|passage| passage.has_term(term))
    };
    let sentences = cited.iter().flat_map(|passage| passage.sentences());
    let counted = sentences.map(|(text, terms)| (text, terms.intersection(wanted).count()));
    let (sentence, shared) = counted.max_by_key(|&(_, shared)| shared)?;
    let has_rival = (names(sentence, language).into_iter())
        .any(|other| !wanted.contains(&other.term) && is_spelt_out(&sentence[other.range]));
    (is_restated(shared, wanted) && has_rival && wanted.iter().all(is_explained)).then_some(name)
}
