//! Decides which segments to rewrite: to purge, to convert, or to merge them. All of it resumes
//! from the manifest alone.

use super::{Library, MAX_MERGED_CHUNKS, rewrite::rewrite};
use crate::{
    Result,
    index::{Segment, Snapshot},
    storage::Layout,
};
use serde::Serialize;

/// The upper bound of each tier, and how many of its segments merge into one. Fewer wait in the
/// upper tiers, since a query reads a little of every segment, and large ones keep most blobs.
const TIERS: [(u32, usize); 6] =
    [(32, 8), (256, 8), (2048, 8), (8192, 8), (65_536, 4), (MAX_MERGED_CHUNKS / 2, 2)];
/// A merge holds a few shards of each.
const MAX_MEMBERS: usize = 32;
/// A replaced document leaves a segment of up to so many chunks at once, and a larger one once this
/// share of it has been replaced.
const SMALL_SEGMENT_CHUNKS: u32 = 256;
const STALE_SHARE: f32 = 0.2;

/// What upkeep has still to do, or has put off, in chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Backlog {
    /// Still in the format of an earlier version. They are searched meanwhile.
    pub unconverted: u32,
    /// Of documents that were replaced or removed: hidden, but still stored.
    pub stale: u32,
}

fn stale_chunks(segment: &Segment) -> u32 {
    segment.chunks() - segment.live.chunks
}

/// The numbers of the segments to rewrite as one, if any.
fn plan(snapshot: &Snapshot) -> Option<Vec<usize>> {
    let first = |is_due: fn(&Segment) -> bool| {
        snapshot.segments.iter().position(|segment| is_due(segment)).map(|number| vec![number])
    };
    let is_stale = |segment: &Segment| {
        let least = match segment.chunks() {
            ..=SMALL_SEGMENT_CHUNKS => 1.0,
            chunks => chunks as f32 * STALE_SHARE,
        };
        stale_chunks(segment) as f32 >= least
    };
    first(|segment| segment.entry.must_purge)
        .or_else(|| first(Segment::is_outdated))
        .or_else(|| full_tier(snapshot))
        .or_else(|| first(is_stale))
}

fn full_tier(snapshot: &Snapshot) -> Option<Vec<usize>> {
    let tier = |segment: &Segment| TIERS.partition_point(|tier| tier.0 <= segment.live.chunks);
    // The segments of a large site must stay as they were built.
    let last =
        |segment: &Segment| TIERS.len() - 1 - usize::from(segment.layout() == Layout::Hosted);
    TIERS.iter().enumerate().find_map(|(wanted, &(_, fan_in))| {
        let (mut members, mut chunks) = (Vec::new(), 0);
        for (number, segment) in snapshot.segments.iter().enumerate() {
            let fits =
                chunks + segment.live.chunks <= MAX_MERGED_CHUNKS && members.len() < MAX_MEMBERS;
            if fits && tier(segment) == wanted && wanted <= last(segment) {
                members.push(number);
                chunks += segment.live.chunks;
            }
        }
        (members.len() >= fan_in).then_some(members)
    })
}

impl Library {
    /// Purges, converts and merges until there is nothing more to do. Other writers get a turn
    /// between steps.
    pub async fn tidy(&self) -> Result<()> {
        self.sweep().await?;
        self.reorganise().await?;
        self.sweep().await
    }

    pub(super) async fn reorganise(&self) -> Result<()> {
        self.rewrite_all(plan).await?;
        self.compact_vectors().await
    }

    /// Erases the earlier versions of documents now, which [`Self::tidy`] may put off.
    pub async fn compact(&self) -> Result<()> {
        self.writable()?;
        self.refresh().await?;
        let any_stale = |snapshot: &Snapshot| {
            snapshot.segments.iter().position(|it| stale_chunks(it) > 0).map(|number| vec![number])
        };
        self.rewrite_all(any_stale).await?;
        self.sweep().await
    }

    pub fn backlog(&self) -> Backlog {
        let mut backlog = Backlog::default();
        for segment in &self.snapshot().segments {
            backlog.unconverted += if segment.is_outdated() { segment.live.chunks } else { 0 };
            backlog.stale += stale_chunks(segment);
        }
        backlog
    }

    async fn rewrite_all(&self, next: fn(&Snapshot) -> Option<Vec<usize>>) -> Result<()> {
        while next(&self.snapshot()).is_some() {
            let mut transaction = self.begin().await?;
            let (before, generation) = (transaction.before.clone(), transaction.generation());
            let Some(members) = next(&before) else { break };
            transaction.is_rewrite = true;
            let segments = Vec::from_iter(members.iter().map(|&number| &*before.segments[number]));
            let entries = rewrite(&before, &segments, generation, &mut transaction).await?;
            members.into_iter().for_each(|number| transaction.drop_segment(number));
            transaction.manifest.segments.extend(entries);
            transaction.commit().await?;
        }
        Ok(())
    }
}
