//! A library's documents, grouped by topic.

use super::{
    Library, NearDuplicates,
    browse::members,
    error::DocumentError,
    sample::{Member, VECTORS_A_DOCUMENT, mean_vectors},
};
use crate::{
    Result,
    host::Thresholds,
    retrieval::Filter,
    study::{
        groups::groups,
        phrases::{Phrases, distinct, weightiest_first},
    },
};
use serde::Serialize;

const MAX_DOCUMENTS: usize = 50_000;
/// In a large library, fewer vectors stand for each document.
const VECTORS_READ: usize = 32_768;
/// A topic is named from so many passages of so many of its documents.
const DOCUMENTS_READ: usize = 12;
const PASSAGES_READ: usize = 40;
const PHRASES_A_DOCUMENT: usize = 150;
const MAX_TOPICS: usize = 24;
const TERMS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Overview {
    /// Up to 24, the largest first. A document that is like no other is a topic by itself.
    pub topics: Vec<Topic>,
    /// The paths of the documents that have no vector, or are like no others and did not fit.
    pub ungrouped: Vec<String>,
    pub near_duplicates: Vec<NearDuplicates>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Topic {
    /// What its documents have in common, and the other topics lack. The first few make its name.
    pub terms: Vec<String>,
    /// The most typical first. As a filter's `sources`, they make the topic a scope.
    pub sources: Vec<String>,
}

async fn paths(members: impl Iterator<Item = Member<'_>>) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for Member { segment, number } in members {
        paths.push(segment.name_of(segment.chunks_of(number).start).await?.1);
    }
    Ok(paths)
}

/// For each topic's phrases, its terms.
fn names(topics: &[Phrases]) -> Vec<Vec<String>> {
    let name = |own: &Phrases| {
        let mut phrases = Vec::from_iter(own.0.values().cloned());
        for phrase in &mut phrases {
            let everywhere: f32 =
                topics.iter().filter_map(|it| it.0.get(&phrase.key)).map(|it| it.weight).sum();
            phrase.weight *= phrase.weight / everywhere;
        }
        weightiest_first(&mut phrases);
        distinct(&phrases, TERMS)
    };
    topics.iter().map(name).collect()
}

impl Library {
    /// `scale` is the model's.
    pub async fn overview(&self, filter: &Filter, scale: Thresholds) -> Result<Overview> {
        self.read(async |snapshot| {
            let members = members(snapshot, filter).await?;
            if members.len() > MAX_DOCUMENTS {
                return Err(DocumentError::TooManyForOverview { most: MAX_DOCUMENTS }.into());
            }
            let each = (VECTORS_READ / members.len().max(1)).clamp(1, VECTORS_A_DOCUMENT);
            let vectors = mean_vectors(snapshot, &members, each).await?;
            let near_duplicates = self.near_duplicates(&members, &vectors).await?;
            let all = || members.iter().copied().zip(&vectors);
            let mut ungrouped =
                paths(all().filter(|(_, own)| own.is_none()).map(|it| it.0)).await?;
            let embedded = Vec::from_iter(all().filter(|(_, own)| own.is_some()).map(|it| it.0));

            let (mut sources, mut phrases) = (Vec::new(), Vec::new());
            for group in groups(&Vec::from_iter(vectors.into_iter().flatten()), scale.strong)? {
                let group = Vec::from_iter(group.into_iter().map(|at| embedded[at]));
                let own = paths(group.iter().copied()).await?;
                if sources.len() < MAX_TOPICS {
                    phrases.push(self.shared_phrases(&group).await?);
                    sources.push(own);
                } else {
                    ungrouped.extend(own);
                }
            }
            let topics = names(&phrases)
                .into_iter()
                .zip(sources)
                .map(|(terms, sources)| Topic { terms, sources });
            Ok(Overview { topics: topics.collect(), ungrouped, near_duplicates })
        })
        .await
    }

    /// A root damps each document's say, so that what many use outweighs what one repeats.
    async fn shared_phrases(&self, group: &[Member<'_>]) -> Result<Phrases> {
        let sample = group.iter().step_by(group.len().div_ceil(DOCUMENTS_READ));
        let (count, mut shared) = (sample.len() as f32, Phrases::default());
        for member in sample {
            let own = member.phrases(PASSAGES_READ).await?.ranked();
            let most = own.first().map_or(1.0, |first| first.weight);
            for phrase in own.into_iter().take(PHRASES_A_DOCUMENT) {
                shared.add(phrase.key, &phrase.text, (phrase.weight / most).sqrt() / count);
            }
            self.yield_if_due().await;
        }
        Ok(shared)
    }
}
