//! Reads ahead what queries will want. In a large library, a query's reads take far longer than the
//! search itself.

use super::Library;
use crate::{Result, storage::Piece};

/// The rest of the budget is left for the text of hits, and for whatever else queries bring in.
const SHARE_OF_BUDGET: f32 = 0.9;
/// Few enough that a query's own reads do not wait long behind them.
const BYTES_AT_ONCE: usize = 256 << 10;

impl Library {
    /// For stores on this device only: over a network, a query should fetch no more than it needs.
    pub async fn warm(&self) -> Result<()> {
        let snapshot = self.snapshot();
        let blobs = &snapshot.blobs;
        // Those first of which a query reads the most for their size.
        let [mut names, mut refinements, mut postings, mut vectors]: [Vec<Piece>; 4] =
            Default::default();
        for segment in &snapshot.segments {
            names.extend(segment.pages_of_names());
            postings.extend(segment.postings_shards());
            let batches =
                snapshot.manifest.model.iter().flat_map(|model| segment.batches(&model.id));
            for batch in batches.filter(|batch| batch.is_coded()) {
                let codes = batch.codes().await?;
                refinements.extend(&codes.refinements);
                vectors.extend(&codes.pages);
            }
        }
        // A long list would push out the shards of a thousand words, and the commonest are never read.
        postings.sort_by_key(|piece| piece.length as usize > BYTES_AT_ONCE / 16);
        let (mut some, mut bytes) = (Vec::new(), 0);
        for piece in [refinements, names, postings, vectors].concat() {
            some.push(piece);
            // The first format does not say how long a piece is.
            bytes += if piece.length == 0 { BYTES_AT_ONCE / 16 } else { piece.length as usize };
            if (blobs.cached_bytes() + bytes) as f32 > blobs.budget() as f32 * SHARE_OF_BUDGET {
                return Ok(());
            } else if bytes >= BYTES_AT_ONCE {
                blobs.cached(&std::mem::take(&mut some)).await?;
                bytes = 0;
            }
        }
        blobs.cached(&some).await.map(drop)
    }
}
