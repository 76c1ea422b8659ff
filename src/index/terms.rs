//! The keys of the postings, and the writer of postings and positions.

use super::{
    dictionary::{Dictionary, DictionaryWriter},
    header::DocumentEntry,
    postings::{self, Posting},
};
use crate::storage::{Layout, NewBlobs};

/// These three sort first, so titles, paths and impacts fill a few shards of their own.
const TITLE_MARK: &str = "\u{2}";
const NAME_MARK: &str = "\u{4}";
pub const IMPACT_MARK: &str = "\u{5}";
/// A term, this mark and a [spelling](crate::text::spelling) are the key of the postings that are
/// spelt so. The mark sorts before any letter, so they follow the term's own, mostly in one shard.
pub const SPELLING_MARK: &str = "\u{3}";

/// Its postings are the first chunks of the documents whose titles have the term.
pub fn title_term(term: &str) -> String {
    [TITLE_MARK, term].concat()
}

/// The same for paths and their [keys](super::names::path_keys).
pub fn name_term(key: &str) -> String {
    [NAME_MARK, key].concat()
}

pub fn has_positions(term: &str) -> bool {
    let is_marked = [TITLE_MARK, NAME_MARK, IMPACT_MARK].iter().any(|mark| term.starts_with(mark));
    !is_marked && !term.contains(SPELLING_MARK)
}

pub struct TermWriter<'a> {
    pub layout: Layout,
    lengths: &'a [u16],
    document_of: Vec<u32>,
    postings: DictionaryWriter,
    positions: DictionaryWriter,
    encoded: Vec<u8>,
}

impl<'a> TermWriter<'a> {
    pub fn new(layout: Layout, documents: &[DocumentEntry], lengths: &'a [u16]) -> Self {
        let numbers = (0..).zip(documents).flat_map(|(at, one)| (0..one.chunks).map(move |_| at));
        let [postings, positions] = [layout; 2].map(DictionaryWriter::new);
        let (document_of, encoded) = (numbers.collect(), Vec::new());
        Self { layout, lengths, document_of, postings, positions, encoded }
    }

    /// Terms must rise. `positions` has a number for each occurrence.
    pub fn push(&mut self, term: &str, postings: &[Posting], positions: &[u8], out: &mut NewBlobs) {
        if postings.is_empty() {
            return;
        }
        self.encoded.clear();
        postings::encode(postings, self.lengths, &self.document_of, self.layout, &mut self.encoded);
        self.postings.push(term, &self.encoded, out);
        if has_positions(term) {
            self.positions.push(term, positions, out);
        }
    }

    /// Returns the dictionaries of postings and of positions.
    pub fn finish(self, out: &mut NewBlobs) -> [Dictionary; 2] {
        [self.postings.finish(out), self.positions.finish(out)]
    }
}
