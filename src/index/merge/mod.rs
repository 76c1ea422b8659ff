//! Makes one segment of the live documents of several, or of one. Postings and vectors are copied,
//! and a large blob that holds nothing deleted is only named again.

mod attachments;
mod pages;
mod source;
mod terms;

use super::{Segment, batching, names, writer::Contents};
use crate::{
    Result,
    storage::{Layout, NewBlobs, Output, SegmentEntry},
};
use async_trait::async_trait;
use source::Source;

/// None of `segments` may be outdated, and together they must have a live document.
pub async fn merge(
    segments: &[&Segment],
    models: &[&str],
    generation: u64,
    out: &mut dyn Output,
) -> Result<SegmentEntry> {
    let mut contents = Contents::new(Layout::Packed, generation);
    let mut sources = Vec::new();
    for segment in segments {
        sources.push(Source::new(segment, contents.lengths.len() as u32));
        copy_numbers(segment, &mut contents).await?;
        pages::copy(segment, &mut contents.pages, out).await?;
        attachments::copy(segment, &mut contents, out).await?;
    }
    let (dictionaries, words) = terms::merge(&sources, contents.term_writer(), out).await?;
    let mut entry = contents.finish(dictionaries, words, out.blobs());
    for model in models {
        let batches = sources.iter().flat_map(|source| {
            source.segment.batches(model).map(|batch| (batch, Some(&source.new_numbers[..])))
        });
        entry.vectors.extend(batching::regroup(batches.collect(), Layout::Packed, out).await?);
    }
    Ok(entry)
}

impl Segment {
    /// Reads the index as a merge would, and so fails unless one can copy it.
    pub async fn check_index(&self) -> Result<()> {
        if self.is_outdated() {
            return self.text_keys().await.map(drop);
        }
        let mut contents = Contents::new(Layout::Packed, 0);
        copy_numbers(self, &mut contents).await?;
        pages::survey(self)?;
        let (sources, out) = ([Source::new(self, 0)], &mut Discarding::default());
        terms::merge(&sources, contents.term_writer(), out).await.map(drop)
    }
}

#[derive(Default)]
struct Discarding(NewBlobs);

#[async_trait(?Send)]
impl Output for Discarding {
    fn blobs(&mut self) -> &mut NewBlobs {
        &mut self.0
    }

    async fn pause(&mut self) -> Result<()> {
        self.0 = NewBlobs::default();
        Ok(())
    }
}

async fn copy_numbers(segment: &Segment, to: &mut Contents) -> Result<()> {
    let mut ids = Vec::new();
    let pieces = segment.pages_of_names();
    for (piece, page) in pieces.iter().zip(segment.blobs.contents(pieces).await?) {
        let count = segment.named_with(ids.len() as u32).len() as u32;
        ids.extend(names::numbers_in(&page, count).ok_or_else(|| piece.blob.damaged())?);
    }
    if ids.len() != segment.chunks() as usize {
        return Err(segment.entry.header.damaged());
    }
    let text_keys = segment.read_text_keys().await?;
    for number in segment.live_documents() {
        let chunks = segment.chunks_of(number);
        let chunks = chunks.start as usize..chunks.end as usize;
        to.documents.push(*segment.document(number));
        to.lengths.extend(&segment.lengths()[chunks.clone()]);
        to.hashes.ids.extend(&ids[chunks.clone()]);
        to.hashes.text_keys.extend(&text_keys[chunks]);
    }
    Ok(())
}
