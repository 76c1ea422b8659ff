//! Answers with no model, by quoting the documents.

use super::run::Run;
use crate::{
    Result,
    cite::{Citation, CitedText, Marker, Support},
    context::{Source, clip, pack},
    llm::Piece,
    retrieval::DocumentInfo,
    text::{Language, sentences, terms, utf16_len},
    trace::Stage,
};
use serde_json::json;
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

/// The counts and shares here come from reading quotations, and are not fitted to a data set.
const HITS_READ: usize = 5;
/// A hit with lower odds against the best only shares a word with the question.
const LEAST_ODDS: f32 = 0.01;
const SENTENCES_RERANKED: usize = 8;
const MAX_QUOTATIONS: usize = 3;
/// A further sentence is quoted if it scores this share of the best.
const NEARLY_AS_GOOD: f32 = 0.6;
/// The same after reranking, which spreads the scores.
const NEARLY_AS_GOOD_RERANKED: f32 = 0.25;
/// How many of the reranker's logits count as much as a factor of e in the word match.
const LOGITS_PER_MATCH: f32 = 2.5;
const SUMMARY_SENTENCES: usize = 6;
const MAX_SENTENCE_TOKENS: usize = 300;

#[derive(Clone)]
struct Sentence<'a> {
    source: &'a Source,
    range: Range<usize>,
    terms: HashSet<String>,
    score: f32,
}

impl Sentence<'_> {
    fn text(&self) -> &str {
        &self.source.body()[self.range.clone()]
    }

    /// A table's row means little without its column names.
    fn header(&self) -> Option<&str> {
        let header = self.source.text.lines().find(|line| line.contains(" | "));
        header.filter(|header| self.text().contains(" | ") && !header.contains(self.text()))
    }
}

fn split(sources: &[Source], language: Language) -> Vec<Sentence<'_>> {
    let mut all = Vec::new();
    for source in sources {
        let sentence = |range: Range<usize>| {
            let terms = terms(&source.body()[range.clone()], language).into_iter().collect();
            Sentence { source, range, terms, score: 0.0 }
        };
        let mut own: Vec<_> = sentences(source.body()).into_iter().map(sentence).collect();
        let is_label = |sentence: &Sentence| {
            source.headings.iter().any(|heading| heading == sentence.text())
                || (sentence.text().contains(" | ") && sentence.header().is_none())
        };
        if !own.iter().all(is_label) {
            own.retain(|sentence| !is_label(sentence));
        }
        all.append(&mut own);
    }
    all
}

/// In how many of the sentences each term occurs.
fn frequencies(sentences: &[Sentence]) -> HashMap<String, f32> {
    let mut counts = HashMap::new();
    for term in sentences.iter().flat_map(|sentence| &sentence.terms) {
        *counts.entry(term.clone()).or_default() += 1.0;
    }
    counts
}

fn best_first(sentences: &mut [Sentence]) {
    sentences.sort_by(|a, b| b.score.total_cmp(&a.score));
}

impl Run<'_> {
    pub async fn quote_matches(&self) -> Result<()> {
        let (retrieval, _) = self.retrieve().await?;
        if !self.has_evidence(&retrieval) {
            return self.not_covered();
        }
        let started = self.caller.now();
        let hits = &retrieval.hits;
        let likely =
            hits.iter().take(HITS_READ).take_while(|hit| hit.weight >= hits[0].weight * LEAST_ODDS);
        let packed = pack(&hits[..likely.count().max(1)], usize::MAX);
        self.caller.record(Stage { name: "selection".into(), ..packed.stage }, started);

        let started = self.caller.now();
        let language = Language::guess(&packed.sources[0].text);
        let corrected = retrieval.corrections.iter().map(|correction| &*correction.searched);
        let mut wanted: Vec<String> =
            corrected.chain([self.question]).flat_map(|text| terms(text, language)).collect();
        wanted.sort();
        wanted.dedup();
        let mut candidates = split(&packed.sources, language);
        score_by_words(&mut candidates, &wanted);
        candidates.truncate(SENTENCES_RERANKED);
        // The search has already decided whether the reranker is there and suits the language.
        let is_reranked =
            retrieval.evidence.basis == "reranker" && self.rerank_sentences(&mut candidates).await;
        let share = if is_reranked { NEARLY_AS_GOOD_RERANKED } else { NEARLY_AS_GOOD };
        let least = candidates.first().map_or(0.0, |best| best.score * share);
        let mut seen = HashSet::new();
        candidates
            .retain(|sentence| sentence.score >= least && seen.insert(sentence.text().to_owned()));
        candidates.truncate(MAX_QUOTATIONS);
        self.quote(&candidates, started)
    }

    /// False if it could not be done; the order by words then stands.
    async fn rerank_sentences(&self, sentences: &mut [Sentence<'_>]) -> bool {
        let Some(reranker) = self.caller.services.reranker.filter(|_| sentences.len() > 1) else {
            return false;
        };
        let in_context = |sentence: &Sentence| {
            let topic = sentence.source.headings.last().unwrap_or(&sentence.source.title);
            format!("{topic}: {} {}", sentence.header().unwrap_or_default(), sentence.text())
        };
        let texts: Vec<String> = sentences.iter().map(in_context).collect();
        let Ok(logits) = reranker.score(self.question, &texts).await else { return false };
        for (sentence, logit) in sentences.iter_mut().zip(logits) {
            sentence.score *= (logit / LOGITS_PER_MATCH).exp();
        }
        best_first(sentences);
        true
    }

    /// From each stretch of the documents, the sentence that has most of their recurring words.
    pub async fn quote_summary(&self, documents: &[&DocumentInfo]) -> Result<()> {
        let started = self.caller.now();
        let some = documents.iter().step_by(documents.len().div_ceil(SUMMARY_SENTENCES));
        let passages = self.passages_to_read(&Vec::from_iter(some.copied())).await?;
        let sources: Vec<_> = passages.iter().map(|hit| Source::new(self.next_id(), hit)).collect();
        let mut candidates = split(&sources, Language::from_tag(&documents[0].language));
        let frequencies = frequencies(&candidates);
        for sentence in &mut candidates {
            let recurrence: u32 =
                sentence.terms.iter().map(|term| (frequencies[term] as u32).ilog2()).sum();
            sentence.score = recurrence as f32 / (sentence.terms.len() as f32 + 8.0);
        }
        let stretch = candidates.len().div_ceil(SUMMARY_SENTENCES).max(1);
        candidates.chunks_mut(stretch).for_each(best_first);
        let chosen: Vec<_> = candidates.into_iter().step_by(stretch).collect();
        self.quote(&chosen, started)
    }

    /// The markers are made here rather than parsed, since a quotation may hold brackets of its own.
    fn quote(&self, sentences: &[Sentence], started: f64) -> Result<()> {
        if sentences.is_empty() {
            return self.not_covered();
        }
        let mut cited = CitedText::default();
        let mut numbered: Vec<u32> = Vec::new();
        for sentence in sentences {
            let support = Some(Support::new(sentence.source, sentence.range.clone()));
            let index =
                numbered.iter().position(|&id| id == sentence.source.id).unwrap_or(numbered.len());
            let id = index as u32 + 1;
            if index == numbered.len() {
                numbered.push(sentence.source.id);
                cited.citations.push(Citation {
                    source: Source { id, ..sentence.source.clone() },
                    support: support.clone(),
                });
            }
            let gap = if cited.text.is_empty() { "" } else { "\n\n" };
            let header =
                sentence.header().map(|header| format!("“{header}”\n")).unwrap_or_default();
            cited.text +=
                &format!("{gap}{header}“{}” ", clip(sentence.text(), MAX_SENTENCE_TOKENS));
            let start = utf16_len(&cited.text);
            cited.text += &format!("[{id}]");
            let end = utf16_len(&cited.text);
            cited.markers.push(Marker { id, start, end, known: true, support });
        }
        let detail = json!({ "sentences": sentences.len() });
        self.caller.record(Stage { detail, ..Stage::named("quote") }, started);
        self.show_sources(cited.citations.iter().map(|citation| citation.source.clone()).collect());
        self.show(Piece::Text(cited.text.clone()));
        self.answer.borrow_mut().cited = cited;
        Ok(())
    }
}

/// By the share of the question's words that a sentence has, rare ones first, and its passage's rank.
fn score_by_words(sentences: &mut [Sentence], wanted: &[String]) {
    let (frequencies, count) = (frequencies(sentences), sentences.len() as f32);
    let idf = |term: &String| {
        frequencies.get(term).map_or(0.0, |frequency| (1.0 + count / frequency).ln())
    };
    let total = wanted.iter().map(idf).sum::<f32>().max(f32::EPSILON);
    for sentence in sentences.iter_mut() {
        let matched: f32 =
            wanted.iter().filter(|term| sentence.terms.contains(*term)).map(idf).sum();
        sentence.score = (0.1 + matched / total) / (0.7 + 0.3 * sentence.source.id as f32);
    }
    best_first(sentences);
}
