//! Background upkeep: merging small segments, and purging deleted documents. Both rebuild from
//! the stored text, and both resume from the manifest alone.

use super::{Library, MAX_SEGMENT_CHUNKS};
use crate::{
    Result,
    index::{SegmentWriter, Snapshot},
};

/// Each chunk is rewritten about once for each eightfold growth of its segment.
const FAN_IN: usize = 8;
/// The upper bounds of the tiers whose segments merge `FAN_IN` at a time.
const TIERS: [u32; 3] = [32, 256, 2048];

/// The numbers of the segments to rewrite as one, if any.
fn plan(snapshot: &Snapshot) -> Option<Vec<usize>> {
    let size = |number: &usize| snapshot.segments[*number].live.chunks;
    let all = || 0..snapshot.segments.len();
    if let Some(number) = all().find(|&number| !snapshot.segments[number].entry.deleted.is_empty())
    {
        return Some(vec![number]);
    }
    let tier = |number: &usize| TIERS.partition_point(|&bound| bound <= size(number));
    for wanted in 0..TIERS.len() {
        let members: Vec<usize> = all().filter(|number| tier(number) == wanted).collect();
        if members.len() >= FAN_IN {
            return Some(fitting(members, size).0);
        }
    }
    let halves = all()
        .filter(|number| tier(number) == TIERS.len() && size(number) <= MAX_SEGMENT_CHUNKS / 2);
    let (members, chunks) = fitting(halves.collect(), size);
    (chunks >= MAX_SEGMENT_CHUNKS * 3 / 4).then_some(members)
}

/// As many as fit in one segment, and their size.
fn fitting(mut members: Vec<usize>, size: impl Fn(&usize) -> u32) -> (Vec<usize>, u32) {
    let mut total = 0;
    members.retain(|number| {
        let fits = total + size(number) <= MAX_SEGMENT_CHUNKS;
        total += if fits { size(number) } else { 0 };
        fits
    });
    (members, total)
}

impl Library {
    /// Purges and merges until there is nothing more to do. Other writers get a turn between steps.
    pub async fn tidy(&self) -> Result<()> {
        while plan(&self.snapshot()).is_some() {
            self.merge().await?;
        }
        self.compact_vectors().await
    }

    async fn merge(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        let before = transaction.before.clone();
        let Some(members) = plan(&before) else { return Ok(()) };
        let mut writer = SegmentWriter::default();
        for number in members {
            let segment = &before.segments[number];
            for document in segment.live_documents() {
                let record = segment.catalog().await?[document as usize].clone();
                writer.begin_moved(record, segment.attachments(), &mut transaction.blobs).await?;
                for chunk in segment.chunks_of(document) {
                    writer.add_chunk(&segment.next_chunk(chunk).await?, &mut transaction.blobs);
                    transaction.breathe().await?;
                }
            }
            transaction.manifest.segments[number].deleted = (0..segment.documents()).collect();
        }
        transaction.push_segment(writer).await?;
        transaction.commit().await
    }
}
