//! Spherical k-means, which cuts a batch into lists of like vectors.

use crate::{
    Result,
    index::vectors::{Vector, quantize},
    storage::Output,
};

/// Judgements. Shorter lists leave smaller residuals, and take longer to find.
const ROWS_A_LIST: usize = 256;
const SAMPLES_A_LIST: usize = 24;
const ITERATIONS: usize = 5;
const ROWS_A_STEP: usize = 1024;

/// The centroids, and the number of each vector's.
pub async fn cluster(
    vectors: &[Vector<'_>],
    out: &mut dyn Output,
) -> Result<(Vec<Vec<u8>>, Vec<usize>)> {
    let lists = vectors.len().div_ceil(ROWS_A_LIST);
    let sample = spread(vectors, lists * SAMPLES_A_LIST);
    let mut centroids = Vec::from_iter(spread(&sample, lists).iter().map(|one| one.0.to_vec()));
    for _ in 0..ITERATIONS {
        let mut sums = vec![Vec::new(); lists];
        for (vector, list) in sample.iter().zip(assign(&sample, &centroids, out).await?) {
            vector.add_to(&mut sums[list], 1.0);
        }
        for (centroid, sum) in centroids.iter_mut().zip(sums).filter(|(_, sum)| !sum.is_empty()) {
            *centroid = quantize(&sum)?;
        }
    }
    let assigned = assign(vectors, &centroids, out).await?;
    Ok((centroids, assigned))
}

/// Up to `count` vectors, at even distances.
fn spread<'a>(vectors: &[Vector<'a>], count: usize) -> Vec<Vector<'a>> {
    let count = count.min(vectors.len());
    (0..count)
        .map(|at| vectors[(at as u64 * vectors.len() as u64 / count as u64) as usize])
        .collect()
}

async fn assign(
    vectors: &[Vector<'_>],
    centroids: &[Vec<u8>],
    out: &mut dyn Output,
) -> Result<Vec<usize>> {
    let nearest = |vector: &Vector| {
        let cosines = centroids.iter().map(|centroid| vector.cosine(Vector(centroid))).enumerate();
        cosines.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(list, _)| list)
    };
    let mut assigned = Vec::with_capacity(vectors.len());
    for vectors in vectors.chunks(ROWS_A_STEP) {
        assigned.extend(vectors.iter().map(nearest));
        out.pause().await?;
    }
    Ok(assigned)
}
