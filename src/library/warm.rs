//! Reads the postings ahead of the queries that will want them. A query needs a shard for each word
//! and segment, and in a large library those reads take far longer than the search itself.

use super::Library;
use crate::Result;

/// As many as one generation of the blob cache holds.
const MAX_SHARDS: usize = 1800;
/// Few enough that a query's own reads do not wait long behind them.
const SHARDS_AT_ONCE: usize = 16;

impl Library {
    /// For stores on this device only: over a network, a query should fetch no more than it needs.
    pub async fn warm(&self) -> Result<()> {
        let snapshot = self.snapshot();
        let shards = snapshot.segments.iter().flat_map(|segment| segment.postings_blobs());
        for some in shards.take(MAX_SHARDS).collect::<Vec<_>>().chunks(SHARDS_AT_ONCE) {
            snapshot.blobs.prefetch(some.iter().copied()).await?;
        }
        Ok(())
    }
}
