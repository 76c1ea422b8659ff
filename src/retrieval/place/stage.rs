//! The `place` stage of a search: which documents to look in, and the ranking that results.

use super::{
    findings::Findings,
    resolve::{Fit, fit},
};
use crate::{
    Result,
    index::StoredDocument,
    question::{
        details,
        place::{self, Mention, Target},
    },
    retrieval::{DocumentInfo, Notice, Scope, Scored, pass::Pass, scope::relative_to_best},
    sort::Order,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use std::ops::Range;

/// Documents are read whole to find a place. After so many, or so many chunks, no other is begun.
const DOCUMENTS_READ: usize = 8;
const CHUNKS_READ: u32 = 4000;
const DOCUMENTS_FAVOURED: usize = 3;
/// Further down, a document that happens to have a "section 4.2" is not the one that is meant.
const LEADING_DOCUMENTS: usize = 3;
/// A place's chunks score from 1 down to `FLOOR`, and the others at most `OTHERS`.
const FLOOR: f32 = 0.75;
const OTHERS: f32 = 0.25;
/// "The pricing section" may be no more than the question's topic.
const OTHERS_IF_UNSURE: f32 = 0.85;
/// So many ranks down, a chunk has lost half of its lead over `FLOOR`.
const HALF_RANK: f32 = 3.0;
/// A less likely reading comes first only if its chunk scores this share of the best more.
const LIKELIER: f32 = 0.5;

/// The places found.
pub struct Places {
    /// For each mention, the chunks of its readings, each scored by how likely the reading is.
    by_mention: Vec<Vec<Scored>>,
    /// False if the question asks for all that is there.
    pub has_subject: bool,
    /// Whether the question surely names a place, and not a thing.
    pub is_certain: bool,
    pub detail: Value,
}

/// `routed` has the chunks of each document that the question names, best first. What the user
/// should know of a place, such as that there is none, goes to `notices`.
pub async fn find(
    question: &str,
    routed: &[Range<u32>],
    Pass { request, ranking, .. }: &Pass<'_>,
    notices: &mut Vec<Notice>,
) -> Result<Option<Places>> {
    let scope = request.scope;
    let mut mentions = place::mentions(question);
    let is_about_opening = mentions.is_empty()
        && details::is_for_opening(question, !request.options.history.is_empty());
    if is_about_opening {
        let span = 0..question.len();
        mentions.push(Mention {
            target: Target::Opening,
            span,
            is_certain: false,
            is_in_next: false,
            law: None,
        });
    }
    if mentions.is_empty() {
        return Ok(None);
    }
    let has_subject = is_about_opening || place::has_subject(question, &mentions);
    let (candidates, are_all) = candidates(scope, &mentions, routed, ranking, has_subject).await?;

    if is_about_opening && routed.is_empty() && candidates.len() > 1 {
        return Ok(None);
    }

    let mut findings = Findings::new(question, &mentions);
    let (mut chunks_read, mut favoured) = (0, 0);
    for chunks in candidates.iter().take(DOCUMENTS_READ) {
        if favoured == DOCUMENTS_FAVOURED || chunks_read >= CHUNKS_READ {
            break;
        }
        let document = DocumentInfo::new(stored(scope, chunks).await?.clone(), "", 0);
        let all: Vec<_> = chunks.clone().map(|at| Scored { at, score: 0.0 }).collect();
        favoured += usize::from(findings.read(&document, &scope.hits(&all).await?));
        chunks_read += chunks.end - chunks.start;
    }
    let is_thorough = are_all && findings.documents == candidates.len();
    notices.extend(findings.lacks().filter(|_| is_thorough).chain(findings.renumberings()));

    let mut by_mention = vec![Vec::new(); mentions.len()];
    for found in &findings.found {
        let first = candidates[found.document].start;
        let is_likeliest_document =
            routed.is_empty() || found.document == findings.found[0].document;
        for (rank, reading) in found.readings.iter().enumerate() {
            let chunks = first + reading.passages.start..first + reading.passages.end;
            let score = if rank == 0 && is_likeliest_document { LIKELIER } else { 0.0 };
            by_mention[found.mention]
                .extend(chunks.filter(|&at| scope.admits(at)).map(|at| Scored { at, score }));
        }
    }
    let mut detail = findings.detail();
    if is_about_opening {
        detail["summary"] =
            json!("The question is about the document itself, so its opening comes first.");
    }
    let is_certain =
        is_about_opening || findings.found.iter().any(|found| mentions[found.mention].is_certain);
    let is_found = by_mention.iter().any(|chunks| !chunks.is_empty());
    Ok(is_found.then_some(Places { by_mention, has_subject, is_certain, detail }))
}

impl Places {
    pub fn chunks(&self) -> FxHashSet<u32> {
        self.by_mention.iter().flatten().map(|scored| scored.at).collect()
    }

    /// Takes out what lies elsewhere, if the question surely names these places.
    pub fn split_off_others(&self, ranking: &mut Vec<Scored>) -> Vec<Scored> {
        let chunks = self.chunks();
        ranking.extract_if(.., |one| self.is_certain && !chunks.contains(&one.at)).collect()
    }

    /// The places' chunks in the order of `within`, then the `others`. A chunk is scored by its rank
    /// in its own place, so that a long place crowds out no short one.
    pub fn ranking(&self, within: &[Scored], others: &[Scored], depth: usize) -> Vec<Scored> {
        let scores: FxHashMap<u32, f32> =
            relative_to_best(within).iter().map(|one| (one.at, one.score)).collect();
        let score = |one: &Scored| one.score + scores.get(&one.at).unwrap_or(&0.0);
        let mut all = Vec::new();
        for mut chunks in self.by_mention.clone() {
            chunks.order_by(|a, b| score(b).total_cmp(&score(a)));
            all.extend(chunks.into_iter().take(depth).enumerate().map(
                |(rank, Scored { at, .. })| Scored {
                    at,
                    score: FLOOR + (1.0 - FLOOR) / (1.0 + rank as f32 / HALF_RANK),
                },
            ));
        }
        let share = if self.is_certain { OTHERS } else { OTHERS_IF_UNSURE };
        all.extend(
            relative_to_best(others)
                .iter()
                .map(|other| Scored { score: share * other.score, ..*other }),
        );
        all.order_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen = FxHashSet::default();
        all.retain(|scored| seen.insert(scored.at));
        all
    }
}

async fn stored(scope: &Scope, chunks: &Range<u32>) -> Result<StoredDocument> {
    let (part, chunk) = scope.locate(chunks.start);
    Ok(part.segment.record(part.segment.document_of(chunk)).await?.info)
}

/// The documents to look in, likeliest first, and whether no other can be meant.
async fn candidates(
    scope: &Scope,
    mentions: &[Mention],
    routed: &[Range<u32>],
    ranking: &[Scored],
    has_subject: bool,
) -> Result<(Vec<Range<u32>>, bool)> {
    let mut documents: Vec<_> = routed
        .iter()
        .filter(|own| !own.is_empty())
        .map(|own| scope.chunks_of_document(own.start))
        .collect();
    let mut leading = documents.len();
    if documents.is_empty() {
        let mut seen = FxHashSet::default();
        documents.extend(
            ranking
                .iter()
                .map(|one| scope.chunks_of_document(one.at))
                .filter(|own| seen.insert(own.start)),
        );
        leading = documents.len().min(LEADING_DOCUMENTS);
        for part in &scope.parts {
            let all = part.segment.live_documents().map(|number| part.segment.chunks_of(number));
            let admitted = all.filter(|own| own.clone().any(|chunk| part.admits(chunk)));
            let in_scope =
                admitted.map(|own| part.first_chunk + own.start..part.first_chunk + own.end);
            documents.extend(in_scope.filter(|own| seen.insert(own.start)));
        }
    }
    let is_clear = documents.len() == 1 || !routed.is_empty();
    let mut fits = Vec::new();
    for chunks in &documents {
        let format = &stored(scope, chunks).await?.format;
        fits.push(mentions.iter().map(|mention| fit(format, &mention.target)).max());
    }
    // A document that is surely meant is read even so, to say what it lacks.
    let is_certain = mentions.iter().any(|mention| mention.is_certain);
    let best = fits
        .iter()
        .copied()
        .max()
        .flatten()
        .filter(|&best| best > Fit::None || (is_clear && is_certain));
    let fitting = (0..).zip(documents).zip(fits).filter(|(_, fit)| best.is_some() && *fit == best);
    let mut fitting: Vec<_> = fitting.map(|(ranked, _)| ranked).collect();
    let count = fitting.len();
    // The ranking says nothing of a question that only names a place, and a library has few decks.
    let is_any_meant = is_clear
        || (is_certain && !has_subject)
        || (best == Some(Fit::Own) && count <= DOCUMENTS_READ);
    fitting.retain(|(rank, _)| is_any_meant || *rank < leading);
    let are_all = fitting.len() == count;
    Ok((fitting.into_iter().map(|(_, chunks)| chunks).collect(), are_all))
}
