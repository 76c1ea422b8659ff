use super::{
    clusters::cluster,
    estimate::{BLOCK_ROWS, Code, Factors},
    rotation::{Rotation, padded},
    stored::{REFINEMENTS_A_PAGE, Stored, VECTORS_A_PAGE},
};
use crate::{
    Result,
    index::vectors::{Vector, Vectors},
    sort::Order,
    storage::{BlobId, Layout, Output, PackWriter, encode},
};

/// Takes 1 to [`MAX_ROWS`](super::MAX_ROWS) vectors of one size. Returns the blob of their codes,
/// and the packs.
pub async fn write(vectors: &[Vector<'_>], out: &mut dyn Output) -> Result<(BlobId, Vec<BlobId>)> {
    let (centroids, list_of) = cluster(vectors, out).await?;
    let centroids = Vec::from_iter(centroids.iter().map(|centroid| Vector(centroid)));
    let mut rows = Vec::from_iter(0..vectors.len());
    rows.order_by_key(|&row| list_of[row]);

    let rotation = Rotation::new(vectors[0].dimensions());
    let rotated = Vec::from_iter(centroids.iter().map(|&centroid| rotation.apply(centroid)));
    let (slots, bytes) =
        (rows.len().next_multiple_of(BLOCK_ROWS), padded(vectors[0].dimensions()) / 8);
    let mut signs = vec![[0; BLOCK_ROWS]; slots / BLOCK_ROWS * bytes];
    let mut factors = vec![Factors::default(); slots];
    let [mut refinements, mut pages] = [Layout::Packed; 2].map(PackWriter::new);
    for (first, rows) in (0..).step_by(REFINEMENTS_A_PAGE).zip(rows.chunks(REFINEMENTS_A_PAGE)) {
        let mut page = Vec::new();
        for (slot, &row) in (first..).zip(rows) {
            let code = Code::of(rotation.apply(vectors[row]), &rotated[list_of[row]]);
            let block = signs[slot / BLOCK_ROWS * bytes..].iter_mut();
            block.zip(code.signs).for_each(|(all, own)| all[slot % BLOCK_ROWS] = own);
            factors[slot] = code.factors;
            page.extend(code.refinement);
        }
        refinements.push(&page, out.blobs());
        for rows in rows.chunks(VECTORS_A_PAGE) {
            pages.push(
                &Vec::from_iter(rows.iter().map(|&row| vectors[row].0)).concat(),
                out.blobs(),
            );
        }
        out.pause().await?;
    }

    let end = |list| rows.partition_point(|&row| list_of[row] <= list) as u32;
    let stored = Stored {
        centroids: &Vectors::encode(&centroids),
        ends: (0..centroids.len()).map(end).collect(),
        rows: &Vec::from_iter(rows.iter().flat_map(|&row| (row as u16).to_le_bytes())),
        signs: signs.as_flattened(),
        factors: factors.as_flattened().as_flattened(),
        refinements: refinements.finish(out.blobs()),
        pages: pages.finish(out.blobs()),
    };
    let mut packs =
        Vec::from_iter(stored.refinements.iter().chain(&stored.pages).map(|it| it.blob));
    packs.dedup();
    Ok((out.blobs().add(encode(&stored)), packs))
}
