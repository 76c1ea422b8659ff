//! The segments that a query searches, from one library or several, numbered as one index.

use super::{Filter, Hit};
use crate::{
    Result,
    host::Model,
    index::{Mask, Metadata, PostingList, Segment, Snapshot, StoredChunk, StoredDocument},
    site_module::IS_SITE_MODULE,
    storage::{Layout, Piece, cached_across, decode},
    text::{Language, Languages, Stemmers},
    trace::Ranked,
};
use std::{cmp::Reverse, collections::BinaryHeap, ops::Range, rc::Rc};

const HITS_AT_A_TIME: usize = 100;

/// A chunk, by its number in the scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    pub at: u32,
    pub score: f32,
}

pub fn relative_to_best(ranking: &[Scored]) -> Vec<Scored> {
    let best = ranking.first().map_or(1.0, |best| best.score.max(f32::MIN_POSITIVE));
    ranking.iter().map(|scored| Scored { score: scored.score / best, ..*scored }).collect()
}

#[derive(Clone)]
pub struct Part {
    pub library: String,
    pub segment: Rc<Segment>,
    pub model: Option<Model>,
    /// The scope's numbers for the segment's first chunk and first document.
    pub first_chunk: u32,
    pub first_document: u32,
    /// Which chunks may be results; `None` if all.
    pub(super) admitted: Option<Rc<Mask>>,
}

impl Part {
    /// By their numbers in the scope.
    pub fn chunks(&self) -> Range<u32> {
        self.first_chunk..self.first_chunk + self.segment.chunks()
    }

    /// A site's segment is laid out for the least download, and is read as a local one is.
    pub fn is_remote(&self) -> bool {
        self.segment.blobs.is_remote() && self.segment.layout() == Layout::Packed
    }

    #[inline]
    pub fn admits(&self, chunk: u32) -> bool {
        self.admitted.as_ref().is_none_or(|admitted| admitted.contains(chunk))
    }

    pub fn admitted_chunks(&self) -> usize {
        self.admitted.as_ref().map_or(self.segment.chunks(), |admitted| admitted.count()) as usize
    }

    /// Whether it admits any of these chunks, which have their numbers in the scope.
    pub fn admits_any(&self, Range { start, end }: Range<u32>) -> bool {
        let own = start - self.first_chunk..end - self.first_chunk;
        self.admitted.as_ref().is_none_or(|admitted| admitted.count_in(own) > 0)
    }

    pub fn narrow(&mut self, keep: &dyn Fn(u32) -> bool) {
        let mut kept = Mask::empty(self.segment.chunks());
        for chunk in (0..self.segment.chunks()).filter(|&chunk| self.admits(chunk) && keep(chunk)) {
            kept.insert(chunk..chunk + 1);
        }
        self.admitted = Some(Rc::new(kept));
    }

    fn narrow_to(&mut self, mut kept: Mask) {
        self.admitted.iter().for_each(|admitted| kept.intersect(admitted));
        self.admitted = Some(Rc::new(kept));
    }
}

#[derive(Clone, Default)]
pub struct Scope {
    pub parts: Vec<Part>,
    /// Both count deleted ones too.
    pub chunks: u32,
    pub documents: u32,
    pub stemmers: Stemmers,
}

impl Scope {
    pub fn add(&mut self, library: &str, snapshot: &Snapshot) {
        for segment in &snapshot.segments {
            self.parts.push(Part {
                library: library.to_owned(),
                segment: segment.clone(),
                model: snapshot.manifest.model.clone(),
                first_chunk: self.chunks,
                first_document: self.documents,
                admitted: segment.live.mask.clone(),
            });
            self.chunks += segment.chunks();
            self.documents += segment.documents();
        }
    }

    /// Both searches then skip what fails the filter, so a narrow one still fills the list.
    pub async fn apply(&mut self, filter: &Filter) -> Result<()> {
        filter.validate()?;
        self.keep_languages(filter.languages.as_deref());
        if *filter == (Filter { languages: filter.languages.clone(), ..Filter::default() }) {
            return Ok(());
        }
        let mut passing = filter.by_segment();
        for part in &mut self.parts {
            part.narrow_to(Mask::clone(&*passing(&part.segment).await?));
        }
        Ok(())
    }

    /// Needs no catalog, which a multilingual site would otherwise load for every visitor.
    pub fn keep_languages(&mut self, tags: Option<&[String]>) {
        let Some(tags) = tags else { return };
        let wanted: Languages = tags.iter().map(|tag| Language::from_tag(tag)).collect();
        for part in &mut self.parts {
            let (segment, mut kept) = (&part.segment, Mask::empty(part.segment.chunks()));
            for number in 0..segment.documents() {
                if wanted.contains(segment.document(number).language) {
                    kept.insert(segment.chunks_of(number));
                }
            }
            part.narrow_to(kept);
        }
    }

    pub async fn keep_documents(&mut self, passes: &dyn Fn(&StoredDocument) -> bool) -> Result<()> {
        for part in &mut self.parts {
            part.narrow_to(part.segment.chunks_where(passes).await?);
        }
        Ok(())
    }

    /// The same scope, admitting only the chunks that `keep` takes too.
    pub fn narrowed(&self, keep: impl Fn(u32) -> bool) -> Self {
        let mut narrowed = self.clone();
        narrowed.keep(&keep);
        narrowed
    }

    /// The same for ranges of chunks, none of which may leave its segment.
    pub fn narrowed_to(&self, ranges: &[Range<u32>]) -> Self {
        let mut narrowed = self.clone();
        for part in &mut narrowed.parts {
            let (own, mut kept) = (part.chunks(), Mask::empty(part.segment.chunks()));
            for range in ranges.iter().filter(|range| own.contains(&range.start)) {
                kept.insert(range.start - own.start..range.end - own.start);
            }
            part.narrow_to(kept);
        }
        narrowed
    }

    pub(super) fn keep(&mut self, keep: &dyn Fn(u32) -> bool) {
        for part in &mut self.parts {
            let first = part.first_chunk;
            part.narrow(&|chunk| keep(first + chunk));
        }
    }

    /// Reads the pieces of all segments in one round trip.
    pub async fn prefetch(&self, pieces_of: &dyn Fn(&Part) -> Vec<Piece>) -> Result<()> {
        let mut pieces = Vec::new();
        for part in &self.parts {
            pieces.extend(pieces_of(part).into_iter().map(|piece| (&*part.segment.blobs, piece)));
        }
        cached_across(&pieces).await.map(drop)
    }

    /// Whether an index may lack spellings and aliases, since the first analyser made it.
    pub fn is_outdated(&self) -> bool {
        self.parts.iter().any(|part| part.segment.is_outdated())
    }

    /// How many of these postings of live chunks may be results. It may stop counting at `enough`.
    pub fn admitted_among(&self, postings: &PostingList, enough: usize) -> usize {
        let mut count = 0;
        for part in &self.parts {
            let (blocks, loose) = postings.touching(&part.chunks());
            let mut unsure = loose.to_vec();
            for block in blocks {
                if part.admitted.is_none() {
                    count += block.len as usize;
                } else if count < enough && part.admits_any(block.chunks()) {
                    block.decode(&mut unsure);
                }
                count +=
                    unsure.drain(..).filter(|it| part.admits(it.chunk - part.first_chunk)).count();
            }
            count += unsure.iter().filter(|it| part.admits(it.chunk - part.first_chunk)).count();
        }
        count
    }

    pub fn admits(&self, at: u32) -> bool {
        let (part, chunk) = self.locate(at);
        part.admits(chunk)
    }

    pub fn admitted_chunks(&self) -> usize {
        self.parts.iter().map(Part::admitted_chunks).sum()
    }

    /// All chunks of this chunk's document.
    pub fn chunks_of_document(&self, at: u32) -> Range<u32> {
        let (part, chunk) = self.locate(at);
        let chunks = part.segment.chunks_of(part.segment.document_of(chunk));
        part.first_chunk + chunks.start..part.first_chunk + chunks.end
    }

    pub fn languages(&self) -> Languages {
        self.parts.iter().flat_map(|part| part.segment.live.languages.iter()).collect()
    }

    /// The part of a chunk, and the chunk's number in its segment.
    pub fn locate(&self, at: u32) -> (&Part, u32) {
        let part = &self.parts[self.parts.partition_point(|part| part.first_chunk <= at) - 1];
        (part, at - part.first_chunk)
    }

    /// The scope's number for the chunk's document.
    pub fn document_of(&self, at: u32) -> u32 {
        let (part, chunk) = self.locate(at);
        part.first_document + part.segment.document_of(chunk)
    }

    pub fn language_of(&self, at: u32) -> Language {
        let (Part { segment, .. }, chunk) = self.locate(at);
        segment.document(segment.document_of(chunk)).language
    }

    pub fn has_english_only_model(&self, at: u32) -> bool {
        self.locate(at).0.model.as_ref().is_some_and(|model| model.english_only)
    }

    /// The best `count`, in order.
    pub fn best(&self, candidates: impl IntoIterator<Item = Scored>, count: usize) -> Vec<Scored> {
        let mut best = Best::new(self, count);
        candidates.into_iter().for_each(|candidate| best.offer(candidate));
        best.into_ranking()
    }

    /// The page of text that has each chunk, after the number of its first chunk and its piece.
    pub async fn pages(&self, chunks: &[Scored]) -> Result<Vec<((u32, Piece), Rc<Vec<u8>>)>> {
        let mut places = Vec::new();
        for scored in chunks {
            let (Part { segment, .. }, chunk) = self.locate(scored.at);
            places.push(segment.page_of(chunk)?);
        }
        loop {
            let blobs = chunks.iter().map(|scored| &*self.locate(scored.at).0.segment.blobs);
            let pieces = Vec::from_iter(blobs.zip(places.iter().map(|place| place.1)));
            let (pages, mut are_pages) = (cached_across(&pieces).await?, true);
            // A search box's header may name a directory of pages.
            for at in (0..chunks.len()).filter(|&at| IS_SITE_MODULE && !pieces[at].1.is_deflated) {
                let (Part { segment, .. }, chunk) = self.locate(chunks[at].at);
                let listed: Vec<_> = decode(pieces[at].1.blob, &pages[at])?;
                (places[at], are_pages) = (segment.page_among(&listed, chunk)?, false);
                places[at].1.is_deflated = true;
            }
            if are_pages {
                return Ok(places.into_iter().zip(pages).collect());
            }
        }
    }

    pub async fn hits(&self, ranking: &[Scored]) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for few in ranking.chunks(HITS_AT_A_TIME) {
            for (scored, (place, page)) in few.iter().zip(self.pages(few).await?) {
                let (Part { segment, library, .. }, chunk) = self.locate(scored.at);
                let hit = Hit::new(
                    Segment::chunk_on(place, &page, chunk)?,
                    library,
                    segment.position(chunk),
                );
                hits.push(Hit { score: scored.score, ..hit });
            }
        }
        Ok(hits)
    }

    /// For the documents of these chunks.
    pub async fn metadata(&self, chunks: &[Scored]) -> Result<Vec<Metadata>> {
        let mut all = Vec::new();
        for few in chunks.chunks(HITS_AT_A_TIME) {
            let located = few.iter().map(|scored| self.locate(scored.at));
            let reads =
                located.map(|(Part { segment, .. }, at)| segment.metadata(segment.document_of(at)));
            all.extend(crate::join::all(reads).await?);
        }
        Ok(all)
    }

    /// For the trace.
    pub async fn named(&self, ranking: &[Scored]) -> Result<Vec<Ranked>> {
        let located = || ranking.iter().map(|scored| self.locate(scored.at));
        let pieces = located().filter_map(|(Part { segment, .. }, chunk)| {
            Some((&*segment.blobs, segment.page_of_name(chunk)?))
        });
        cached_across(&Vec::from_iter(pieces)).await?;
        let mut named = Vec::with_capacity(ranking.len());
        for ((part, chunk), scored) in located().zip(ranking) {
            let (id, source) = part.segment.name_of(chunk).await?;
            named.push(Ranked { id: StoredChunk::id_text(id), source, score: scored.score });
        }
        Ok(named)
    }
}

/// Keeps the best of a stream of candidates. Most fail one comparison with the worst one kept.
pub struct Best<'a> {
    scope: &'a Scope,
    count: usize,
    /// The worst is on top.
    kept: BinaryHeap<Rank<'a>>,
    threshold: f32,
}

/// The better is the less. Ties go by document and position, so that results never depend on how
/// segments were merged.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    score: Reverse<i32>,
    document_key: u64,
    position: u32,
    library: &'a str,
    at: u32,
}

/// Turns a float's bits into an integer that is ordered as the float is, and back.
fn in_order(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl Rank<'_> {
    fn scored(&self) -> Scored {
        Scored { at: self.at, score: f32::from_bits(in_order(self.score.0) as u32) }
    }
}

impl<'a> Best<'a> {
    pub fn new(scope: &'a Scope, count: usize) -> Self {
        Self { scope, count, kept: BinaryHeap::new(), threshold: f32::NEG_INFINITY }
    }

    /// No lower score can be among the best.
    pub fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline]
    pub fn wants(&self, score: f32) -> bool {
        score >= self.threshold
    }

    #[inline]
    pub fn offer(&mut self, candidate: Scored) {
        if self.wants(candidate.score) {
            self.keep(candidate);
        }
    }

    fn keep(&mut self, Scored { at, score }: Scored) {
        let (Part { segment, library, .. }, chunk) = self.scope.locate(at);
        self.kept.push(Rank {
            score: Reverse(in_order(score.to_bits() as i32)),
            document_key: segment.document(segment.document_of(chunk)).key,
            position: segment.position(chunk),
            library,
            at,
        });
        if self.kept.len() > self.count {
            self.kept.pop();
            self.threshold = self.kept.peek().map_or(f32::INFINITY, |worst| worst.scored().score);
        }
    }

    pub fn into_ranking(self) -> Vec<Scored> {
        self.kept.into_sorted_vec().iter().map(Rank::scored).collect()
    }
}
