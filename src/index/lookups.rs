//! Finds a segment's documents by path, and its chunks' names and vectors.

use super::{
    Batch, Mask, Segment, document_key,
    first_format::Names,
    impacts,
    names::{self, CHUNKS_A_PAGE, TextKeys},
    terms::name_term,
};
use crate::{
    Result,
    storage::{BlobId, Piece, decode, encode},
};
use std::{ops::Range, rc::Rc};

impl Segment {
    /// The documents with this key: any earlier versions that are deleted, and the live one.
    pub fn versions_of(&self, key: u64) -> impl Iterator<Item = u32> {
        let sorted = || {
            let mut pairs =
                Vec::from_iter((0..self.documents()).map(|it| (self.document(it).key, it)));
            pairs.sort_unstable();
            pairs
        };
        with_key(self.fixed.documents_by_key.get_or_init(sorted), key)
    }

    /// The live document with this key.
    pub fn find(&self, key: u64) -> Option<u32> {
        self.versions_of(key).find(|&number| !self.is_deleted(number))
    }

    /// The first chunks of the files, deleted ones too, whose path has this [key](names::path_keys).
    pub async fn documents_named(&self, key: &str) -> Result<Vec<u32>> {
        if !self.fixed.header.is_first_format {
            let postings = self.postings(&name_term(key)).await?;
            return Ok(postings.iter().map(|posting| posting.chunk).collect());
        }
        let load = async { Ok(self.first_names().await?.documents_by_key()) };
        let pairs = self.blobs.kept(self.entry.header, load).await?;
        Ok(with_key(&pairs, document_key(key)).map(|it| self.chunks_of(it).start).collect())
    }

    async fn first_names(&self) -> Result<Rc<Names>> {
        let id = self.fixed.header.text_keys.blob;
        let names: Rc<Names> =
            self.blobs.kept(id, async { decode(id, &self.blobs.read(id).await?) }).await?;
        let counts = [names.sources.len(), names.ids.len(), names.text_keys.len()];
        let fits = counts.map(|it| it as u32) == [self.documents(), self.chunks(), self.chunks()];
        if fits { Ok(names) } else { Err(id.damaged()) }
    }

    /// The first format has none.
    pub fn pages_of_names(&self) -> &[Piece] {
        &self.fixed.header.names
    }

    /// What [`Self::name_of`] reads.
    pub fn page_of_name(&self, chunk: u32) -> Option<Piece> {
        self.pages_of_names().get((chunk / CHUNKS_A_PAGE) as usize).copied()
    }

    /// The chunks whose names are on the same page as this one's.
    pub(super) fn named_with(&self, chunk: u32) -> Range<u32> {
        let first = chunk - chunk % CHUNKS_A_PAGE;
        first..self.chunks().min(first + CHUNKS_A_PAGE)
    }

    /// The chunk's id, and its document's path.
    pub async fn name_of(&self, chunk: u32) -> Result<(u64, String)> {
        let document = self.document_of(chunk);
        if self.fixed.header.is_first_format {
            let names = self.first_names().await?;
            return Ok((names.ids[chunk as usize], names.sources[document as usize].clone()));
        }
        let piece = self.page_of_name(chunk).ok_or_else(|| self.entry.header.damaged())?;
        let (page, chunks) = (self.blobs.cached_one(piece).await?, self.named_with(chunk));
        let document = document - self.document_of(chunks.start);
        names::read(&page, chunks.len() as u32, chunk - chunks.start, document)
            .ok_or_else(|| piece.blob.damaged())
    }

    /// For each chunk, the hash of the text that is embedded. Past the cache.
    pub(super) async fn read_text_keys(&self) -> Result<Vec<u64>> {
        if self.fixed.header.is_first_format {
            return Ok(self.first_names().await?.text_keys.clone());
        }
        let piece = self.fixed.header.text_keys;
        let bytes = self.blobs.contents(&[piece]).await?.concat();
        names::numbers_in(&bytes, self.chunks()).ok_or_else(|| piece.blob.damaged())
    }

    pub async fn text_keys(&self) -> Result<Rc<TextKeys>> {
        let id = self.fixed.header.text_keys.blob;
        let load = async { Ok(TextKeys::new(self.read_text_keys().await?)) };
        let keys = self.blobs.kept(id, load).await?;
        if keys.keys.len() == self.chunks() as usize { Ok(keys) } else { Err(id.damaged()) }
    }

    /// Whether every chunk has a vector, even a deleted one.
    pub fn is_all_embedded(&self, model: &str) -> bool {
        self.batches(model).map(|batch| batch.entry.count).sum::<u32>() == self.chunks()
    }

    /// The batch and row of the chunk's vector.
    pub async fn vector_of<'a>(
        &'a self,
        model: &'a str,
        chunk: u32,
    ) -> Result<Option<(Batch<'a>, usize)>> {
        for batch in self.batches(model) {
            if let Ok(row) = batch.chunks().await?.binary_search(&chunk) {
                return Ok(Some((batch, row)));
            }
        }
        Ok(None)
    }

    /// The vectors of those of the chunks that have one, each with its index in `chunks`.
    pub async fn vectors_of(&self, model: &str, chunks: &[u32]) -> Result<Vec<(usize, Vec<u8>)>> {
        let mut found = Vec::new();
        for batch in self.batches(model).filter(|_| !chunks.is_empty()) {
            let own = batch.chunks().await?;
            let row = |(index, chunk)| Some((index, own.binary_search(chunk).ok()?));
            let (indexes, rows): (Vec<_>, Vec<_>) =
                chunks.iter().enumerate().filter_map(row).unzip();
            found.extend(indexes.into_iter().zip(batch.rows(&rows).await?));
        }
        Ok(found)
    }

    /// The chunks that have a vector.
    pub async fn embedded(&self, model: &str) -> Result<Mask> {
        let mut embedded = Mask::empty(self.chunks());
        if self.is_all_embedded(model) {
            embedded.insert(0..self.chunks());
            return Ok(embedded);
        }
        for batch in self.batches(model) {
            batch.chunks().await?.iter().for_each(|&chunk| embedded.insert(chunk..chunk + 1));
        }
        Ok(embedded)
    }

    /// The chunks that models are to read.
    fn for_models(&self) -> Mask {
        let mut chunks = Mask::empty(self.chunks());
        for number in self.live_documents().filter(|&it| !self.document(it).keyword_only) {
            chunks.insert(self.chunks_of(number));
        }
        chunks
    }

    /// The chunks that wait for the [`impacts`] of a sparse model.
    pub async fn unexpanded(&self, model: &str) -> Result<Rc<Mask>> {
        let load = async {
            let mut waiting = self.for_models();
            let read = self.postings(&impacts::prefix(model)).await?;
            read.iter().for_each(|posting| waiting.remove(posting.chunk));
            Ok(waiting)
        };
        let key = BlobId::of(&encode(&(self.entry.header, &self.entry.deleted, model)));
        self.blobs.kept(key, load).await
    }

    /// The chunks that wait for a vector.
    pub async fn pending(&self, model: &str) -> Result<Rc<Mask>> {
        if let Some((_, known)) = self.pending.borrow().as_ref().filter(|known| known.0 == model) {
            return Ok(known.clone());
        }
        let mut pending = Mask::empty(self.chunks());
        if !self.is_all_embedded(model) {
            pending = self.for_models();
            for batch in self.batches(model) {
                batch.chunks().await?.iter().for_each(|&chunk| pending.remove(chunk));
            }
        }
        let pending = Rc::new(pending);
        self.pending.replace(Some((model.to_owned(), pending.clone())));
        Ok(pending)
    }
}

fn with_key(pairs: &[(u64, u32)], key: u64) -> impl Iterator<Item = u32> {
    let first = pairs.partition_point(|pair| pair.0 < key);
    pairs[first..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
}
