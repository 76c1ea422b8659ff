//! Makes the [word vectors](crate::index::word_vectors) of a library that is to be published.

use super::Library;
use crate::{
    Result,
    host::{Embedder, Model, Purpose},
    index::{
        Snapshot,
        vectors::Vector,
        word_vectors::{MAX_CHUNKS, Writer},
    },
    retrieval::vector::embed,
    sort::Order,
    storage::{BlobId, Manifest, NewBlobs},
    text::{Kind, analyse::tokens},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// Of each kind, general and the library's own. BERT's vocabulary has 22,000 whole words.
const MAX_WORDS: usize = 30_000;
const MAX_WORD_BYTES: usize = 30;
/// A word of one chunk needs no vector: keywords find that chunk, and feedback goes on from there.
const LEAST_CHUNKS: usize = 2;
const WORDS_AT_A_TIME: usize = 1024;
const CHUNKS_AT_A_TIME: usize = 1024;

/// What to write beside a library's blobs, and in place of its manifest.
pub struct WordVectorFiles {
    pub blobs: Vec<(BlobId, Vec<u8>)>,
    pub manifest: Vec<u8>,
}

/// Calls `visit` with each word as it is filed, and as it is written.
fn each_word(text: &str, visit: &mut dyn FnMut(&str, &str)) {
    tokens(text, &mut |token| {
        let is_word = token.kind == Kind::Word && token.folded.contains(char::is_alphabetic);
        if is_word && (2..=MAX_WORD_BYTES).contains(&token.folded.len()) {
            visit(token.folded, &text[token.range]);
        }
    });
}

/// The whole words among a tokenizer's entries, which come commonest first.
pub fn general_words(vocabulary: &[String]) -> Vec<String> {
    // SentencePiece marks the start of a word, as byte-level BPE does, and WordPiece the rest.
    const STARTS: [char; 2] = ['▁', 'Ġ'];
    let marks_starts = vocabulary.iter().any(|entry| entry.starts_with(STARTS) && entry.len() > 4);
    let (mut seen, mut words) = (FxHashSet::default(), Vec::new());
    for entry in vocabulary {
        let word = entry.strip_prefix(STARTS).unwrap_or(if marks_starts { "" } else { entry });
        each_word(word, &mut |folded, written| {
            if written == word && words.len() < MAX_WORDS && seen.insert(folded.to_owned()) {
                words.push(word.to_lowercase());
            }
        });
    }
    words
}

#[derive(Default)]
struct Contents {
    /// An entry for each chunk.
    vectors: Vec<Option<Vec<u8>>>,
    /// For each folded word, one way in which it is written, and the chunks that have it.
    uses: FxHashMap<String, (String, Vec<u32>)>,
}

impl Contents {
    async fn of(snapshot: &Snapshot, model: &Model) -> Result<Self> {
        let mut all = Self::default();
        for segment in &snapshot.segments {
            let first = all.vectors.len();
            all.vectors.resize(first + segment.chunks() as usize, None);
            let is_read = |&chunk: &u32| {
                let language = segment.document(segment.document_of(chunk)).language;
                segment.is_live(chunk) && (language.may_be_english() || !model.english_only)
            };
            for few in
                Vec::from_iter((0..segment.chunks()).filter(is_read)).chunks(CHUNKS_AT_A_TIME)
            {
                for (index, vector) in segment.vectors_of(&model.id, few).await? {
                    let at = first + few[index] as usize;
                    all.vectors[at] = Some(vector);
                    all.add_words(at as u32, &segment.chunk(few[index]).await?.text_to_embed());
                }
            }
        }
        Ok(all)
    }

    fn add_words(&mut self, at: u32, text: &str) {
        each_word(text, &mut |folded, written| {
            let new = || (written.to_lowercase(), Vec::new());
            let (_, chunks) = self.uses.entry(folded.to_owned()).or_insert_with(new);
            chunks.extend((chunks.last() != Some(&at)).then_some(at));
        });
    }

    /// Those that are not general, as they are written, the commonest first.
    fn own_words(&self, general: &[String]) -> Vec<String> {
        let general = FxHashSet::from_iter(general.iter().map(|word| crate::text::fold(word)));
        let own = self.uses.iter().filter(|(folded, (_, chunks))| {
            chunks.len() >= LEAST_CHUNKS && !general.contains(*folded)
        });
        let mut own = Vec::from_iter(own);
        own.order_by_key(|&(folded, (_, chunks))| (Reverse(chunks.len()), folded));
        own.iter().take(MAX_WORDS).map(|(_, (written, _))| written.clone()).collect()
    }
}

impl Library {
    /// `general` is what [`general_words`] gave for the model. `None` if the library has no vectors
    /// in a language that the model reads, or over 65,536 chunks. Nothing is written.
    pub async fn word_vectors(
        &self,
        general: &[String],
        embedder: &dyn Embedder,
    ) -> Result<Option<WordVectorFiles>> {
        let snapshot = self.snapshot();
        let is_small = snapshot.chunks() <= MAX_CHUNKS;
        let Some(model) = snapshot.manifest.model.as_ref().filter(|_| is_small) else {
            return Ok(None);
        };
        let contents = Contents::of(&snapshot, model).await?;
        let Some(sample) = contents.vectors.iter().flatten().next() else { return Ok(None) };
        let (words, mut vectors) = ([general, &contents.own_words(general)].concat(), Vec::new());
        for few in words.chunks(WORDS_AT_A_TIME) {
            vectors.extend(embed(embedder, model, Purpose::Query, few).await?);
        }
        // What all words have in common says only that the text is one word long.
        let mut less_mean = Vec::new();
        for vector in &vectors {
            Vector(vector).expect_dimensions(Vector(sample).dimensions())?;
            Vector(vector).add_to(&mut less_mean, -1.0 / vectors.len() as f32);
        }
        let mut writer = Writer::new(&contents.vectors);
        for (word, vector) in words.iter().zip(&vectors) {
            let (folded, mut centred) = (crate::text::fold(word), less_mean.clone());
            Vector(vector).add_to(&mut centred, 1.0);
            let chunks = contents.uses.get(&folded).map_or(&[][..], |(_, chunks)| chunks);
            writer.add_word(folded, centred, chunks);
        }
        let mut blobs = NewBlobs::default();
        let headers = snapshot.segments.iter().map(|segment| segment.entry.header).collect();
        let word_vectors = Some(writer.finish(headers, &mut blobs));
        let manifest = Manifest { generation: 1, word_vectors, ..snapshot.manifest.clone() };
        Ok(Some(WordVectorFiles { blobs: blobs.into_vec(), manifest: manifest.to_bytes() }))
    }
}
