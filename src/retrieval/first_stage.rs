//! The stages that find candidates: the retrievers, their fusion, feedback, and the document's score.

use super::{
    Mode, Scope, Scored,
    fusion::{self, Input},
    recorder::Recorder,
    scope::{Part, relative_to_best},
    stage::{FEEDBACK_PASSAGES, Request, Retriever, Search},
};
use crate::{Result, text::Language};
use rustc_hash::FxHashSet;
use serde_json::json;

/// The most weight of a search that does not read the language. An English model makes little of
/// other languages; docs/retrieval.md has the figures on XQuAD.
const FOREIGN_WEIGHT: f32 = 0.15;
/// A judgement: among so many of the best keyword hits, the worst by meaning is of no use.
const LEAST_SPREAD: usize = 16;

/// What one retriever found.
pub struct Found {
    name: &'static str,
    ranking: Vec<Scored>,
    pub search: Box<dyn Search>,
}

pub async fn run(
    retrievers: &[&dyn Retriever],
    request: &Request<'_>,
    log: &mut Recorder<'_>,
) -> Result<(Vec<Scored>, Vec<Found>)> {
    let mut found = Vec::new();
    for retriever in retrievers.iter().filter(|one| one.applies(request)) {
        let (name, outcome) = (retriever.name(), retriever.retrieve(request).await?);
        let ran = log.outcome(name, outcome).await?;
        found.extend(ran.map(|(ranking, search)| Found { name, ranking, search }));
    }
    let ranking = if found.len() > 1 {
        fuse(&found, request, log).await?
    } else {
        let name = found.first().map_or("keyword", |only| only.name);
        for stage in ["fusion", "feedback"] {
            log.skipped(stage, &format!("Only {name}s were searched."));
        }
        match found.first() {
            Some(only) => only.search.normalised(only.ranking.clone()),
            // Keywords are better than nothing, even in the semantic mode.
            None => relative_to_best(&request.matches.ranking(request.scope, request.depth)),
        }
    };
    Ok((mix_in_documents(ranking, found.len() > 1, request, log).await?, found))
}

/// The stages `fusion` and `feedback`.
async fn fuse(
    found: &[Found],
    request: &Request<'_>,
    log: &mut Recorder<'_>,
) -> Result<Vec<Scored>> {
    let Request { scope, options, depth, .. } = request;
    let shares = |ranking: &[Scored], search: &dyn Search| {
        let depth = if search.is_partial() { LEAST_SPREAD } else { *depth };
        options.fusion.shares(ranking, depth, options.rrf_constant)
    };
    let total: f32 = found.iter().map(|one| one.search.weight(options)).sum();
    let mut inputs: Vec<Input> = Vec::new();
    let mut is_foreign = false;
    for Found { name, ranking, search } in found {
        let mut weight = search.weight(options) / total;
        if let (Some(leader), Some(best)) = (inputs.first_mut(), found[0].ranking.first())
            && !search.reads(scope, best.at)
        {
            is_foreign = true;
            leader.weight += (weight - FOREIGN_WEIGHT).max(0.0);
            weight = weight.min(FOREIGN_WEIGHT);
        }
        let mut unindexed = FxHashSet::default();
        for other in found.iter().filter(|other| other.name != *name).flat_map(|one| &one.ranking) {
            if !search.has_indexed(scope, other.at).await? {
                unindexed.insert(other.at);
            }
        }
        inputs.push(Input { weight, shares: shares(ranking, &**search), unindexed });
    }
    let fused = fusion::fuse(scope, &inputs);
    let unembedded: usize = inputs.iter().map(|input| input.unindexed.len()).sum();
    let mut detail = json!({ "method": options.fusion, "unembedded": unembedded });
    for (one, input) in found.iter().zip(&inputs) {
        detail[format!("{}Weight", one.name)] = input.weight.into();
    }
    log.ran("fusion", detail, &fused).await?;

    if is_foreign || options.feedback == 0.0 {
        let reason = if is_foreign {
            "The model does not read this language."
        } else {
            "It is switched off."
        };
        log.skipped("feedback", reason);
        return Ok(fused);
    }
    let best = &fused[..fused.len().min(FEEDBACK_PASSAGES)];
    for (one, input) in found.iter().zip(&mut inputs) {
        if let Some(ranking) = one.search.with_feedback(request, best).await? {
            input.shares = shares(&ranking, &*one.search);
        }
    }
    let fused = fusion::fuse(scope, &inputs);
    let detail = json!({ "pull": options.feedback, "passages": FEEDBACK_PASSAGES });
    log.ran("feedback", detail, &fused).await?;
    Ok(fused)
}

async fn mix_in_documents(
    ranking: Vec<Scored>,
    is_fused: bool,
    request: &Request<'_>,
    log: &mut Recorder<'_>,
) -> Result<Vec<Scored>> {
    let Request { language, matches, scope, options, .. } = request;
    let held = scope.languages();
    let is_foreign = *language != Language::UNKNOWN
        && !held.has_kin(*language)
        && !held.contains(Language::UNKNOWN);
    let weight = options.document_weight;
    let reason = match options.mode {
        _ if weight == 0.0 => "It is switched off.",
        Some(Mode::Semantic) => "The mode is semantic.",
        _ if is_foreign && is_fused => "No document is in the question's language.",
        _ if is_fused && are_short(scope, &ranking) => "The passages are most of their documents.",
        _ => {
            let ranking = matches.mix_in_documents(scope, &ranking, weight);
            log.ran("document", json!({ "weight": weight }), &ranking).await?;
            return Ok(ranking);
        }
    };
    log.skipped("document", reason);
    Ok(ranking)
}

/// Whether the candidates are, on average, over half of their documents. A document's score then
/// only counts again the words that had their share in the fusion.
fn are_short(scope: &Scope, ranking: &[Scored]) -> bool {
    let share = |scored: &Scored| {
        let (Part { segment, .. }, chunk) = scope.locate(scored.at);
        let whole = segment.document_length(segment.document_of(chunk)).max(1);
        f32::from(segment.lengths()[chunk as usize]) / whole as f32
    };
    ranking.iter().map(share).sum::<f32>() * 2.0 > ranking.len() as f32
}

#[cfg(test)]
mod tests;
