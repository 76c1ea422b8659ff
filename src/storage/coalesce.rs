//! Reads ranges that lie near each other in one request.

use super::{BlobRange, BlobSource, bytes_in};
use crate::{Result, sort::Order};

/// A judgement: a request costs about as much as so many bytes more.
const MOST_GAP: u32 = 16 << 10;

/// As [`BlobSource::read_ranges`].
pub async fn read(source: &dyn BlobSource, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
    let start_of = |(id, range): &BlobRange| (*id, range.start);
    let mut spans = ranges.to_vec();
    spans.order_by_key(start_of);
    spans.dedup_by(|(id, next), (own, span)| {
        let is_near = id == own && next.start <= span.end + MOST_GAP;
        if is_near {
            span.end = span.end.max(next.end);
        }
        is_near
    });
    let found = source.read_ranges(&spans).await?;
    let cut = |wanted: &BlobRange| {
        let at = spans.partition_point(|span| start_of(span) <= start_of(wanted)) - 1;
        let first = spans[at].1.start;
        Some(bytes_in(found.get(at)?.as_ref()?, &(wanted.1.start - first..wanted.1.end - first)))
    };
    Ok(ranges.iter().map(cut).collect())
}
