//! Turns the chunks of a segment into postings. Occurrences go into one flat list and are sorted
//! by term at the end, which takes far less memory than a growing list for each term.

use super::{
    dictionary::{Dictionary, DictionaryWriter},
    postings, words,
};
use crate::{
    storage::NewBlobs,
    text::{self, Kind, Language},
};
use string_interner::{DefaultStringInterner as Interner, Symbol};

/// Keeps a phrase from running from one field into the next.
const FIELD_GAP: u32 = 2;

/// The mark sorts first, so titles fill a few shards of their own.
pub fn title_term(term: &str) -> String {
    ["\u{2}", term].concat()
}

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
            let positions = text::tokenize(field, |token| {
                let term = self.term_of(token.folded, token.kind, language);
                self.occurrences.push(term);
                self.positions.push(u16::try_from(offset + token.position).unwrap_or(u16::MAX));
                length = length.saturating_add(token.kind.is_primary().into());
            });
            offset += positions + FIELD_GAP;
        }
        self.chunk_ends.push(self.occurrences.len());
        length
    }

    /// Files the title's words once more, as terms of their own, under the chunk added next.
    pub fn add_title(&mut self, title: &str, language: Language) {
        text::tokenize(title, |token| {
            let term = self.terms.get_or_intern(title_term(&text::stem(token.folded, language)));
            self.may_be_compound.resize(self.terms.len(), false);
            self.occurrences.push(term.to_usize() as u32);
            self.positions.push(0);
        });
    }

    fn term_of(&mut self, folded: &str, kind: Kind, language: Language) -> u32 {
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
        if matches!(kind, Kind::Word | Kind::Part) {
            word.count += 1;
            self.may_be_compound[word.term as usize] |= language.compounds();
        }
        word.term
    }

    /// Returns the dictionaries of postings, of positions and of words.
    pub fn finish(self, out: &mut NewBlobs) -> [Dictionary; 3] {
        let (starts, by_term) = self.sort_by_term();
        let (mut postings, mut positions) =
            (DictionaryWriter::default(), DictionaryWriter::default());
        let (mut posting_bytes, mut position_bytes) = (Vec::new(), Vec::new());
        let terms = in_order(&self.terms);
        for &(term, number) in &terms {
            posting_bytes.clear();
            position_bytes.clear();
            let occurrences = &by_term[starts[number]..starts[number + 1]];
            postings::encode(occurrences, &mut posting_bytes, &mut position_bytes);
            postings.push(term, &posting_bytes, out);
            positions.push(term, &position_bytes, out);
        }
        let written = in_order(&self.spellings)
            .into_iter()
            .map(|(word, number)| (word, self.words[number].count));
        let compounds =
            terms.iter().filter(|(_, number)| self.may_be_compound[*number]).map(|(term, _)| *term);
        let words = words::write(written.filter(|&(_, count)| count > 0), compounds, out);
        [postings.finish(out), positions.finish(out), words]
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
