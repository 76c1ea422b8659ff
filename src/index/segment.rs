//! Reads one segment. What is loaded is kept, and passed on to later snapshots while it holds.

use super::{
    Batch, Catalog, DocumentEntry, Names, Record, StoredChunk,
    attachments::AttachmentReader,
    dictionary::Dictionary,
    document_key,
    header::Header,
    lazy::lazily,
    links,
    postings::{self, Posting, SPELLING_MARK},
    stored,
};
use crate::{
    Result,
    storage::{BatchEntry, BlobId, Blobs, SegmentEntry},
    text::{Languages, name_keys},
};
use std::{cell::OnceCell, ops::Range, rc::Rc};

/// All that follows from the header alone.
struct Fixed {
    header: Header,
    /// Each document's first chunk, and then the number of chunks.
    starts: Vec<u32>,
    document_of: Vec<u32>,
    document_lengths: Vec<u32>,
    on_demand: OnDemand,
}

#[derive(Default)]
struct OnDemand {
    names: OnceCell<Names>,
    documents_by_key: OnceCell<Vec<(u64, u32)>>,
    documents_by_name: OnceCell<Vec<(u64, u32)>>,
    chunks_by_text: OnceCell<Vec<(u64, u32)>>,
}

impl Fixed {
    fn new(id: BlobId, header: Header) -> Result<Self> {
        let (mut starts, mut document_of, mut document_lengths) = (vec![0], Vec::new(), Vec::new());
        for (number, document) in header.documents.iter().enumerate() {
            let lengths = header.lengths[document_of.len()..]
                .get(..document.chunks as usize)
                .ok_or_else(|| id.damaged())?;
            document_lengths
                .push(lengths.iter().fold(0_u32, |sum, &length| sum.saturating_add(length.into())));
            document_of.resize(document_of.len() + lengths.len(), number as u32);
            starts.push(document_of.len() as u32);
        }
        if document_of.len() != header.lengths.len() || !starts.is_sorted_by(|a, b| a < b) {
            return Err(id.damaged());
        }
        Ok(Self { header, starts, document_of, document_lengths, on_demand: OnDemand::default() })
    }

    /// Whether the manifest speaks only of documents and chunks that are there.
    fn fits(&self, entry: &SegmentEntry) -> bool {
        // While the model changes, a chunk may have two vectors.
        let vectors: u64 = entry.vectors.iter().map(|batch| u64::from(batch.count.max(1))).sum();
        vectors <= 2 * self.document_of.len() as u64
            && entry.deleted.iter().all(|&number| (number as usize) < self.header.documents.len())
    }
}

/// Counts over the documents that are not deleted.
#[derive(Default)]
pub struct Live {
    pub documents: u32,
    pub chunks: u32,
    pub tokens: u64,
    pub languages: Languages,
    /// For each chunk; `None` if all are live.
    pub mask: Option<Rc<Vec<bool>>>,
}

pub struct Segment {
    pub entry: SegmentEntry,
    pub live: Live,
    pub blobs: Rc<Blobs>,
    batches: Vec<Rc<Batch>>,
    fixed: Rc<Fixed>,
    catalog: Rc<OnceCell<Vec<Record>>>,
}

impl Segment {
    /// `earlier` is the segment with the same header in the snapshot before, if there is one.
    pub async fn open(
        entry: SegmentEntry,
        blobs: Rc<Blobs>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let fixed = match earlier {
            Some(earlier) => earlier.fixed.clone(),
            None => Rc::new(Fixed::new(entry.header, blobs.read_as(entry.header).await?)?),
        };
        if !fixed.fits(&entry) {
            return Err(entry.header.damaged());
        }
        let same_catalog = earlier.filter(|earlier| earlier.entry.catalog == entry.catalog);
        let catalog = same_catalog.map(|earlier| earlier.catalog.clone()).unwrap_or_default();
        let batch = |entry: &BatchEntry| {
            let known = earlier
                .and_then(|earlier| earlier.batches.iter().find(|batch| batch.entry == *entry));
            known.cloned().unwrap_or_else(|| {
                Rc::new(Batch::new(entry.clone(), blobs.clone(), fixed.document_of.len() as u32))
            })
        };
        let batches = entry.vectors.iter().map(batch).collect();
        let mut segment = Self { entry, live: Live::default(), blobs, batches, fixed, catalog };
        segment.live = segment.count_live();
        Ok(segment)
    }

    fn count_live(&self) -> Live {
        let mut live = Live::default();
        for number in self.live_documents() {
            let document = self.document(number);
            live.documents += 1;
            live.chunks += document.chunks;
            live.tokens += u64::from(self.document_length(number));
            live.languages.insert(document.language);
        }
        if !self.entry.deleted.is_empty() {
            let mask = self.fixed.document_of.iter().map(|&number| !self.is_deleted(number));
            live.mask = Some(Rc::new(mask.collect()));
        }
        live
    }

    fn is_deleted(&self, document: u32) -> bool {
        self.entry.deleted.binary_search(&document).is_ok()
    }

    pub fn live_documents(&self) -> impl Iterator<Item = u32> {
        (0..self.documents()).filter(|&number| !self.is_deleted(number))
    }

    /// The live document with this key.
    pub fn find(&self, key: u64) -> Option<u32> {
        let keys =
            || sorted_with_numbers(self.fixed.header.documents.iter().map(|document| document.key));
        with_key(self.fixed.on_demand.documents_by_key.get_or_init(keys), key)
            .find(|&number| !self.is_deleted(number))
    }

    /// Counts deleted ones too, as does `chunks`.
    pub fn documents(&self) -> u32 {
        self.fixed.header.documents.len() as u32
    }

    pub fn chunks(&self) -> u32 {
        self.fixed.document_of.len() as u32
    }

    #[inline]
    pub fn document(&self, number: u32) -> &DocumentEntry {
        &self.fixed.header.documents[number as usize]
    }

    #[inline]
    pub fn document_of(&self, chunk: u32) -> u32 {
        self.fixed.document_of[chunk as usize]
    }

    pub fn chunks_of(&self, document: u32) -> Range<u32> {
        self.fixed.starts[document as usize]..self.fixed.starts[document as usize + 1]
    }

    /// The chunk's number in its document.
    pub fn position(&self, chunk: u32) -> u32 {
        chunk - self.chunks_of(self.document_of(chunk)).start
    }

    #[inline]
    pub fn is_live(&self, chunk: u32) -> bool {
        self.live.mask.as_ref().is_none_or(|mask| mask[chunk as usize])
    }

    #[inline]
    pub fn length(&self, chunk: u32) -> u32 {
        self.fixed.header.lengths[chunk as usize].into()
    }

    pub fn document_length(&self, document: u32) -> u32 {
        self.fixed.document_lengths[document as usize]
    }

    pub fn words(&self) -> &Dictionary {
        &self.fixed.header.words
    }

    pub fn postings_blob(&self, term: &str) -> Option<BlobId> {
        self.fixed.header.postings.shard_of(term)
    }

    pub fn postings_blobs(&self) -> impl Iterator<Item = BlobId> {
        self.fixed.header.postings.blobs()
    }

    /// Includes deleted chunks.
    pub async fn postings(&self, term: &str) -> Result<Vec<Posting>> {
        let mut found = Vec::new();
        let mut visit =
            |_: &str, bytes: &[u8]| postings::decode(bytes, self.chunks()).map(|all| found = all);
        let end = [term, "\0"].concat();
        self.fixed.header.postings.between(&self.blobs, term, &end, &mut visit).await?;
        Ok(found)
    }

    /// The term's postings, under an empty spelling, and then those of each of its spellings.
    pub(crate) async fn spellings(&self, term: &str) -> Result<Vec<(String, Vec<Posting>)>> {
        let mut found = Vec::new();
        let mut visit = |key: &str, bytes: &[u8]| {
            let spelling = key.get(term.len() + SPELLING_MARK.len()..).unwrap_or_default();
            found.push((spelling.to_owned(), postings::decode(bytes, self.chunks())?));
            Some(())
        };
        let end = [term, SPELLING_MARK, "\u{10ffff}"].concat();
        self.fixed.header.postings.between(&self.blobs, term, &end, &mut visit).await?;
        Ok(found)
    }

    /// Each (chunk, position) of the term.
    pub async fn positions(&self, term: &str) -> Result<Vec<(u32, u32)>> {
        let (postings, mut found) = (self.postings(term).await?, Vec::new());
        let mut visit = |_: &str, bytes: &[u8]| {
            postings::decode_positions(bytes, &postings).map(|all| found = all)
        };
        let end = [term, "\0"].concat();
        self.fixed.header.positions.between(&self.blobs, term, &end, &mut visit).await?;
        Ok(found)
    }

    /// The page that holds the chunk, with the number of its first chunk.
    pub fn page_of(&self, chunk: u32) -> Result<(u32, BlobId)> {
        let pages = &self.fixed.header.pages;
        let page = pages[..pages.partition_point(|&(first, _)| first <= chunk)].last().copied();
        page.filter(|&(first, _)| first <= chunk).ok_or_else(|| self.entry.header.damaged())
    }

    pub async fn chunk(&self, chunk: u32) -> Result<StoredChunk> {
        let (first, id) = self.page_of(chunk)?;
        let mut chunk = stored::read(id, &self.blobs.cached(id).await?, chunk - first)?;
        chunk.url.take_if(|url| links::runs_code(url));
        // Readers add to these offsets without looking.
        let fits = chunk.start <= chunk.end
            && chunk.end <= i32::MAX as u32
            && chunk.lead as usize <= chunk.text.len();
        if fits { Ok(chunk) } else { Err(id.damaged()) }
    }

    /// As `chunk`, for one of many that are read in order: it fetches pages ahead.
    pub async fn next_chunk(&self, chunk: u32) -> Result<StoredChunk> {
        const READ_AHEAD: u32 = 256;
        if chunk.is_multiple_of(READ_AHEAD) {
            let ahead = chunk..self.chunks().min(chunk + READ_AHEAD);
            self.blobs
                .prefetch(ahead.filter_map(|chunk| Some(self.page_of(chunk).ok()?.1)))
                .await?;
        }
        self.chunk(chunk).await
    }

    /// Whether the catalog is one of this segment's documents.
    pub fn matches(&self, catalog: &Catalog) -> bool {
        let Header { documents, attachments, .. } = &self.fixed.header;
        let keys = catalog.records.iter().map(|record| document_key(&record.info.source));
        *attachments == catalog.attachments && keys.eq(documents.iter().map(|entry| entry.key))
    }

    pub async fn catalog(&self) -> Result<&[Record]> {
        let id = self.entry.catalog;
        let load = async {
            let catalog = Catalog::read(&self.blobs, id).await?;
            if self.matches(&catalog) { Ok(catalog.records) } else { Err(id.damaged()) }
        };
        Ok(lazily(&self.catalog, load).await?)
    }

    pub async fn names(&self) -> Result<&Names> {
        let id = self.fixed.header.names;
        let load = async {
            let names: Names = self.blobs.read_as(id).await?;
            let counts = [names.sources.len(), names.ids.len(), names.text_keys.len()]
                .map(|count| count as u32);
            let fits = counts == [self.documents(), self.chunks(), self.chunks()];
            if fits { Ok(names) } else { Err(id.damaged()) }
        };
        lazily(&self.fixed.on_demand.names, load).await
    }

    /// The chunks, deleted ones too, whose text for embedding has this key.
    pub async fn chunks_with_text(&self, key: u64) -> Result<impl Iterator<Item = u32>> {
        let load = async { Ok(sorted_with_numbers(self.names().await?.text_keys.iter().copied())) };
        Ok(with_key(lazily(&self.fixed.on_demand.chunks_by_text, load).await?, key))
    }

    /// The files, deleted ones too, whose path has this [key](name_keys), or whose extension it
    /// is, with its dot. An id with no extension names no file.
    pub async fn documents_named(&self, key: &str) -> Result<impl Iterator<Item = u32>> {
        let hash = document_key;
        let load = async {
            let mut pairs = Vec::new();
            for (source, number) in self.names().await?.sources.iter().zip(0..) {
                let Some((path, extension)) = source.rsplit_once('.') else { continue };
                pairs.extend(name_keys(path).iter().map(|key| (hash(&key.text), number)));
                pairs.push((hash(&format!(".{}", extension.to_lowercase())), number));
            }
            pairs.sort_unstable();
            pairs.dedup();
            Ok(pairs)
        };
        Ok(with_key(lazily(&self.fixed.on_demand.documents_by_name, load).await?, hash(key)))
    }

    pub fn attachments(&self) -> AttachmentReader<'_> {
        let ids = &self.fixed.header.attachments;
        AttachmentReader { ids, blobs: &self.blobs, catalog: self.entry.catalog }
    }

    pub fn batches<'a>(&'a self, model: &'a str) -> impl Iterator<Item = &'a Batch> {
        self.batches.iter().map(|batch| &**batch).filter(move |batch| batch.entry.model == model)
    }

    /// The batch and row of the chunk's vector.
    pub async fn vector_of<'a>(
        &'a self,
        model: &'a str,
        chunk: u32,
    ) -> Result<Option<(&'a Batch, usize)>> {
        for batch in self.batches(model) {
            if let Ok(row) = batch.chunks().await?.binary_search(&chunk) {
                return Ok(Some((batch, row)));
            }
        }
        Ok(None)
    }

    /// For each chunk, whether it has a vector.
    pub async fn embedded(&self, model: &str) -> Result<Vec<bool>> {
        let mut embedded = vec![false; self.chunks() as usize];
        for batch in self.batches(model) {
            batch.chunks().await?.iter().for_each(|&chunk| embedded[chunk as usize] = true);
        }
        Ok(embedded)
    }

    pub fn wants_vector(&self, chunk: u32) -> bool {
        self.is_live(chunk) && !self.document(self.document_of(chunk)).keyword_only
    }

    /// The chunks that wait for a vector.
    pub async fn pending(&self, model: &str) -> Result<Vec<u32>> {
        let vectors: u64 = self.batches(model).map(|batch| u64::from(batch.entry.count)).sum();
        if vectors == u64::from(self.chunks()) {
            return Ok(Vec::new());
        }
        let embedded = self.embedded(model).await?;
        let waits = |&chunk: &u32| !embedded[chunk as usize] && self.wants_vector(chunk);
        Ok((0..self.chunks()).filter(waits).collect())
    }

    /// Every blob that the segment needs.
    pub fn blob_ids(&self) -> impl Iterator<Item = BlobId> {
        let of_batch = |batch: &BatchEntry| [Some(batch.chunks), Some(batch.values), batch.graph];
        self.text_blob_ids().chain(self.entry.vectors.iter().flat_map(of_batch).flatten())
    }

    /// All but those of vectors and graphs.
    pub fn text_blob_ids(&self) -> impl Iterator<Item = BlobId> {
        let SegmentEntry { header, catalog, spare_catalog, .. } = self.entry;
        self.fixed.header.blobs().chain([header, catalog, spare_catalog])
    }
}

fn sorted_with_numbers(keys: impl Iterator<Item = u64>) -> Vec<(u64, u32)> {
    let mut pairs: Vec<_> = keys.zip(0..).collect();
    pairs.sort_unstable();
    pairs
}

fn with_key(pairs: &[(u64, u32)], key: u64) -> impl Iterator<Item = u32> {
    let first = pairs.partition_point(|pair| pair.0 < key);
    pairs[first..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
}
