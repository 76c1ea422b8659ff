//! Reads ahead what queries will want. In a large library, a query's reads take far longer than the
//! search itself.

use super::Library;
use crate::{Result, sort::Order, storage::Piece};
use std::cmp::Reverse;

/// Few enough that a query's own reads do not wait long behind them.
const BYTES_AT_ONCE: usize = 256 << 10;
/// Of a shard with many words.
const SHORT_BYTES: u32 = (16 << 10) - 1;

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
            // A list with two bits for every chunk is that of a stop word.
            let is_searched =
                |piece: &Piece| piece.length <= (segment.chunks() / 4).max(SHORT_BYTES);
            postings.extend(segment.postings_shards().filter(is_searched));
            let batches =
                snapshot.manifest.model.iter().flat_map(|model| segment.batches(&model.id));
            for batch in batches.filter(|batch| batch.is_coded()) {
                let codes = batch.codes().await?;
                refinements.extend(&codes.refinements);
                vectors.extend(&codes.pages);
            }
        }
        // The longer a word's list, the more often it is asked for.
        postings.order_by_key(|piece| Reverse(piece.length.max(SHORT_BYTES).ilog2()));
        let (mut some, mut bytes) = (Vec::new(), 0);
        for piece in [refinements, names, postings, vectors].concat() {
            some.push(piece);
            // The first format does not say how long a piece is.
            bytes += if piece.length == 0 { SHORT_BYTES } else { piece.length } as usize;
            if bytes + SHORT_BYTES as usize > blobs.room() {
                return Ok(());
            } else if bytes >= BYTES_AT_ONCE {
                blobs.cached(&std::mem::take(&mut some)).await?;
                bytes = 0;
            }
        }
        blobs.cached(&some).await.map(drop)
    }
}
