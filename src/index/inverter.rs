//! Turns the chunks of a segment into postings. Occurrences go into one flat list and are sorted
//! by term at the end, which takes far less memory than a growing list for each term.

use super::{
    impacts,
    numbers::push_number,
    postings::Posting,
    terms::{IMPACT_MARK, SPELLING_MARK, TermWriter, name_term, title_term},
    words::{Words, WordsWriter, tails},
};
use crate::{
    storage::NewBlobs,
    text::{
        self, Kind, Language,
        analyse::{Role, analyse},
    },
};
use string_interner::{DefaultStringInterner as Interner, Symbol};

/// Keeps a phrase from running from one field into the next.
const FIELD_GAP: u32 = 2;

struct Word {
    /// The word's term in the language that it was last seen in, which saves stemming it again.
    term: u32,
    language: Language,
    /// How often it stood as a word that someone might type in part or wrongly.
    count: u32,
}

#[derive(Default)]
pub struct Inverter {
    spellings: Interner,
    words: Vec<Word>,
    terms: Interner,
    may_be_compound: Vec<bool>,
    occurrences: Vec<u32>,
    positions: Vec<u16>,
    chunk_ends: Vec<usize>,
}

impl Inverter {
    /// Returns the chunk's length in primary tokens.
    pub fn add_chunk<'a>(
        &mut self,
        fields: impl Iterator<Item = &'a str>,
        language: Language,
    ) -> u16 {
        let (mut length, mut offset) = (0_u16, 0);
        for field in fields {
            let positions = analyse(field, &mut |form| {
                let position = u16::try_from(offset + form.position).unwrap_or(u16::MAX);
                let term = match form.role {
                    Role::Token(kind) => {
                        length = length.saturating_add(kind.is_primary().into());
                        let is_word = matches!(kind, Kind::Word | Kind::Part);
                        self.term_of(form.folded, is_word, language)
                    }
                    _ => self.term_of(form.folded, false, language),
                };
                if matches!(form.role, Role::Token(_) | Role::Symbol) {
                    self.occurrences.push(term);
                    self.positions.push(position);
                }
                if !form.spelling.is_empty() {
                    let term =
                        Symbol::try_from_usize(term as usize).and_then(|it| self.terms.resolve(it));
                    self.add_unplaced(
                        &[term.unwrap_or_default(), SPELLING_MARK, form.spelling].concat(),
                    );
                }
            });
            offset += positions + FIELD_GAP;
        }
        self.chunk_ends.push(self.occurrences.len());
        length
    }

    /// Files the title's words once more, as terms of their own, under the chunk added next.
    pub fn add_title(&mut self, title: &str, language: Language) {
        analyse(title, &mut |form| {
            if form.role != Role::Address {
                self.add_unplaced(&title_term(&text::stem(form.folded, language)));
            }
        });
    }

    /// Files the keys of a document's path under the chunk added next.
    pub fn add_path(&mut self, keys: Vec<String>) {
        keys.iter().for_each(|key| self.add_unplaced(&name_term(key)));
    }

    /// Files the [`impacts`] of the chunk added next. Each has its count in its position's place.
    pub fn add_impacts(&mut self, stored: &[u8]) {
        for (key, count) in impacts::postings(stored) {
            self.add_unplaced(&key);
            self.positions.pop();
            self.positions.push(count);
        }
    }

    /// How often the word stood in the chunks.
    pub fn count_of(&self, word: &str) -> u32 {
        self.spellings.get(word).map_or(0, |symbol| self.words[symbol.to_usize()].count)
    }

    /// For a caller that wants only the counts.
    pub fn forget_occurrences(&mut self) {
        self.occurrences.clear();
        self.positions.clear();
        self.chunk_ends.clear();
    }

    fn add_unplaced(&mut self, term: &str) {
        self.occurrences.push(self.terms.get_or_intern(term).to_usize() as u32);
        self.may_be_compound.resize(self.terms.len(), false);
        self.positions.push(0);
    }

    fn term_of(&mut self, folded: &str, is_word: bool, language: Language) -> u32 {
        let spelling = self.spellings.get_or_intern(folded).to_usize();
        if self.words.get(spelling).is_none_or(|word| word.language != language) {
            let term = self.terms.get_or_intern(text::stem(folded, language)).to_usize();
            self.may_be_compound.resize(self.terms.len(), false);
            let count = self.words.get(spelling).map_or(0, |word| word.count);
            let word = Word { term: term as u32, language, count };
            match self.words.get_mut(spelling) {
                Some(known) => *known = word,
                None => self.words.push(word),
            }
        }
        let word = &mut self.words[spelling];
        if is_word {
            word.count += 1;
            self.may_be_compound[word.term as usize] |= language.compounds();
        }
        word.term
    }

    pub fn finish(self, writer: &mut TermWriter, out: &mut NewBlobs) -> Words {
        let (starts, by_term) = self.sort_by_term();
        let (mut postings, mut positions) = (Vec::new(), Vec::new());
        let terms = in_order(&self.terms);
        for &(term, number) in &terms {
            let occurrences = &by_term[starts[number]..starts[number + 1]];
            let runs = occurrences.chunk_by(|a, b| a.0 == b.0);
            postings.clear();
            let is_impact = term.starts_with(IMPACT_MARK);
            let count =
                |run: &[(u32, u16)]| if is_impact { run[0].1.into() } else { run.len() as u32 };
            postings.extend(runs.map(|run| Posting { chunk: run[0].0, count: count(run) }));
            positions.clear();
            occurrences.iter().for_each(|&(_, at)| push_number(&mut positions, at.into()));
            writer.push(term, &postings, &positions, out);
        }
        let mut words = WordsWriter::new(writer.layout);
        let compounds = terms.iter().filter(|(_, number)| self.may_be_compound[*number]);
        for tail in tails(compounds.map(|(term, _)| *term)) {
            words.push_tail(&tail, out);
        }
        for (word, number) in in_order(&self.spellings) {
            words.push(word, self.words[number].count, out);
        }
        words.finish(out)
    }

    /// A counting sort: where each term's run starts, and the (chunk, position) pairs.
    fn sort_by_term(&self) -> (Vec<usize>, Vec<(u32, u16)>) {
        let mut starts = vec![0; self.terms.len() + 1];
        self.occurrences.iter().for_each(|&term| starts[term as usize + 1] += 1);
        (1..starts.len()).for_each(|term| starts[term] += starts[term - 1]);
        let mut next = starts.clone();
        let mut by_term = vec![(0, 0); self.occurrences.len()];
        let mut start = 0;
        for (chunk, &end) in self.chunk_ends.iter().enumerate() {
            for (&term, &position) in
                self.occurrences[start..end].iter().zip(&self.positions[start..end])
            {
                by_term[next[term as usize]] = (chunk as u32, position);
                next[term as usize] += 1;
            }
            start = end;
        }
        (starts, by_term)
    }
}

fn in_order(interner: &Interner) -> Vec<(&str, usize)> {
    let mut entries: Vec<_> =
        interner.iter().map(|(symbol, text)| (text, symbol.to_usize())).collect();
    entries.sort_unstable();
    entries
}
