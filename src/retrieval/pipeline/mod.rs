//! Runs the stages of one query in order, and writes each to the trace.

mod first_stage;

use super::{
    Evidence, Hit, Mode, Notice, Retrieval, Scope, Scored, SearchOptions,
    by_document::{PASSAGES_A_DOCUMENT, by_document},
    evidence::{self, Signals},
    follow_up::{self, Subject},
    keyword::{self, Matches, Query},
    request::DEPTH,
    rerank,
};
use crate::{
    Result,
    host::{Clock, Embedder, Reranker},
    text::Language,
    trace::{Stage, Trace},
};
use serde_json::{Value, json};

/// How many of the best passages the evidence is read from.
const EVIDENCE_PASSAGES: usize = 5;
/// No model reads more of a query than this.
const MAX_QUERY_BYTES: usize = 4000;

pub type OnHits = Box<dyn Fn(&[Hit])>;

#[derive(Clone, Copy)]
pub struct Models<'a> {
    pub embedder: Option<&'a dyn Embedder>,
    pub reranker: Option<&'a dyn Reranker>,
    pub clock: &'a dyn Clock,
    pub on_first_hits: Option<&'a OnHits>,
}

pub struct Pipeline<'a> {
    searcher: Models<'a>,
    scope: Scope,
    options: &'a SearchOptions,
    trace: &'a mut Trace,
    notices: Vec<Notice>,
    depth: usize,
    stage_start: f64,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        searcher: Models<'a>,
        scope: Scope,
        options: &'a SearchOptions,
        trace: &'a mut Trace,
    ) -> Self {
        let wanted = options.limit * options.per_document.map_or(1, |_| PASSAGES_A_DOCUMENT);
        let depth = DEPTH.max(wanted).max(options.rerank_depth);
        Self {
            searcher,
            scope,
            options,
            trace,
            notices: Vec::new(),
            depth,
            stage_start: searcher.clock.now(),
        }
    }

    pub async fn run(mut self, question: &str) -> Result<Retrieval> {
        let question = question[..question.floor_char_boundary(MAX_QUERY_BYTES)].trim_start();
        let options = self.options;
        self.scope.apply(&options.filter).await?;
        let phrases = Query::parse(question, false).phrases;
        if options.mode != Some(Mode::Semantic)
            && !keyword::phrases::require(&mut self.scope, &phrases).await?
        {
            self.notice(
                "phrase-not-found",
                "No passage has that exact phrase, so its words were searched apart.",
            );
        }

        let subject = self.follow_up(question).await?;
        let first = self.first_stage(question, &subject).await?;
        let ranking = self.with_variants(first.ranking).await?;
        let language = Language::detect(question);
        let query = subject.completed(question);
        let (ranking, logit) = self.rerank(&query, language, ranking, &first.matches).await?;

        let best = &ranking[..ranking.len().min(EVIDENCE_PASSAGES)];
        let signals = Signals::read(
            &self.scope,
            best,
            &first.matches,
            first.vectors.as_ref(),
            language,
            logit,
        )
        .await?;
        let mut hits = self.hits(&ranking, &first.matches).await?;
        evidence::weigh(&mut hits);
        let evidence = self.evidence(&signals, &self.kept(&ranking)).await?;
        Ok(Retrieval {
            hits,
            evidence,
            corrections: first.matches.corrections,
            notices: self.notices,
        })
    }

    async fn follow_up(&mut self, question: &str) -> Result<Subject> {
        if self.options.history.is_empty() {
            self.skip("follow-up", "There are no earlier turns.");
            return Ok(Subject::default());
        }
        let subject = follow_up::subject(&self.scope, question, &self.options.history).await?;
        let detail = json!({ "query": subject.completed(question), "subject": subject.reason });
        self.record("follow-up", detail, &[]).await?;
        Ok(subject)
    }

    /// Also returns the best logit, if the reranker ran.
    async fn rerank(
        &mut self,
        query: &str,
        language: Language,
        ranking: Vec<Scored>,
        matches: &Matches,
    ) -> Result<(Vec<Scored>, Option<f32>)> {
        let options = self.options;
        let shortlist = &ranking[..ranking.len().min(options.rerank_depth)];
        let reranker = match &self.searcher.reranker {
            _ if !options.rerank => Err("It is switched off."),
            _ if shortlist.is_empty() => Err("There is nothing to rerank."),
            _ if !evidence::reranker_reads(&self.scope, shortlist, query, language) => {
                Err("The reranker reads English only.")
            }
            reranker => reranker.as_ref().ok_or("No model is loaded."),
        };
        let reranker = match reranker {
            Ok(reranker) => reranker,
            Err(reason) => {
                self.skip("rerank", reason);
                return Ok((ranking, None));
            }
        };
        if let Some(show) = &self.searcher.on_first_hits {
            show(&self.hits(&ranking, matches).await?);
        }
        let passages = self.scope.hits(shortlist).await?;
        let logits = match rerank::score(
            &**reranker,
            self.searcher.clock,
            query,
            &passages,
            options.rerank_budget,
        )
        .await
        {
            Ok(logits) => logits,
            Err(error) => {
                self.skip("rerank", &error.message);
                self.notice(
                    &error.code,
                    &format!("The results were not reranked. {}", error.message),
                );
                return Ok((ranking, None));
            }
        };
        let ranking = rerank::blend(&self.scope, &ranking, &logits, options.rerank_weight);
        let detail = json!({ "query": query, "depth": passages.len(), "scored": logits.len(), "weight": options.rerank_weight, "logits": logits });
        self.record("rerank", detail, &ranking).await?;
        Ok((ranking, logits.into_iter().reduce(f32::max)))
    }

    async fn evidence(&mut self, signals: &Signals, kept: &[Scored]) -> Result<Evidence> {
        if signals.needs_multilingual_model {
            let advice = "This library's model reads English only. The multilingual model finds more in other languages.";
            self.notice("english-only-model", advice);
        }
        let evidence = signals.judge();
        let detail =
            json!({ "verdict": evidence.verdict, "basis": evidence.basis, "signals": signals });
        self.record("evidence", detail, kept).await?;
        Ok(evidence)
    }

    async fn hits(&self, ranking: &[Scored], matches: &Matches) -> Result<Vec<Hit>> {
        keyword::highlighted_hits(&self.scope, &self.kept(ranking), matches).await
    }

    fn kept(&self, ranking: &[Scored]) -> Vec<Scored> {
        let SearchOptions { limit, per_document, .. } = *self.options;
        match per_document {
            Some(most) => by_document(&self.scope, ranking, limit, most),
            None => ranking[..ranking.len().min(limit)].to_vec(),
        }
    }

    async fn record(&mut self, name: &str, detail: Value, ranking: &[Scored]) -> Result<()> {
        let shown = ranking.len().min(self.options.trace_depth.max(self.options.limit));
        let ranking = self.scope.named(&ranking[..shown]).await?;
        self.push(Stage { detail, ranking, ..Stage::named(name) });
        Ok(())
    }

    fn skip(&mut self, name: &str, reason: &str) {
        self.push(Stage { skipped: Some(reason.to_owned()), ..Stage::named(name) });
    }

    fn push(&mut self, stage: Stage) {
        let now = self.searcher.clock.now();
        self.trace.stages.push(Stage { milliseconds: now - self.stage_start, ..stage });
        self.stage_start = now;
    }

    fn notice(&mut self, code: &str, message: &str) {
        if self.notices.iter().all(|notice| notice.code != code) {
            self.notices.push(Notice::new(code, message));
        }
    }
}
