//! Merges dictionaries in one pass, with a few shards of each in memory.

use super::source::Source;
use crate::{
    Result,
    index::{
        PostingList,
        dictionary::{Dictionary, Entries},
        header::Header,
        inverter::Inverter,
        numbers::take_number,
        postings::{self, Posting, take_positions},
        terms::{TermWriter, has_positions},
        words::{Words, WordsWriter, head_and_tail},
        writer::invert,
    },
    storage::Output,
};
use rustc_hash::FxHashSet;

/// Work between two pauses, in postings. A term counts as several.
const WORK_A_STEP: usize = 1 << 16;
const WORK_A_TERM: usize = 32;

pub async fn merge(
    sources: &[Source<'_>],
    mut writer: TermWriter<'_>,
    out: &mut dyn Output,
) -> Result<([Dictionary; 2], Words)> {
    let vanished = merge_postings(sources, &mut writer, out).await?;
    let words = merge_words(sources, WordsWriter::new(writer.layout), &vanished, out).await?;
    Ok((writer.finish(out.blobs()), words))
}

async fn entries<'a>(
    sources: &[Source<'a>],
    of: fn(&Header) -> &Dictionary,
) -> Result<Vec<Entries<'a>>> {
    let mut all = Vec::new();
    for Source { segment, .. } in sources {
        all.push(Entries::of(of(&segment.fixed.header), &segment.blobs).await?);
    }
    Ok(all)
}

/// Puts the least key into `key`. False at the end.
fn least_key(all: &[Entries], key: &mut String) -> bool {
    all.iter().filter_map(Entries::key).min().map(|least| least.clone_into(key)).is_some()
}

async fn pause_if_due(work: &mut usize, out: &mut dyn Output) -> Result<()> {
    *work += WORK_A_TERM;
    if *work >= WORK_A_STEP {
        *work = 0;
        out.pause().await?;
    }
    Ok(())
}

/// Returns the terms that only deleted documents had.
async fn merge_postings(
    sources: &[Source<'_>],
    writer: &mut TermWriter<'_>,
    out: &mut dyn Output,
) -> Result<FxHashSet<String>> {
    let mut lists = entries(sources, |header| &header.postings).await?;
    let mut places = entries(sources, |header| &header.positions).await?;
    let (mut term, mut vanished, mut work) = (String::new(), FxHashSet::default(), 0);
    let (mut postings, mut positions, mut own) = (Vec::new(), Vec::new(), PostingList::default());
    while least_key(&lists, &mut term) {
        postings.clear();
        positions.clear();
        let is_placed = has_positions(&term);
        for ((source, list), places) in sources.iter().zip(&mut lists).zip(&mut places) {
            if list.key() != Some(&term) {
                continue;
            }
            let (id, bytes) = list.value();
            if is_placed && places.key() != Some(&term) {
                return Err(id.damaged());
            }
            own.loose.clear();
            postings::decode(bytes, 0..source.segment.chunks(), &mut own.blocks, &mut own.loose)
                .ok_or_else(|| id.damaged())?;
            own.blocks.drain(..).for_each(|block| block.decode(&mut own.loose));
            let placed = is_placed.then(|| places.value().1);
            append(source, &own.loose, placed, &mut postings, &mut positions)
                .ok_or_else(|| id.damaged())?;
            list.advance().await?;
            if is_placed {
                places.advance().await?;
            }
        }
        if postings.is_empty() {
            vanished.insert(term.clone());
        }
        writer.push(&term, &postings, &positions, out.blobs());
        work += postings.len();
        pause_if_due(&mut work, out).await?;
    }
    Ok(vanished)
}

/// Appends the live ones of a source's postings under their new numbers, and their positions.
fn append(
    source: &Source,
    own: &[Posting],
    mut placed: Option<&[u8]>,
    postings: &mut Vec<Posting>,
    positions: &mut Vec<u8>,
) -> Option<()> {
    if source.segment.live.mask.is_none() {
        positions.extend(placed.take().unwrap_or_default());
    }
    for &posting in own {
        let places = match &mut placed {
            Some(rest) => take_positions(rest, posting)?,
            None => &[],
        };
        if let Some(chunk) = source.new_numbers[posting.chunk as usize] {
            postings.push(Posting { chunk, ..posting });
            positions.extend(places);
        }
    }
    Some(())
}

/// Words have no postings, so the deleted documents are analysed to learn what goes with them.
async fn deleted_words(sources: &[Source<'_>], out: &mut dyn Output) -> Result<Inverter> {
    let mut inverter = Inverter::default();
    for Source { segment, .. } in sources {
        for &number in &segment.entry.deleted {
            let (info, language) =
                (segment.record(number).await?.info, segment.document(number).language);
            for (position, chunk) in segment.chunks_of(number).enumerate() {
                invert(
                    &mut inverter,
                    &info,
                    language,
                    &segment.chunk(chunk).await?,
                    position == 0,
                    &Default::default(),
                );
                inverter.forget_occurrences();
                out.pause().await?;
            }
        }
    }
    Ok(inverter)
}

async fn merge_words(
    sources: &[Source<'_>],
    mut writer: WordsWriter,
    vanished: &FxHashSet<String>,
    out: &mut dyn Output,
) -> Result<Words> {
    let deleted = deleted_words(sources, out).await?;
    let mut all = entries(sources, |header| &header.words.all).await?;
    let (mut word, mut work) = (String::new(), 0);
    while least_key(&all, &mut word) {
        let mut count = 0_u32;
        for entries in all.iter_mut().filter(|entries| entries.key() == Some(&word)) {
            count = count.saturating_add(take_number(&mut entries.value().1).unwrap_or(0));
            entries.advance().await?;
        }
        match head_and_tail(&word) {
            Some(compound) if vanished.contains(&compound.concat()) => {}
            Some(_) => writer.push_tail(&word, out.blobs()),
            None => writer.push(&word, count.saturating_sub(deleted.count_of(&word)), out.blobs()),
        }
        pause_if_due(&mut work, out).await?;
    }
    Ok(writer.finish(out.blobs()))
}
