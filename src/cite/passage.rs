//! A cited source, analysed once for all the claims that cite it.

use super::{
    Support,
    numbers::{Code, Number, numbers},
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
    /// What every sentence is read under: the title, the headings and a table's column names.
    pub label: String,
    /// The numbers that may go with any sentence: those of the label, file name, place and date.
    pub general_numbers: Vec<Number>,
    label_terms: Terms,
    /// Of all that the model was shown: the text, and its file name, title, place and date.
    terms: Terms,
    pairs: HashSet<Vec<String>>,
    numbers: Vec<Number>,
    letters: String,
    shown: String,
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
        let attributes = format!("{file}\n{title}\n{}", labels.collect::<Vec<_>>().join("\n"));
        let shown = format!("{attributes}\n{text}");
        let columns = text.lines().find(|line| line.contains(" | "));
        let label = [title].into_iter().chain(headings.iter().filter(|heading| *heading != title));
        let label = label.map(String::as_str).chain(columns).collect::<Vec<_>>().join("\n");
        let in_order = terms(&shown, language);
        let with_terms =
            |range: Range<usize>| (range.clone(), term_set(&source.body()[range], language));
        Self {
            source,
            language,
            label_terms: term_set(&label, language),
            general_numbers: numbers(&format!("{attributes}\n{label}")),
            label,
            pairs: in_order.windows(2).map(Vec::from).collect(),
            terms: in_order.into_iter().collect(),
            numbers: numbers(&shown),
            letters: letters(&shown),
            shown,
            sentences: sentences(source.body()).into_iter().map(with_terms).collect(),
        }
    }

    pub fn has_term(&self, term: &str) -> bool {
        self.terms.contains(term)
    }

    pub fn has_number(&self, number: &Number) -> bool {
        self.numbers.iter().any(|own| number.may_equal(own))
    }

    pub fn has_code_like(&self, code: &Code) -> bool {
        self.numbers.iter().any(|number| code.is_like(number, &self.shown))
    }

    pub fn has_pair(&self, pair: &[String]) -> bool {
        self.pairs.contains(pair)
    }

    pub fn sentences(&self) -> impl Iterator<Item = (&'a str, &Terms)> {
        let body = self.source.body();
        self.sentences.iter().map(move |(range, terms)| (&body[range.clone()], terms))
    }

    /// The most of these terms that two neighbouring sentences have, with the label.
    pub fn most_together(&self, wanted: &Terms) -> usize {
        let count = |run: &[(Range<usize>, Terms)]| {
            let has = |term: &&String| {
                self.label_terms.contains(*term) || run.iter().any(|(_, own)| own.contains(*term))
            };
            wanted.iter().filter(has).count()
        };
        self.sentences.windows(self.sentences.len().clamp(1, 2)).map(count).max().unwrap_or(0)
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
