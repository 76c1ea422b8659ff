//! Background upkeep: merging small segments, and purging deleted documents. Both rebuild from
//! the stored text, and both resume from the manifest alone.

use super::{Library, MAX_SEGMENT_CHUNKS, transaction::Transaction};
use crate::{
    Result,
    index::{SegmentWriter, Snapshot},
    text::ANALYSER_VERSION,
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
        self.sweep().await?;
        self.upgrade_analyser().await?;
        while plan(&self.snapshot()).is_some() {
            let mut transaction = self.begin().await?;
            let Some(members) = plan(&transaction.before) else { break };
            transaction.rewrite(members).await?;
            transaction.commit().await?;
        }
        self.compact_vectors().await?;
        self.sweep().await
    }

    /// Indexes the stored text again if an earlier version cut or stemmed its words.
    async fn upgrade_analyser(&self) -> Result<()> {
        if self.snapshot().manifest.analyser == ANALYSER_VERSION {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        for number in 0..transaction.before.segments.len() {
            transaction.rewrite(vec![number]).await?;
        }
        transaction.manifest.analyser = ANALYSER_VERSION;
        transaction.commit().await
    }
}

impl Transaction<'_> {
    /// Replaces these segments by one of their live documents.
    async fn rewrite(&mut self, members: Vec<usize>) -> Result<()> {
        let before = self.before.clone();
        let mut writer = SegmentWriter::default();
        for number in members {
            let segment = &before.segments[number];
            for document in segment.live_documents() {
                let record = segment.catalog().await?[document as usize].clone();
                writer.begin_moved(record, segment.attachments(), &mut self.blobs).await?;
                for chunk in segment.chunks_of(document) {
                    writer.add_chunk(&segment.next_chunk(chunk).await?, &mut self.blobs);
                    self.yield_if_due().await?;
                }
            }
            self.drop_segment(number);
        }
        self.push_segment(writer).await
    }
}
