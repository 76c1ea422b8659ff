//! Reads one segment. Its header stays in memory, and is passed on to later snapshots; all else goes
//! through the cache.

use super::{
    Batch, Catalog, DocumentEntry, Mask, Metadata, PostingList, Record, StoredChunk,
    StoredDocument,
    dictionary::LAST,
    document_key, first_format,
    header::Header,
    links,
    live::Live,
    numbers::take_number,
    postings::{self, Posting, take_positions},
    stored,
    terms::SPELLING_MARK,
    words::Words,
};
use crate::{
    Result,
    site_module::IS_SITE_MODULE,
    storage::{
        BatchEntry, BlobId, Blobs, Layout, Piece, SegmentEntry, decode, encode, is_first_format,
        too_new,
    },
    text::ANALYSER_VERSION,
};
use serde::Serialize;
use std::{
    cell::{OnceCell, RefCell},
    ops::Range,
    rc::Rc,
};

/// How many pages of the catalog a pass over it reads side by side.
const CATALOG_PAGES_AT_A_TIME: usize = 16;

/// All that follows from the header alone.
pub(super) struct Fixed {
    pub header: Header,
    /// Each document's first chunk, and then the number of chunks.
    starts: Vec<u32>,
    document_of: Vec<u32>,
    document_lengths: Vec<u32>,
    pub documents_by_key: OnceCell<Vec<(u64, u32)>>,
    blob_ids: OnceCell<Vec<BlobId>>,
}

impl Fixed {
    async fn read(blobs: &Blobs, id: BlobId) -> Result<Self> {
        let bytes = blobs.read(id).await?;
        let header = match is_first_format(&bytes) {
            true => first_format::header(id, &bytes)?,
            false => decode(id, &blobs.inflate_value(id, &bytes).await?)?,
        };
        if header.analyser > ANALYSER_VERSION {
            return Err(too_new());
        }
        let mut document_of = Vec::with_capacity(header.lengths.len());
        let (mut starts, mut document_lengths) = (vec![0], Vec::new());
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
        let (documents_by_key, blob_ids) = Default::default();
        Ok(Self { header, starts, document_of, document_lengths, documents_by_key, blob_ids })
    }

    /// Whether the manifest speaks only of documents and chunks that are there.
    fn fits(&self, entry: &SegmentEntry) -> bool {
        let is_there = |number: u32| (number as usize) < self.header.documents.len();
        // While the model changes, a chunk may have two vectors.
        let vectors: u64 = entry.vectors.iter().map(|batch| u64::from(batch.count.max(1))).sum();
        vectors <= 2 * self.document_of.len() as u64
            && entry.deleted.last().is_none_or(|&last| is_there(last))
            && entry.catalog.first().is_some_and(|page| page.first == 0)
            && entry.catalog.last().is_some_and(|page| is_there(page.first))
    }
}

pub struct Segment {
    pub entry: SegmentEntry,
    pub live: Live,
    pub blobs: Rc<Blobs>,
    pub(super) fixed: Rc<Fixed>,
    /// The chunks that wait for a vector of the model that was last asked about.
    pub(super) pending: RefCell<Option<(String, Rc<Mask>)>>,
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
            None => Rc::new(Fixed::read(&blobs, entry.header).await?),
        };
        if !fixed.fits(&entry) {
            return Err(entry.header.damaged());
        }
        let (live, pending) = Default::default();
        let mut segment = Self { entry, live, blobs, fixed, pending };
        segment.live = segment.count_live();
        Ok(segment)
    }

    fn count_live(&self) -> Live {
        let (mut live, mut mask) = (Live::default(), Mask::empty(self.chunks()));
        for number in 0..self.documents() {
            let (document, chunks) = (self.document(number), self.chunks_of(number));
            let language = (!self.is_deleted(number)).then_some(document.language);
            if live.runs.last().is_none_or(|run| run.1 != language) {
                live.runs.push((chunks.start, language));
            }
            if language.is_some() {
                live.documents += 1;
                live.chunks += document.chunks;
                live.tokens += u64::from(self.document_length(number));
                live.languages.insert(document.language);
                mask.insert(chunks);
            }
        }
        Live { mask: (!self.entry.deleted.is_empty()).then(|| Rc::new(mask)), ..live }
    }

    pub fn is_deleted(&self, document: u32) -> bool {
        self.entry.deleted.binary_search(&document).is_ok()
    }

    pub fn live_documents(&self) -> impl Iterator<Item = u32> {
        (0..self.documents()).filter(|&number| !self.is_deleted(number))
    }

    /// Whether an earlier analyser made it, as it did every segment of the first format.
    pub fn is_outdated(&self) -> bool {
        self.fixed.header.analyser < ANALYSER_VERSION
    }

    pub fn layout(&self) -> Layout {
        self.fixed.header.layout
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

    #[inline]
    pub fn chunks_of(&self, document: u32) -> Range<u32> {
        self.fixed.starts[document as usize]..self.fixed.starts[document as usize + 1]
    }

    /// The chunk's number in its document.
    pub fn position(&self, chunk: u32) -> u32 {
        chunk - self.chunks_of(self.document_of(chunk)).start
    }

    #[inline]
    pub fn is_live(&self, chunk: u32) -> bool {
        self.live.mask.as_ref().is_none_or(|mask| mask.contains(chunk))
    }

    /// Each chunk's, in tokens.
    pub fn lengths(&self) -> &[u16] {
        &self.fixed.header.lengths
    }

    pub fn document_length(&self, document: u32) -> u32 {
        self.fixed.document_lengths[document as usize]
    }

    pub fn words(&self) -> &Words {
        &self.fixed.header.words
    }

    /// What [`Self::spellings`] reads for the term.
    pub fn shards_of(&self, term: &str) -> Vec<Piece> {
        self.fixed.header.postings.shards(term, &[term, SPELLING_MARK, LAST].concat())
    }

    pub fn postings_shards(&self) -> impl Iterator<Item = Piece> {
        self.fixed.header.postings.pieces()
    }

    /// The term's postings, under an empty spelling, and then those of each of its spellings. They
    /// include deleted chunks, and are numbered from `first_chunk`.
    pub(crate) async fn spellings(
        &self,
        term: &str,
        first_chunk: u32,
    ) -> Result<Vec<(String, PostingList)>> {
        let mut found = Vec::new();
        let mut visit = |key: &str, bytes: &[u8]| {
            let spelling = key.get(term.len() + SPELLING_MARK.len()..).unwrap_or_default();
            let (mut list, chunks) =
                (PostingList::default(), first_chunk..first_chunk + self.chunks());
            postings::decode(bytes, chunks, &mut list.blocks, &mut list.loose)?;
            found.push((spelling.to_owned(), list));
            Some(())
        };
        let end = [term, SPELLING_MARK, LAST].concat();
        self.fixed.header.postings.between(&self.blobs, term, &end, &mut visit).await?;
        Ok(found)
    }

    /// Includes deleted chunks.
    pub async fn postings(&self, term: &str) -> Result<Vec<Posting>> {
        let own = self.spellings(term, 0).await?.into_iter().next().filter(|it| it.0.is_empty());
        Ok(own.map(|(_, list)| list.to_vec()).unwrap_or_default())
    }

    /// What [`Self::positions`] reads besides the postings.
    pub fn shards_of_positions(&self, term: &str) -> Vec<Piece> {
        self.fixed.header.positions.shards(term, &[term, "\0"].concat())
    }

    /// Each (chunk, position) of the term in the chunks that are `wanted`.
    pub async fn positions(&self, term: &str, wanted: &Mask) -> Result<Vec<(u32, u32)>> {
        let (postings, mut found) = (self.postings(term).await?, Vec::new());
        let mut visit = |_: &str, mut bytes: &[u8]| {
            for &posting in &postings {
                let mut own = take_positions(&mut bytes, posting)?;
                while wanted.contains(posting.chunk) && !own.is_empty() {
                    found.push((posting.chunk, take_number(&mut own)?));
                }
            }
            Some(())
        };
        let end = [term, "\0"].concat();
        self.fixed.header.positions.between(&self.blobs, term, &end, &mut visit).await?;
        Ok(found)
    }

    /// The page that holds the chunk, with the number of its first chunk.
    pub fn page_of(&self, chunk: u32) -> Result<(u32, Piece)> {
        self.page_among(&self.fixed.header.pages, chunk)
    }

    pub fn page_among(&self, pages: &[(u32, Piece)], chunk: u32) -> Result<(u32, Piece)> {
        let page = pages[..pages.partition_point(|&(first, _)| first <= chunk)].last().copied();
        page.filter(|&(first, _)| first <= chunk).ok_or_else(|| self.entry.header.damaged())
    }

    /// `page` is what the piece of [`Self::page_of`] holds.
    pub fn chunk_in(&self, page: &[u8], chunk: u32) -> Result<StoredChunk> {
        Self::chunk_on(self.page_of(chunk)?, page, chunk)
    }

    /// The same, for a page that has been looked up.
    pub fn chunk_on(
        (first, Piece { blob, .. }): (u32, Piece),
        page: &[u8],
        chunk: u32,
    ) -> Result<StoredChunk> {
        let mut chunk = stored::read(blob, page, chunk - first)?;
        chunk.url.take_if(|url| links::runs_code(url));
        // Readers add to these offsets without looking.
        let fits = chunk.start <= chunk.end
            && chunk.end <= i32::MAX as u32
            && chunk.lead as usize <= chunk.text.len();
        if fits { Ok(chunk) } else { Err(blob.damaged()) }
    }

    pub async fn chunk(&self, chunk: u32) -> Result<StoredChunk> {
        self.chunk_in(&self.blobs.cached_one(self.page_of(chunk)?.1).await?, chunk)
    }

    /// As `chunk`, with their pages read side by side.
    pub async fn read_chunks(&self, chunks: Range<u32>) -> Result<Vec<StoredChunk>> {
        self.read_some(&Vec::from_iter(chunks)).await
    }

    pub async fn read_some(&self, chunks: &[u32]) -> Result<Vec<StoredChunk>> {
        let pieces = chunks.iter().map(|&chunk| Ok(self.page_of(chunk)?.1));
        let pages = self.blobs.cached(&pieces.collect::<Result<Vec<_>>>()?).await?;
        chunks.iter().zip(pages).map(|(&chunk, page)| self.chunk_in(&page, chunk)).collect()
    }

    /// The numbers of the documents on a page of the catalog.
    pub fn documents_on(&self, page: usize) -> Range<u32> {
        let next = self.entry.catalog.get(page + 1);
        self.entry.catalog[page].first..next.map_or(self.documents(), |next| next.first)
    }

    /// Whether the catalog's page is one of the documents from number `first` on.
    pub fn matches(&self, first: u32, catalog: &Catalog) -> bool {
        let own = self.fixed.header.documents.iter().skip(first as usize);
        let keys = catalog.records.iter().map(|record| document_key(&record.info.source));
        keys.eq(own.take(catalog.records.len()).map(|entry| entry.key))
    }

    /// Changes with the documents' details, and names what is worked out from those and `more`.
    pub fn details_key(&self, more: impl Serialize) -> BlobId {
        BlobId::of(&encode(&(self.entry.header, &self.entry.catalog, more)))
    }

    pub fn catalog_page_of(&self, document: u32) -> usize {
        self.entry.catalog.partition_point(|page| page.first <= document) - 1
    }

    pub async fn catalog_page(&self, page: usize) -> Result<Rc<Catalog>> {
        let (id, documents) = (self.entry.catalog[page].id, self.documents_on(page));
        let load = async {
            let catalog = Catalog::read(&self.blobs, id).await?;
            if IS_SITE_MODULE || self.matches(documents.start, &catalog) {
                Ok(catalog)
            } else {
                Err(id.damaged())
            }
        };
        let catalog = self.blobs.kept(id, load).await?;
        if catalog.records.len() == documents.len() { Ok(catalog) } else { Err(id.damaged()) }
    }

    pub async fn record(&self, document: u32) -> Result<Record> {
        let page = self.catalog_page_of(document);
        let index = document - self.entry.catalog[page].first;
        Ok(self.catalog_page(page).await?.records[index as usize].clone())
    }

    pub(crate) async fn metadata(&self, document: u32) -> Result<Metadata> {
        if !self.entry.catalog[self.catalog_page_of(document)].may_have_metadata {
            return Ok(Metadata::new());
        }
        Ok(self.record(document).await?.info.all_metadata())
    }

    /// Visits each document's record with its number, deleted ones too.
    pub async fn each_record(&self, visit: &mut dyn FnMut(u32, &Record)) -> Result<()> {
        let (count, mut numbers) = (self.entry.catalog.len(), 0..);
        for first in (0..count).step_by(CATALOG_PAGES_AT_A_TIME) {
            let pages = first..count.min(first + CATALOG_PAGES_AT_A_TIME);
            for page in crate::join::all(pages.map(|page| self.catalog_page(page))).await? {
                page.records.iter().zip(&mut numbers).for_each(|(own, number)| visit(number, own));
            }
        }
        Ok(())
    }

    /// The chunks of the documents that pass, deleted ones too.
    pub async fn chunks_where(&self, passes: &dyn Fn(&StoredDocument) -> bool) -> Result<Mask> {
        let mut chunks = Mask::empty(self.chunks());
        let mut visit = |number, record: &Record| {
            if passes(&record.info) {
                chunks.insert(self.chunks_of(number));
            }
        };
        self.each_record(&mut visit).await?;
        Ok(chunks)
    }

    pub fn batches<'a>(&'a self, model: &'a str) -> impl Iterator<Item = Batch<'a>> {
        let entries = self.entry.vectors.iter().filter(move |entry| entry.model == model);
        entries.map(|entry| Batch::new(entry, &self.blobs, self.chunks()))
    }

    /// The blobs of originals and of blocks, in order.
    pub fn attachment_ids(&self) -> &[BlobId] {
        &self.fixed.header.attachments
    }

    /// Every blob that the segment needs.
    pub fn blob_ids(&self) -> impl Iterator<Item = BlobId> {
        self.text_blob_ids().chain(self.entry.vectors.iter().flat_map(BatchEntry::blob_ids))
    }

    /// All but those of vectors and graphs.
    pub fn text_blob_ids(&self) -> impl Iterator<Item = BlobId> {
        let of_header = self.fixed.blob_ids.get_or_init(|| {
            let mut ids = Vec::from_iter(self.fixed.header.pieces().map(|piece| piece.blob));
            ids.dedup();
            [&ids, self.attachment_ids(), &[self.entry.header]].concat()
        });
        let of_catalog = self.entry.catalog.iter().flat_map(|page| [page.id, page.spare]);
        of_header.iter().copied().chain(of_catalog)
    }
}
