//! Writes vectors in batches, and joins small batches into large ones.

use super::{
    Batch, codes,
    vectors::{Vector, Vectors},
};
use crate::{
    Result,
    sort::Order,
    storage::{BatchEntry, Layout, Output, encode},
};

/// A larger batch is coded. docs/performance.md has the times on either side of this line.
const MAX_PLAIN_ROWS: usize = 4096;
/// A visitor would pay a request for each page of a coded batch, so these are all plain.
pub const MAX_HOSTED_ROWS: usize = 16_384;

/// Whether the batch is so large that joining it to another would gain little.
pub fn is_large(entry: &BatchEntry) -> bool {
    entry.count as usize > codes::MAX_ROWS / 2
}

/// `rows` are chunks with their vectors, which must have one size.
pub async fn write(
    model: &str,
    mut rows: Vec<(u32, Vector<'_>)>,
    layout: Layout,
    out: &mut dyn Output,
) -> Result<Vec<BatchEntry>> {
    rows.order_by_key(|(chunk, _)| *chunk);
    rows.dedup_by_key(|(chunk, _)| *chunk);
    let most = if layout == Layout::Hosted { MAX_HOSTED_ROWS } else { codes::MAX_ROWS };
    let even = rows.len().div_ceil(rows.len().div_ceil(most).max(1)).max(1);
    let mut entries = Vec::new();
    for rows in rows.chunks(even) {
        let (chunks, vectors): (Vec<u32>, Vec<Vector>) = rows.iter().copied().unzip();
        vectors.iter().try_for_each(|one| one.expect_dimensions(vectors[0].dimensions()))?;
        let (values, packs) = match layout == Layout::Packed && rows.len() > MAX_PLAIN_ROWS {
            true => codes::write(&vectors, out).await?,
            false => (out.blobs().add(Vectors::encode(&vectors)), Vec::new()),
        };
        let (count, chunks) = (rows.len() as u32, out.blobs().add(encode(&chunks)));
        entries.push(BatchEntry { model: model.into(), count, chunks, values, graph: None, packs });
    }
    Ok(entries)
}

/// A batch, and if its chunks get new numbers, each one's. A chunk with none is dropped.
pub type Moved<'a> = (Batch<'a>, Option<&'a [Option<u32>]>);

/// The vectors of these batches, which are of one model, in few. A large one that loses no row
/// keeps its blobs.
pub async fn regroup(
    batches: Vec<Moved<'_>>,
    layout: Layout,
    out: &mut dyn Output,
) -> Result<Vec<BatchEntry>> {
    let (mut groups, mut open, mut open_rows) = (Vec::new(), Vec::new(), 0);
    for (batch, numbers) in batches {
        let renumbered = |&chunk: &u32| numbers.map_or(Some(chunk), |all| all[chunk as usize]);
        let chunks = Vec::from_iter(batch.chunks().await?.iter().map(renumbered));
        let rows = chunks.iter().flatten().count();
        if is_large(batch.entry) && rows > codes::MAX_ROWS / 2 {
            groups.push(vec![(batch, chunks)]);
            continue;
        } else if open_rows + rows > codes::MAX_ROWS && layout == Layout::Packed {
            groups.push(std::mem::take(&mut open));
            open_rows = 0;
        }
        open.push((batch, chunks));
        open_rows += rows;
    }
    let mut entries = Vec::new();
    for group in groups.into_iter().chain([open]) {
        entries.extend(join(&group, layout, out).await?);
    }
    Ok(entries)
}

async fn join(
    group: &[(Batch<'_>, Vec<Option<u32>>)],
    layout: Layout,
    out: &mut dyn Output,
) -> Result<Vec<BatchEntry>> {
    let Some((first, chunks)) = group.first() else { return Ok(Vec::new()) };
    let chunks: Option<Vec<u32>> = chunks.iter().copied().collect();
    if let Some(chunks) = chunks.filter(|_| group.len() == 1) {
        let (entry, out) = (first.entry, out.blobs());
        out.reused.extend(entry.blob_ids().filter(|&id| id != entry.chunks));
        return Ok(vec![BatchEntry { chunks: out.add(encode(&chunks)), ..entry.clone() }]);
    }
    let mut read = Vec::new();
    for (batch, _) in group {
        read.push(batch.read_all().await?);
    }
    let mut rows = Vec::new();
    for ((_, chunks), vectors) in group.iter().zip(&read) {
        let kept = chunks.iter().enumerate();
        rows.extend(kept.filter_map(|(row, chunk)| Some(((*chunk)?, vectors.get(row)))));
    }
    write(&first.entry.model, rows, layout, out).await
}
