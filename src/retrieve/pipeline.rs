//! Runs the stages of one query in order, and writes each to the trace.

use super::{
    Evidence, Hit, Mode, Notice, Retrieval, Scope, Scored, SearchOptions, Searcher,
    by_document::{PASSAGES_A_DOCUMENT, by_document},
    evidence::{self, Signals},
    follow_up::{self, Subject},
    fusion,
    keyword::{self, Matches, Query},
    request::DEPTH,
    rerank,
    vector::{self, QueryVectors},
};
use crate::{
    Result,
    text::Language,
    trace::{Stage, Trace},
};
use serde_json::{Value, json};
use std::iter::once;

/// How many of the best passages pull the query's vector.
const FEEDBACK_PASSAGES: usize = 3;
/// How many of the best passages the evidence is read from.
const EVIDENCE_PASSAGES: usize = 5;
const MAX_VARIANTS: usize = 8;
/// No model reads more of a query than this.
const MAX_QUERY_BYTES: usize = 4000;

/// What the searches found for one wording of the query.
struct FirstStage {
    ranking: Vec<Scored>,
    matches: Matches,
    vectors: Option<QueryVectors>,
}

pub struct Pipeline<'a> {
    searcher: &'a Searcher,
    scope: Scope,
    options: &'a SearchOptions,
    trace: &'a mut Trace,
    notices: Vec<Notice>,
    depth: usize,
    stage_start: f64,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        searcher: &'a Searcher,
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

    async fn first_stage(&mut self, text: &str, subject: &Subject) -> Result<FirstStage> {
        let mut query = Query::parse(text, self.options.prefix);
        subject
            .texts
            .iter()
            .for_each(|context| query.add_context(&context.text, context.keyword_weight));
        let mut matches = Matches::find(&self.scope, &query, self.options.typos).await?;
        matches.favour_titles(&self.scope, self.options.title_weight).await?;
        let by_keyword = self.keyword(text, &matches).await?;
        let (ranking, vectors) = match self.vector(text, subject).await? {
            None => {
                ["fusion", "feedback"]
                    .into_iter()
                    .for_each(|name| self.skip(name, "Only keywords were searched."));
                let by_keyword =
                    by_keyword.unwrap_or_else(|| matches.ranking(&self.scope, self.depth));
                (fusion::relative_to_best(&by_keyword), None)
            }
            Some((vectors, by_vector)) => {
                let ranking = self.fusion(by_keyword.as_deref(), &vectors, by_vector).await?;
                (ranking, Some(vectors))
            }
        };
        let ranking = self.document(ranking, &matches).await?;
        Ok(FirstStage { ranking, matches, vectors })
    }

    async fn keyword(&mut self, text: &str, matches: &Matches) -> Result<Option<Vec<Scored>>> {
        if self.options.mode == Some(Mode::Semantic) {
            self.skip("keyword", "The mode is semantic.");
            return Ok(None);
        }
        let ranking = matches.ranking(&self.scope, self.depth);
        let terms: Vec<&str> = matches
            .groups()
            .flat_map(|group| &group.terms)
            .map(|term| term.text.as_str())
            .collect();
        self.record(
            "keyword",
            json!({ "query": text, "terms": terms, "corrections": matches.corrections }),
            &ranking,
        )
        .await?;
        Ok(Some(ranking))
    }

    async fn vector(
        &mut self,
        text: &str,
        subject: &Subject,
    ) -> Result<Option<(QueryVectors, Vec<Scored>)>> {
        let mode = self.options.mode;
        if mode == Some(Mode::Keyword) || !text.contains(char::is_alphanumeric) {
            self.skip(
                "vector",
                if mode == Some(Mode::Keyword) {
                    "The mode is keyword."
                } else {
                    "The query has no words."
                },
            );
            return Ok(None);
        }
        let Some(embedder) =
            self.searcher.embedder.as_ref().filter(|_| !vector::models(&self.scope).is_empty())
        else {
            let cause = if self.searcher.embedder.is_none() {
                "No model is loaded"
            } else {
                "Nothing is embedded yet"
            };
            return self.without_vectors(
                "no-vectors",
                format!("{cause}, so only keywords were searched."),
                mode.is_some(),
            );
        };
        let texts: Vec<(String, f32)> = once((text.to_owned(), 1.0))
            .chain(self.options.hypothetical.clone().map(|answer| (answer, 1.0)))
            .chain(
                subject.texts.iter().map(|context| (context.text.clone(), context.vector_weight)),
            )
            .filter(|(_, weight)| *weight > 0.0)
            .collect();
        let vectors = match QueryVectors::embed(&self.scope, &**embedder, &texts).await {
            Ok(vectors) => vectors,
            Err(error) if mode == Some(Mode::Semantic) => return Err(error),
            Err(error) => {
                return self.without_vectors(
                    &error.code,
                    format!("Only keywords were searched. {}", error.message),
                    true,
                );
            }
        };
        let embedding = self.searcher.clock.now() - self.stage_start;
        let (ranking, methods) =
            vectors.search(&self.scope, self.depth, self.options.exact).await?;
        let detail = json!({ "method": methods.name(), "vectors": methods.graph + methods.scan, "embedMilliseconds": embedding });
        self.record("vector", detail, &ranking).await?;
        Ok(Some((vectors, ranking)))
    }

    fn without_vectors<T>(
        &mut self,
        code: &str,
        message: String,
        is_news: bool,
    ) -> Result<Option<T>> {
        self.skip("vector", &message);
        if is_news && self.scope.chunks > 0 {
            self.notice(code, &message);
        }
        Ok(None)
    }

    /// The stages `fusion` and `feedback`.
    async fn fusion(
        &mut self,
        by_keyword: Option<&[Scored]>,
        vectors: &QueryVectors,
        by_vector: Vec<Scored>,
    ) -> Result<Vec<Scored>> {
        let Some(by_keyword) = by_keyword else {
            ["fusion", "feedback"]
                .into_iter()
                .for_each(|name| self.skip(name, "Only vectors were searched."));
            return Ok(by_vector);
        };
        let SearchOptions { fusion: method, rrf_constant, feedback, exact, .. } = *self.options;
        let unembedded = vector::unembedded(&self.scope, by_keyword).await?;
        // An English model makes little of other languages, so keywords then lead.
        let is_foreign =
            by_keyword.first().is_some_and(|best| !evidence::embedder_reads(&self.scope, best.at));
        let weight = if is_foreign {
            self.options.keyword_weight.max(evidence::FOREIGN_KEYWORD_WEIGHT)
        } else {
            self.options.keyword_weight
        };
        let depth = self.depth;
        let keyword_shares = method.shares(by_keyword, depth, rrf_constant);
        let fuse = |scope: &Scope, by_vector: &[Scored]| {
            fusion::fuse(
                scope,
                &keyword_shares,
                &method.shares(by_vector, depth, rrf_constant),
                &unembedded,
                weight,
            )
        };
        let fused = fuse(&self.scope, &by_vector);
        self.record(
            "fusion",
            json!({ "method": method, "keywordWeight": weight, "unembedded": unembedded.len() }),
            &fused,
        )
        .await?;
        if feedback == 0.0 || is_foreign {
            self.skip(
                "feedback",
                if is_foreign {
                    "The model does not read this language."
                } else {
                    "It is switched off."
                },
            );
            return Ok(fused);
        }
        let pulled = vectors
            .toward(&self.scope, &fused[..fused.len().min(FEEDBACK_PASSAGES)], feedback)
            .await?;
        let ranking = fuse(&self.scope, &pulled.search(&self.scope, depth, exact).await?.0);
        self.record(
            "feedback",
            json!({ "pull": feedback, "passages": FEEDBACK_PASSAGES }),
            &ranking,
        )
        .await?;
        Ok(ranking)
    }

    async fn document(&mut self, ranking: Vec<Scored>, matches: &Matches) -> Result<Vec<Scored>> {
        let weight = self.options.document_weight;
        if weight == 0.0 || self.options.mode == Some(Mode::Semantic) {
            self.skip(
                "document",
                if weight == 0.0 { "It is switched off." } else { "The mode is semantic." },
            );
            return Ok(ranking);
        }
        let ranking = fusion::with_documents(&self.scope, &ranking, matches, weight);
        self.record("document", json!({ "weight": weight }), &ranking).await?;
        Ok(ranking)
    }

    async fn with_variants(&mut self, ranking: Vec<Scored>) -> Result<Vec<Scored>> {
        let variants = &self.options.variants[..self.options.variants.len().min(MAX_VARIANTS)];
        if variants.is_empty() {
            return Ok(ranking);
        }
        let (own_stages, start) = (self.trace.stages.len(), self.stage_start);
        let mut rankings = vec![ranking];
        for variant in variants {
            rankings.push(self.first_stage(variant, &Subject::default()).await?.ranking);
        }
        self.trace.stages.truncate(own_stages);
        self.stage_start = start;
        let ranking = fusion::mean(&self.scope, &rankings);
        self.record("variants", json!({ "queries": variants }), &ranking).await?;
        Ok(ranking)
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
            &*self.searcher.clock,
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
