//! A cited source, analysed once for all the claims that cite it.

use super::{
    Support,
    numbers::{Number, numbers},
};
use crate::{
    context::Source,
    text::{Language, sentences, terms},
};
use std::{collections::HashSet, ops::Range};

pub type Terms = HashSet<String>;

pub struct Passage<'a> {
    pub source: &'a Source,
    pub language: Language,
    /// Of all that the model was shown: the text, and its file name, title, place and date.
    terms: Terms,
    numbers: HashSet<String>,
    letters: String,
    sentences: Vec<(Range<usize>, Terms)>,
}

impl<'a> Passage<'a> {
    /// `fallback` is the language of a text that shows none, such as a table.
    pub fn new(source: &'a Source, fallback: Language) -> Self {
        let detected = Language::guess(&source.text);
        let language = if detected == Language::UNKNOWN { fallback } else { detected };
        let Source { source: file, title, headings, date, place, text, .. } = source;
        let labels =
            [date, &place.sheet, &place.chapter].into_iter().flatten().chain(headings).cloned();
        let labels = labels.chain(place.page.or(place.slide).map(|number| number.to_string()));
        let shown = format!("{file}\n{title}\n{}\n{text}", labels.collect::<Vec<_>>().join("\n"));
        let values = numbers(&shown).into_iter().flat_map(|number| [number.readings, number.parts]);
        let with_terms =
            |range: Range<usize>| (range.clone(), term_set(&source.body()[range], language));
        Self {
            source,
            language,
            terms: term_set(&shown, language),
            numbers: values.flatten().collect(),
            letters: letters(&shown),
            sentences: sentences(source.body()).into_iter().map(with_terms).collect(),
        }
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.terms.contains(term)
    }

    pub fn has_number(&self, number: &Number) -> bool {
        number.readings.iter().any(|reading| self.numbers.contains(reading))
    }

    /// Ignores case, spacing and punctuation, and allows gaps marked by an ellipsis or brackets.
    pub fn has_quotation(&self, quotation: &str) -> bool {
        let spoken = quotation.split(['[', ']']).step_by(2);
        let mut parts = spoken.flat_map(|part| part.split('…')).flat_map(|part| part.split("..."));
        parts.all(|part| self.letters.contains(&letters(part)))
    }

    /// The sentence that shares most with the claim, and the share of the claim's terms in it.
    pub fn best_sentence(&self, claim: &str) -> Option<(Support, f32)> {
        let wanted = term_set(claim, self.language);
        // A term that every sentence has tells none of them apart.
        let idf = |term: &String| {
            let frequency = self.sentences.iter().filter(|(_, terms)| terms.contains(term)).count();
            1000 + 1000 / frequency.max(1)
        };
        let shared = |terms: &Terms| wanted.intersection(terms).map(idf).sum::<usize>();
        let (range, terms) = self.sentences.iter().rev().max_by_key(|(_, terms)| shared(terms))?;
        let share = wanted.intersection(terms).count() as f32 / wanted.len().max(1) as f32;
        (share > 0.0).then(|| (Support::new(self.source, range.clone()), share))
    }
}

pub fn term_set(text: &str, language: Language) -> Terms {
    terms(text, language).into_iter().collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
