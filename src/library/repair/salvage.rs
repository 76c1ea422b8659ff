//! Recovers the documents of a damaged segment. Their text is stored three times over: as blocks,
//! as the original file, and as chunks.

use crate::{
    Block, BlockKind, Result, Warning,
    host::Parser,
    index::{
        Catalog, RECORD_FORMAT, Record, Segment, Snapshot, StoredChunk, StoredDocument,
        attachments::Attachments,
    },
    library::{add::keep_notes, error::DocumentError, inspect::Damage},
    storage::{Blobs, SegmentEntry},
    text::skip_utf16,
};
use std::rc::Rc;

/// What can still be read of a segment.
pub struct Remains<'a> {
    pub entry: &'a SegmentEntry,
    pub damage: &'a Damage,
    segment: Option<&'a Segment>,
    /// Each page that is left, with the number of its first document.
    catalog: Vec<(u32, Catalog)>,
    blobs: Rc<Blobs>,
}

pub struct Salvage {
    pub info: StoredDocument,
    pub original: Vec<u8>,
    pub blocks: Vec<Block>,
    pub chunks: Vec<StoredChunk>,
    pub is_whole: bool,
}

/// The pieces that could be read, and whether that is all of them.
struct Pieces<T> {
    found: Vec<T>,
    are_all: bool,
}

impl<T> Pieces<T> {
    fn none() -> Self {
        Self { found: Vec::new(), are_all: false }
    }

    fn all(found: Vec<T>) -> Self {
        Self { found, are_all: true }
    }

    fn add(&mut self, pieces: Option<impl IntoIterator<Item = T>>) {
        self.are_all &= pieces.is_some();
        self.found.extend(pieces.into_iter().flatten());
    }
}

impl<'a> Remains<'a> {
    pub async fn gather(
        entry: &'a SegmentEntry,
        segment: Option<&'a Segment>,
        snapshot: &Snapshot,
        damage: &'a Damage,
    ) -> Result<Self> {
        let blobs = snapshot.blobs.clone();
        let mut catalog = Vec::new();
        for (number, page) in entry.catalog.iter().enumerate() {
            let fits = |read: &Catalog| {
                segment.is_none_or(|own| {
                    own.matches(page.first, read)
                        && own.documents_on(number).len() == read.records.len()
                })
            };
            let mut found = None;
            for id in [page.spare, page.id] {
                found = damage.tolerate(Catalog::read(&blobs, id).await)?.filter(fits).or(found);
            }
            catalog.extend(found.map(|found| (page.first, found)));
        }
        Ok(Self { entry, damage, segment, catalog, blobs })
    }

    pub fn generation(&self) -> Option<u64> {
        self.catalog.first().map(|(_, page)| page.generation)
    }

    pub fn live_documents(&self) -> Vec<u32> {
        let listed = self
            .catalog
            .iter()
            .flat_map(|(first, page)| (*first..u32::MAX).take(page.records.len()));
        let mut all =
            self.segment.map_or_else(|| listed.collect(), |own| Vec::from_iter(0..own.documents()));
        all.retain(|number| self.entry.deleted.binary_search(number).is_err());
        all
    }

    pub fn record(&self, number: u32) -> Option<&Record> {
        let (first, page) =
            self.catalog[..self.catalog.partition_point(|page| page.0 <= number)].last()?;
        page.records.get((number - first) as usize)
    }

    pub async fn source(&self, number: u32) -> Result<Option<String>> {
        Ok(match (self.record(number), self.segment) {
            (Some(record), _) => Some(record.info.source.clone()),
            (None, Some(segment)) => {
                let name = segment.name_of(segment.chunks_of(number).start).await;
                self.damage.tolerate(name)?.map(|(_, source)| source)
            }
            (None, None) => None,
        })
    }

    /// `None` if neither any text nor the file is left.
    pub async fn document(&self, number: u32, parser: &dyn Parser) -> Result<Option<Salvage>> {
        let old_chunks = self.chunks(number).await?;
        let (mut info, original, mut blocks) = match (self.record(number), self.segment) {
            (Some(Record { info, attachments, .. }), _) => {
                let original =
                    self.damage.tolerate(attachments.read_original(&self.blobs).await)?;
                let blocks = self.blocks(attachments).await?;
                (info.clone(), original.map(|parts| parts.concat()), blocks)
            }
            (None, Some(segment)) if !old_chunks.found.is_empty() => {
                (describe(segment, number, &old_chunks.found[0]), None, Pieces::none())
            }
            _ => return Ok(None),
        };
        // The parser would not know what a record's text is written in.
        let is_file = info.format != RECORD_FORMAT;
        let file = original.as_deref().filter(|file| is_file && !file.is_empty());
        if !blocks.are_all
            && let Some(file) = file
            && let Some(parsed) = parser.parse(&info.source, file).await?
            // Far less text than before means that OCR had read the rest.
            && text_bytes(&parsed.blocks) >= info.text_bytes / 10 * 9
        {
            blocks = Pieces::all(parsed.blocks);
        }
        let is_whole = blocks.are_all && original.is_some();
        let mut blocks = match blocks {
            Pieces { found, are_all: true } => found,
            Pieces { found, .. } => {
                std::cmp::max_by_key(blocks_of(&old_chunks.found), found, |some| text_bytes(some))
            }
        };
        if blocks.is_empty() && file.is_some() {
            // A document needs some text, and this one's file can be read again with a password.
            blocks.push(Block::new(BlockKind::Paragraph, &info.source));
        }
        let mut chunks = StoredChunk::all_of(&info, &blocks);
        keep_notes(old_chunks.found, &mut chunks);
        (info.chunks, info.text_bytes) = (chunks.len() as u32, text_bytes(&blocks));
        if !is_whole {
            mark_incomplete(&mut info);
        }
        let original = original.unwrap_or_default();
        Ok((!chunks.is_empty()).then_some(Salvage { info, original, blocks, chunks, is_whole }))
    }

    async fn chunks(&self, number: u32) -> Result<Pieces<StoredChunk>> {
        let Some(segment) = self.segment else { return Ok(Pieces::none()) };
        let mut chunks = Pieces::all(Vec::new());
        for chunk in segment.chunks_of(number) {
            chunks.add(self.damage.tolerate(segment.chunk(chunk).await)?.map(|chunk| [chunk]));
        }
        Ok(chunks)
    }

    async fn blocks(&self, attachments: &Attachments) -> Result<Pieces<Block>> {
        let mut blocks = Pieces::all(Vec::new());
        for section in &attachments.sections {
            let placed = self.damage.tolerate(section.read(&self.blobs).await)?;
            blocks.add(placed.map(|placed| placed.into_iter().map(|(_, block)| block)));
        }
        Ok(blocks)
    }
}

fn text_bytes(blocks: &[Block]) -> u32 {
    blocks.iter().map(|block| block.text.len()).sum::<usize>() as u32
}

/// What a chunk and the header know of a document whose catalog entry is gone.
fn describe(segment: &Segment, number: u32, chunk: &StoredChunk) -> StoredDocument {
    StoredDocument {
        source: chunk.source.clone(),
        title: chunk.title.clone(),
        url: chunk.url.clone(),
        date: chunk.date.clone(),
        format: "text".into(),
        language: segment.document(number).language.code().into(),
        keyword_only: segment.document(number).keyword_only,
        ..StoredDocument::default()
    }
}

/// The chunks' headings and text, with overlaps given once. Tables and page boxes are lost.
fn blocks_of(chunks: &[StoredChunk]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let (mut headings, mut end): (&[String], u32) = (&[], 0);
    for chunk in chunks {
        let placed = |block| Block { place: chunk.place.clone(), ..block };
        let shared = headings.iter().zip(&chunk.headings).take_while(|(a, b)| a == b).count();
        let opened = (1..=u8::MAX).zip(&chunk.headings).skip(shared);
        blocks.extend(opened.map(|(level, heading)| placed(Block::heading(level, heading))));
        let text = skip_utf16(&chunk.text, chunk.lead + end.saturating_sub(chunk.start));
        let paragraphs = text.split("\n\n").map(str::trim).filter(|text| !text.is_empty());
        blocks.extend(paragraphs.map(|text| placed(Block::new(BlockKind::Paragraph, text))));
        (headings, end) = (&chunk.headings, chunk.end);
    }
    blocks
}

fn mark_incomplete(info: &mut StoredDocument) {
    // With no hash, adding the same file again restores the document.
    info.hash.clear();
    let warning = Warning::of(DocumentError::Incomplete);
    info.warnings.retain(|earlier| earlier.code != warning.code);
    info.warnings.push(warning);
}
