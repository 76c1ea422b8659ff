//! Which documents are alike: in subject, by their vectors, and in text, by their shingles.

use super::{
    Library,
    sample::{Member, VECTORS_A_DOCUMENT, mean_vectors},
};
use crate::{
    Result,
    host::Thresholds,
    index::{Snapshot, vectors::Vector},
    retrieval::{Scope, Scored, SearchOptions, vector::QueryVectors},
    sort::Order,
    study::{
        Comparison, compare, expect_comparable,
        shingles::{NEAR_DUPLICATE, Shingles},
    },
};
use rustc_hash::FxHashMap;
use serde::Serialize;

const RELATED: usize = 5;
/// The documents of so many of the nearest passages are weighed as wholes, up to a number.
const PASSAGES_SEARCHED: usize = 1000;
const DOCUMENTS_WEIGHED: usize = 30;
/// Below this cosine, no text is read to see whether it is a copy.
const LEAST_COSINE_OF_COPY: f32 = 0.85;
/// Of one document, and of all in a search for copies.
const PASSAGES_SHINGLED: usize = 2000;
const PASSAGES_SHINGLED_IN_ALL: usize = 30_000;
/// A copy is about as long as its original, so it is looked for among so many of the next longer.
const NEIGHBOURS_IN_LENGTH: usize = 512;
const MOST_LENGTH_RATIO: f32 = 1.7;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SimilarDocument {
    pub source: String,
    pub title: String,
    /// The cosine of the two documents' mean vectors.
    pub similarity: f32,
    /// Whether they have most of their text in common.
    pub is_near_duplicate: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NearDuplicates {
    /// The one with the earlier date first.
    pub sources: (String, String),
    /// From 0.75 to 1: the share of their runs of four words that both have.
    pub overlap: f32,
}

async fn shingles(member: Member<'_>) -> Result<Shingles> {
    let chunks = member.segment.chunks_of(member.number);
    let end = chunks.end.min(chunks.start + PASSAGES_SHINGLED as u32);
    Ok(Shingles::of(&member.segment.read_chunks(chunks.start..end).await?))
}

impl Member<'_> {
    pub(super) fn leave_out_of(self, scope: &mut Scope) {
        for part in scope.parts.iter_mut().filter(|it| std::ptr::eq(&*it.segment, self.segment)) {
            part.narrow(&|chunk| self.segment.document_of(chunk) != self.number);
        }
    }
}

pub(super) async fn nearest(
    snapshot: &Snapshot,
    scope: &Scope,
    vector: &[u8],
    depth: usize,
) -> Result<Vec<Scored>> {
    let by_model = snapshot.manifest.model.iter().map(|model| (model.clone(), vector.to_vec()));
    let query = QueryVectors { by_model: by_model.collect(), early: Vec::new() };
    Ok(query.search(scope, depth, &SearchOptions::default()).await?.0)
}

/// The documents that have the passages nearest to `vector`, other than `own`.
async fn neighbours<'a>(
    snapshot: &'a Snapshot,
    own: Member<'_>,
    vector: &[u8],
) -> Result<Vec<Member<'a>>> {
    let mut scope = Scope::default();
    scope.add("", snapshot);
    own.leave_out_of(&mut scope);
    let mut found = Vec::<Member>::new();
    for near in nearest(snapshot, &scope, vector, PASSAGES_SEARCHED).await? {
        let number = scope.parts.partition_point(|part| part.first_chunk <= near.at) - 1;
        let segment = &*snapshot.segments[number];
        let member = Member { segment, number: segment.document_of(scope.locate(near.at).1) };
        if found.len() < DOCUMENTS_WEIGHED && found.iter().all(|known| known.key() != member.key())
        {
            found.push(member);
        }
    }
    Ok(found)
}

impl Library {
    /// Up to five documents on the same subject, the nearest first. `scale` is the model's. There
    /// are none until this one has vectors.
    pub async fn similar(&self, source: &str, scale: Thresholds) -> Result<Vec<SimilarDocument>> {
        self.read(async |snapshot| {
            let own = Member::at(snapshot, source)?;
            let Some(vector) = mean_vectors(snapshot, &[own], VECTORS_A_DOCUMENT).await?.remove(0)
            else {
                return Ok(Vec::new());
            };
            let others = neighbours(snapshot, own, &vector).await?;
            let vectors = mean_vectors(snapshot, &others, VECTORS_A_DOCUMENT).await?;
            let cosine = |(member, other): (_, Option<Vec<u8>>)| {
                Some((member, Vector(&vector).cosine(Vector(&other?))))
            };
            let mut near = Vec::from_iter(others.into_iter().zip(vectors).filter_map(cosine));
            near.retain(|(_, similarity)| *similarity >= scale.strong);
            near.order_by(|a, b| b.1.total_cmp(&a.1));
            let (text, mut found) = (shingles(own).await?, Vec::new());
            for (member, similarity) in near.into_iter().take(RELATED) {
                let is_near_duplicate = similarity >= LEAST_COSINE_OF_COPY
                    && shingles(member).await?.overlap(&text) >= NEAR_DUPLICATE;
                let (info, similarity) = (member.info().await?, similarity.min(1.0));
                found.push(SimilarDocument {
                    source: info.source,
                    title: info.title,
                    similarity,
                    is_near_duplicate,
                });
            }
            Ok(found)
        })
        .await
    }

    /// How the second document differs from the first.
    pub async fn compare(&self, before: &str, after: &str) -> Result<Comparison> {
        self.read(async |snapshot| {
            let mut texts = Vec::new();
            for source in [before, after] {
                expect_comparable(source, Member::at(snapshot, source)?.info().await?.text_bytes)?;
                texts.push(self.whole_text(snapshot, source, u32::MAX).await?);
            }
            Ok(compare(&texts[0], &texts[1]))
        })
        .await
    }

    /// Each document is paired with one other at most: the longer one whose vector is nearest, or
    /// with no vector, one of the same length.
    pub(super) async fn near_duplicates(
        &self,
        members: &[Member<'_>],
        vectors: &[Option<Vec<u8>>],
    ) -> Result<Vec<NearDuplicates>> {
        let length = |at: usize| members[at].segment.document_length(members[at].number);
        let mut by_length = Vec::from_iter(0..members.len());
        by_length.order_by_key(|&at| length(at));
        let mut candidates = Vec::new();
        for (rank, &one) in by_length.iter().enumerate() {
            let cosine = |other: usize| match (&vectors[one], &vectors[other]) {
                (Some(a), Some(b)) => Vector(a).cosine(Vector(b)),
                _ if length(one).abs_diff(length(other)) <= length(one) / 50 + 4 => {
                    LEAST_COSINE_OF_COPY
                }
                _ => 0.0,
            };
            let longer = by_length[rank + 1..].iter().copied().take(NEIGHBOURS_IN_LENGTH);
            let longer = longer.take_while(|&other| {
                length(other) as f32 <= length(one) as f32 * MOST_LENGTH_RATIO
            });
            let nearest = longer
                .map(|other| (cosine(other), one, other))
                .reduce(|a, b| if b.0 > a.0 { b } else { a });
            candidates.extend(nearest.filter(|pair| pair.0 >= LEAST_COSINE_OF_COPY));
            self.yield_if_due().await;
        }
        candidates.order_by(|a, b| b.0.total_cmp(&a.0));

        let (mut read, mut passages, mut found) = (FxHashMap::default(), 0, Vec::new());
        for (_, one, other) in candidates {
            if passages > PASSAGES_SHINGLED_IN_ALL {
                break;
            }
            for at in [one, other] {
                if let std::collections::hash_map::Entry::Vacant(place) = read.entry(at) {
                    place.insert(shingles(members[at]).await?);
                    passages += members[at].chunks().min(PASSAGES_SHINGLED);
                    self.yield_if_due().await;
                }
            }
            let overlap = read[&one].overlap(&read[&other]);
            if overlap >= NEAR_DUPLICATE {
                let mut both = [members[one].info().await?, members[other].info().await?];
                both.order_by(|a, b| (&a.date, &a.source).cmp(&(&b.date, &b.source)));
                found
                    .push(NearDuplicates { sources: both.map(|info| info.source).into(), overlap });
            }
        }
        Ok(found)
    }
}
