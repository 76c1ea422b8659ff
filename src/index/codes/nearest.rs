//! Searches coded batches as one: the lists nearest the query first, whichever batch has them.

use super::{
    estimate::{BLOCK_ROWS, Query, cosine},
    rotation::Rotation,
    stored::{Codes, REFINEMENTS_A_PAGE, VECTORS_A_PAGE},
};
use crate::{
    Result,
    index::{Mask, vectors::Vector},
    sort::Order,
    storage::{Blobs, cached_across},
};
use std::rc::Rc;

/// The scan ends once it has seen this many rows that may be results, and this share of all rows.
/// docs/performance.md has the recall that these and the shortlist give.
const LEAST_SCANNED: usize = 1 << 16;
const SHARE_SCANNED: f32 = 0.3;
const SHORTLIST_A_RESULT: usize = 4;
/// Below this, a code is so short that more must be kept of what it finds.
const USUAL_DIMENSIONS: usize = 384;
/// Bounds the pages that are held outside the cache.
const CANDIDATES_AT_A_TIME: usize = 1024;

pub struct Target<'a> {
    pub blobs: &'a Blobs,
    pub codes: Rc<Codes>,
    /// The chunk of each row.
    pub chunks: Rc<Vec<u32>>,
    /// Those that may be results; `None` if all.
    pub admitted: Option<&'a Mask>,
    /// About how many of its rows that is.
    pub admitted_rows: usize,
}

impl Target<'_> {
    #[inline]
    fn chunk_of(&self, slot: usize) -> u32 {
        self.chunks[usize::from(self.codes.row_of[slot])]
    }

    #[inline]
    fn admits(&self, slot: usize) -> bool {
        self.admitted.is_none_or(|mask| mask.contains(self.chunk_of(slot)))
    }
}

pub struct Neighbour {
    /// An index into the targets.
    pub target: usize,
    pub chunk: u32,
    pub cosine: f32,
}

#[derive(Clone, Copy)]
struct Candidate {
    cosine: f32,
    to_centroid: f32,
    target: usize,
    slot: usize,
}

/// About the nearest `depth`, in no order. The best `rescored` have their true cosines, and the
/// others estimates.
pub async fn nearest(
    targets: &[Target<'_>],
    vector: Vector<'_>,
    depth: usize,
    mut rescored: usize,
) -> Result<Vec<Neighbour>> {
    targets.iter().try_for_each(|target| vector.expect_dimensions(target.codes.dimensions))?;
    if targets.is_empty() || depth == 0 {
        return Ok(Vec::new());
    }
    let query = Query::new(Rotation::new(vector.dimensions()).apply(vector));
    let admitted: usize = targets.iter().map(|target| target.admitted_rows).sum();
    let coarseness = (USUAL_DIMENSIONS as f32 / vector.dimensions() as f32).clamp(1.0, 16.0);
    let shortlist = (depth * SHORTLIST_A_RESULT).max(admitted.isqrt()) as f32 * coarseness;
    let mut candidates = scan(targets, vector, &query, admitted, shortlist as usize);

    let as_stored = |one: &Candidate| (one.target, one.slot);
    candidates.sort_unstable_by_key(as_stored);
    // Over a network, the true vectors cost about the bytes of the refinements, and save a trip.
    if targets.iter().all(|target| target.blobs.is_remote()) {
        rescore(targets, vector, &mut candidates).await?;
        rescored = 0;
    } else {
        for some in candidates.chunks_mut(CANDIDATES_AT_A_TIME) {
            refine(targets, &query, some).await?;
        }
    }
    keep_best(&mut candidates, depth);
    candidates.order_by(|a, b| b.cosine.total_cmp(&a.cosine));
    let rescored = ((rescored as f32 * coarseness.sqrt()) as usize).min(candidates.len());
    for some in candidates[..rescored].chunks_mut(CANDIDATES_AT_A_TIME) {
        some.sort_unstable_by_key(as_stored);
        rescore(targets, vector, some).await?;
    }
    let neighbour = |&Candidate { cosine, target, slot, .. }: &Candidate| Neighbour {
        target,
        chunk: targets[target].chunk_of(slot),
        cosine,
    };
    Ok(candidates.iter().map(neighbour).collect())
}

/// Returns the least estimate that is kept, if any was dropped.
fn keep_best(candidates: &mut Vec<Candidate>, count: usize) -> Option<f32> {
    (candidates.len() > count).then(|| {
        candidates.select_nth_unstable_by(count - 1, |a, b| b.cosine.total_cmp(&a.cosine));
        candidates.truncate(count);
        candidates[count - 1].cosine
    })
}

fn scan(
    targets: &[Target],
    vector: Vector,
    query: &Query,
    admitted: usize,
    shortlist: usize,
) -> Vec<Candidate> {
    let mut lists = Vec::new();
    for (target, Target { codes, .. }) in targets.iter().enumerate() {
        let to_centroid = |list| (vector.cosine(codes.centroids.get(list)), target, list);
        lists.extend((0..codes.centroids.count()).map(to_centroid));
    }
    lists.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    // What a filter leaves lies further out, so the narrower it is, the more lists are scanned.
    let all: usize = targets.iter().map(|target| target.codes.count()).sum();
    let enough = (SHARE_SCANNED * (all as f32 * admitted as f32).sqrt()) as usize;
    let mut unseen = enough.max(LEAST_SCANNED).max(shortlist.saturating_mul(SHORTLIST_A_RESULT));

    let (mut candidates, mut threshold) = (Vec::new(), f32::NEG_INFINITY);
    for (to_centroid, number, list) in lists {
        let (target, slots) = (&targets[number], targets[number].codes.slots_of(list));
        let seen = match target.admitted {
            Some(_) => slots.clone().filter(|&slot| target.admits(slot)).count(),
            None => slots.len(),
        };
        let firsts = (slots.start - slots.start % BLOCK_ROWS..slots.end).step_by(BLOCK_ROWS);
        for first in firsts.filter(|_| seen > 0) {
            let to_signs = query.to_signs(target.codes.block_of(first));
            let factors = &target.codes.factors[first..][..BLOCK_ROWS];
            let cosines: [f32; BLOCK_ROWS] =
                std::array::from_fn(|at| cosine(factors[at], to_centroid, to_signs[at]));
            // Without a branch for each, since few blocks have a candidate.
            if !cosines.iter().fold(false, |any, &cosine| any | (cosine > threshold)) {
                continue;
            }
            for (slot, cosine) in (first..).zip(cosines) {
                if cosine > threshold && slots.contains(&slot) && target.admits(slot) {
                    candidates.push(Candidate { cosine, to_centroid, target: number, slot });
                }
            }
        }
        if candidates.len() >= 2 * shortlist {
            threshold = keep_best(&mut candidates, shortlist).unwrap_or(threshold);
        }
        unseen = unseen.saturating_sub(seen);
        if unseen == 0 {
            break;
        }
    }
    keep_best(&mut candidates, shortlist);
    candidates
}

async fn refine(targets: &[Target<'_>], query: &Query, all: &mut [Candidate]) -> Result<()> {
    let piece = |one: &Candidate| {
        let Target { blobs, codes, .. } = &targets[one.target];
        (*blobs, codes.refinements[one.slot / REFINEMENTS_A_PAGE])
    };
    let pages = cached_across(&Vec::from_iter(all.iter().map(piece))).await?;
    for (one, page) in all.iter_mut().zip(pages) {
        let codes = &targets[one.target].codes;
        let (factors, magnitudes) = codes.refinement(&page, one.slot)?;
        let to_code = query.to_refined(codes.block_of(one.slot), one.slot, magnitudes);
        let estimate = cosine(factors, one.to_centroid, to_code);
        // Forged factors may give anything.
        one.cosine = if estimate.is_nan() { -1.0 } else { estimate.clamp(-1.0, 1.0) };
    }
    Ok(())
}

async fn rescore(targets: &[Target<'_>], vector: Vector<'_>, all: &mut [Candidate]) -> Result<()> {
    let piece = |one: &Candidate| {
        let Target { blobs, codes, .. } = &targets[one.target];
        (*blobs, codes.pages[one.slot / VECTORS_A_PAGE])
    };
    let pages = cached_across(&Vec::from_iter(all.iter().map(piece))).await?;
    for (one, page) in all.iter_mut().zip(pages) {
        one.cosine = vector.cosine(targets[one.target].codes.vector(&page, one.slot)?);
    }
    Ok(())
}
