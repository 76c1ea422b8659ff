//! Copies pages of chunks. Only those that lose a chunk, or are far from full, are inflated.

use crate::{
    Result,
    index::{
        Segment,
        stored::{PAGE_BYTES, PageWriter, entries},
    },
    storage::{Output, Piece, Reusable},
};
use std::ops::Range;

const PAGES_AT_A_TIME: usize = 128;
/// As stored. A page of prose that is this small is at most half full.
const SMALL_PAGE_BYTES: u32 = PAGE_BYTES as u32 / 5;

/// Each page with its chunks, and whether it can be kept as it is.
pub fn survey(segment: &Segment) -> Result<Vec<(Piece, Range<u32>, bool)>> {
    let all = &segment.fixed.header.pages;
    let ends = all.iter().skip(1).map(|page| page.0).chain([segment.chunks()]);
    let mut pages = Vec::new();
    for (&(first, piece), end) in all.iter().zip(ends) {
        // A full page of repeats is small too, but only a segment's last can be far from full.
        let is_scrap = end == segment.chunks() && piece.length < SMALL_PAGE_BYTES;
        let is_sound = first < end && end <= segment.chunks() && all[0].0 == 0;
        if !is_sound {
            return Err(segment.entry.header.damaged());
        }
        pages.push((piece, first..end, !is_scrap && (first..end).all(|it| segment.is_live(it))));
    }
    Ok(pages)
}

pub async fn copy(segment: &Segment, to: &mut PageWriter, out: &mut dyn Output) -> Result<()> {
    let pages = survey(segment)?;
    let reusable = Reusable::among(pages.iter().map(|(piece, _, is_kept)| (*piece, *is_kept)));
    for pages in pages.chunks(PAGES_AT_A_TIME) {
        let pieces = pages.iter().map(|page| page.0).filter(|piece| !reusable.has(piece));
        let mut read = segment.blobs.stored(&Vec::from_iter(pieces)).await?.into_iter();
        for (piece, chunks, is_kept) in pages {
            let (count, out) = (chunks.len() as u32, out.blobs());
            if reusable.has(piece) {
                to.take_page(count, out).reuse(*piece, out);
                continue;
            }
            let stored = read.next().unwrap_or_default();
            if *is_kept {
                to.take_page(count, out).push_stored(&stored, piece.is_deflated, out);
                continue;
            }
            let page = segment.blobs.content_of(piece, stored).await?;
            let mut entries = entries(&page);
            for chunk in chunks.clone() {
                let entry = entries.next().ok_or_else(|| piece.blob.damaged())?;
                if segment.is_live(chunk) {
                    to.push_encoded(entry, out);
                }
            }
        }
        out.pause().await?;
    }
    Ok(())
}
