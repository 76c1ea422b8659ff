//! Reads what a library holds, apart from searching it.

use super::{Library, error::DocumentError, expand::unexpanded};
use crate::{
    Block, BlockKind, Place, Result, TextBox,
    chunk::Chunking,
    host::Model,
    index::{MoreDetails, Record, Snapshot},
    retrieval::{DocumentInfo, Hit},
    study::Text,
    text::utf16_len,
};
use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "EngineStatus", optional_fields))]
pub struct Status {
    pub generation: u64,
    pub documents: u32,
    pub chunks: u32,
    /// Chunks that wait for a vector of `target_model`, and those that wait for a sparse model.
    pub pending: u32,
    pub model: Option<Model>,
    pub target_model: Option<Model>,
}

/// Offsets count UTF-16 units.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DocumentText {
    pub title: String,
    pub format: String,
    pub blocks: Vec<PlacedBlock>,
    /// How many blocks of the document come before and after those given.
    pub before: u32,
    pub after: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Block"))]
pub struct PlacedBlock {
    pub kind: BlockKind,
    /// A heading's rank or a list item's depth, from 1.
    pub level: u8,
    /// In a table, the cells are joined by ` | `.
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
    /// Where it starts in the document's text, which a hit's `start` and `end` index too.
    pub start: u32,
    pub boxes: Vec<TextBox>,
}

impl PlacedBlock {
    fn new(start: u32, Block { kind, level, text, place, mut boxes }: Block) -> Self {
        let convert = |offset: u32| utf16_len(&text[..text.floor_char_boundary(offset as usize)]);
        for line in &mut boxes {
            (line.start, line.end) = (convert(line.start), convert(line.end));
        }
        Self { kind, level, text, place, start, boxes }
    }
}

pub(super) async fn pending(snapshot: &Snapshot) -> Result<u32> {
    let Some(model) = snapshot.manifest.target_model() else { return Ok(0) };
    let mut pending = 0;
    for segment in &snapshot.segments {
        pending += segment.pending(&model.id).await?.count();
    }
    Ok(pending)
}

async fn record(snapshot: &Snapshot, source: &str) -> Result<Record> {
    let (number, document) = snapshot.find(source).ok_or(DocumentError::NotFound { source })?;
    snapshot.segments[number].record(document).await
}

impl Library {
    pub(super) async fn pending_in_share(&self, snapshot: &Snapshot) -> Result<u32> {
        let Some(model) = snapshot.manifest.target_model() else { return Ok(0) };
        let mut pending = 0;
        for segment in &snapshot.segments {
            pending += self.sharing.count_in_share(segment, &*segment.pending(&model.id).await?);
        }
        Ok(pending)
    }

    pub async fn status(&self) -> Result<Status> {
        self.read(async |snapshot| {
            Ok(Status {
                generation: snapshot.manifest.generation,
                documents: snapshot.segments.iter().map(|segment| segment.live.documents).sum(),
                chunks: snapshot.chunks(),
                pending: self.pending_in_share(snapshot).await?
                    + unexpanded(snapshot, &self.sharing).await?,
                model: snapshot.manifest.model.clone(),
                target_model: snapshot.manifest.target_model().cloned(),
            })
        })
        .await
    }

    /// The hash under which the document was added, if it is there.
    pub async fn hash_of(&self, source: &str) -> Result<Option<String>> {
        self.read(async |snapshot| match snapshot.find(source) {
            Some(_) => Ok(Some(record(snapshot, source).await?.info.hash)),
            None => Ok(None),
        })
        .await
    }

    /// Whether the document is there, and older readers gave its text.
    pub async fn is_outdated(&self, source: &str) -> Result<bool> {
        self.read(async |snapshot| {
            if snapshot.find(source).is_none() {
                return Ok(false);
            }
            let Record { info, .. } = record(snapshot, source).await?;
            Ok(MoreDetails::of(&info).is_outdated(&info.format))
        })
        .await
    }

    /// How the document at `source` was cut.
    pub async fn chunking_of(&self, source: &str) -> Result<Chunking> {
        let read = self.read(async |snapshot| record(snapshot, source).await).await?;
        Ok(MoreDetails::of(&read.info).chunking.unwrap_or_default())
    }

    pub async fn passages(&self, source: &str) -> Result<Vec<Hit>> {
        self.passages_at(source, 0..u32::MAX).await
    }

    /// Those of a document's chunks that have these positions.
    pub async fn passages_at(&self, source: &str, at: Range<u32>) -> Result<Vec<Hit>> {
        self.read(async |snapshot| {
            let (number, document) =
                snapshot.find(source).ok_or(DocumentError::NotFound { source })?;
            let segment = &snapshot.segments[number];
            let chunks = segment.chunks_of(document);
            let [start, end] =
                [at.start, at.end].map(|it| chunks.start + it.min(chunks.len() as u32));
            let stored = segment.read_chunks(start..end).await?.into_iter();
            Ok(stored.zip(at.clone()).map(|(chunk, at)| Hit::new(chunk, &self.name, at)).collect())
        })
        .await
    }

    /// The parts of the file that was added; none for a record of plain text.
    pub async fn original(&self, source: &str) -> Result<Vec<Vec<u8>>> {
        self.read(async |snapshot| {
            record(snapshot, source).await?.attachments.read_original(&snapshot.blobs).await
        })
        .await
    }

    /// The document's text in one piece, up to about an offset.
    pub(super) async fn whole_text(
        &self,
        snapshot: &Snapshot,
        source: &str,
        end: u32,
    ) -> Result<Text> {
        let (Record { info, attachments, .. }, mut blocks) =
            (record(snapshot, source).await?, Vec::new());
        for section in attachments.sections.iter().take_while(|section| section.start < end) {
            blocks.extend(section.read(&snapshot.blobs).await?);
        }
        Ok(Text::new(DocumentInfo::new(info, &self.name, 0), blocks))
    }

    /// The blocks that overlap a range of the document's text. A document that is read is embedded next.
    pub async fn text(&self, source: &str, range: Range<u32>) -> Result<DocumentText> {
        self.prefer_sources([source]);
        self.read(async |snapshot| {
            let Record { info, attachments, .. } = record(snapshot, source).await?;
            let mut text = DocumentText {
                title: info.title.clone(),
                format: info.format.clone(),
                blocks: Vec::new(),
                before: 0,
                after: 0,
            };
            for (number, section) in attachments.sections.iter().enumerate() {
                if attachments
                    .sections
                    .get(number + 1)
                    .is_some_and(|next| next.start <= range.start)
                {
                    text.before += section.blocks;
                } else if section.start >= range.end {
                    text.after += section.blocks;
                } else {
                    for (start, block) in section.read(&snapshot.blobs).await? {
                        match start {
                            _ if start >= range.end => text.after += 1,
                            _ if start < range.start
                                && start.saturating_add(utf16_len(&block.text)) <= range.start =>
                            {
                                text.before += 1
                            }
                            _ => text.blocks.push(PlacedBlock::new(start, block)),
                        }
                    }
                }
            }
            Ok(text)
        })
        .await
    }
}
