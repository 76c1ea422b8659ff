//! What one document is about, and what could be asked of a library.

use super::{Library, Searcher, browse::members, sample::Member};
use crate::{
    Result,
    context::Source,
    index::Snapshot,
    retrieval::{Corpus, DocumentInfo, Filter, Mode, Scope, SearchOptions, Verdict},
    study::{
        phrases::{Phrase, distinct, weightiest_first},
        questions::proposed,
        summary::summary,
    },
    trace::Trace,
};
use serde::Serialize;

const KEY_TERMS: usize = 8;
/// So many of the commonest phrases are weighed against the rest of the library.
const CANDIDATES: usize = 40;
const PASSAGES_READ: usize = 400;
/// In UTF-16 units. A summary's sentences come early anyway.
const TEXT_READ: u32 = 200_000;
const QUESTIONS: usize = 4;
const DOCUMENTS_TRIED: usize = 8;
const PASSAGES_FOR_QUESTIONS: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Summary {
    /// Up to three of the document's own, in its order.
    pub sentences: Vec<Source>,
    /// What it says often, and the rest of the library seldom.
    pub terms: Vec<String>,
}

/// The weightiest first.
async fn key_phrases(
    snapshot: &Snapshot,
    member: Member<'_>,
    passages: usize,
) -> Result<Vec<Phrase>> {
    let mut phrases = member.phrases(passages).await?.ranked();
    phrases.truncate(CANDIDATES);
    let mut scope = Scope::default();
    scope.add("", snapshot);
    let stems = || phrases.iter().flat_map(Phrase::stems);
    scope.prefetch(&|part| stems().flat_map(|stem| part.segment.shards_of(stem)).collect()).await?;
    let others = scope.chunks as usize - member.chunks();
    for phrase in &mut phrases {
        let mut fewest = usize::MAX;
        for stem in phrase.stems() {
            let mut elsewhere = 0;
            for segment in &snapshot.segments {
                let lists = segment.spellings(stem, 0).await?;
                let Some((_, all)) = lists.first() else { continue };
                let is_own = std::ptr::eq(&**segment, member.segment);
                let own =
                    if is_own { all.within(segment.chunks_of(member.number)).len() } else { 0 };
                elsewhere += all.len() - own;
            }
            fewest = fewest.min(elsewhere);
        }
        // Below one passage in fifty, a rarer word is no more telling.
        phrase.weight *= (1.0 + 1.0 / (fewest as f32 / others.max(1) as f32 + 0.02)).ln();
    }
    weightiest_first(&mut phrases);
    Ok(phrases)
}

impl Library {
    pub async fn summary(&self, source: &str) -> Result<Summary> {
        self.read(async |snapshot| {
            let phrases =
                key_phrases(snapshot, Member::at(snapshot, source)?, PASSAGES_READ).await?;
            let text = self.whole_text(snapshot, source, TEXT_READ).await?;
            Ok(Summary {
                sentences: summary(&text, &phrases),
                terms: distinct(&phrases, KEY_TERMS),
            })
        })
        .await
    }

    /// For some of the documents that pass, the path and the questions that it seems to answer.
    async fn proposed_questions(&self, filter: &Filter) -> Result<Vec<(String, Vec<String>)>> {
        self.read(async |snapshot| {
            let (members, mut found) = (members(snapshot, filter).await?, Vec::new());
            for &member in members.iter().take(DOCUMENTS_TRIED) {
                let phrases = key_phrases(snapshot, member, PASSAGES_FOR_QUESTIONS).await?;
                let info = DocumentInfo::new(member.info().await?, &self.name, 0);
                let passages = member.passages(PASSAGES_FOR_QUESTIONS).await?;
                found.push((info.source.clone(), proposed(&info, &passages, &phrases)));
                self.yield_if_due().await;
            }
            Ok(found)
        })
        .await
    }

    /// Up to four questions, each of which a search has found evidence for in its own document.
    /// That search is by keyword, so that no model is loaded and nothing is sent.
    pub async fn suggest_questions(
        self: &std::rc::Rc<Self>,
        filter: &Filter,
    ) -> Result<Vec<String>> {
        let (libraries, clock) = (vec![self.clone()], self.clock.clone());
        let searcher =
            Searcher { libraries, clock, embedder: None, reranker: None, on_first_hits: None };
        let options = SearchOptions {
            mode: Some(Mode::Keyword),
            filter: filter.clone(),
            limit: 3,
            embed_budget: 0.0,
            ..SearchOptions::default()
        };
        let (proposed, mut questions) = (self.proposed_questions(filter).await?, Vec::new());
        let rounds = proposed.iter().map(|(_, own)| own.len()).max().unwrap_or(0);
        // Each document has its turn before any has a second.
        let in_turn = (0..rounds).flat_map(|round| {
            proposed.iter().filter_map(move |(source, own)| Some((source, own.get(round)?)))
        });
        for (source, question) in in_turn {
            if questions.len() == QUESTIONS || questions.contains(question) {
                continue;
            }
            let found = searcher.search(question, &options, &mut Trace::default()).await?;
            if found.evidence.verdict != Verdict::None
                && found.hits.iter().any(|hit| hit.source == *source)
            {
                questions.push(question.clone());
            }
        }
        Ok(questions)
    }
}
