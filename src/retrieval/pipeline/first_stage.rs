//! The stages that find candidates: both searches, their fusion, and the document's signal.

use super::Pipeline;
use crate::{
    Result,
    retrieval::{
        Mode, Scope, Scored, SearchOptions, evidence,
        follow_up::Subject,
        fusion,
        keyword::{Matches, Query},
        vector::{self, QueryVectors},
    },
    text::Language,
};
use serde_json::json;
use std::iter::once;

/// How many of the best passages pull the query's vector.
const FEEDBACK_PASSAGES: usize = 3;
const MAX_VARIANTS: usize = 8;

/// What the searches found for one wording of the query.
pub struct FirstStage {
    pub ranking: Vec<Scored>,
    pub matches: Matches,
    pub vectors: Option<QueryVectors>,
}

impl Pipeline<'_> {
    pub(super) async fn first_stage(
        &mut self,
        text: &str,
        subject: &Subject,
    ) -> Result<FirstStage> {
        let mut query = Query::parse(text, self.options.prefix);
        subject
            .texts
            .iter()
            .for_each(|context| query.add_context(&context.text, context.keyword_weight));
        let mut matches = Matches::find(&self.scope, &query, self.options.typos).await?;
        matches.boost_titles(&self.scope, self.options.title_weight).await?;
        let by_keyword = self.keyword(text, &matches).await?;
        let (ranking, vectors) = match self.vector(text, subject).await? {
            None => {
                ["fusion", "feedback"]
                    .into_iter()
                    .for_each(|name| self.skip(name, "Only keywords were searched."));
                let by_keyword =
                    by_keyword.unwrap_or_else(|| matches.ranking(&self.scope, self.depth));
                (crate::retrieval::scope::relative_to_best(&by_keyword), None)
            }
            Some((vectors, by_vector)) => {
                let ranking = self.fusion(by_keyword.as_deref(), &vectors, by_vector).await?;
                (ranking, Some(vectors))
            }
        };
        let ranking = self.document(text, vectors.is_some(), ranking, &matches).await?;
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
            .rocchio(&self.scope, &fused[..fused.len().min(FEEDBACK_PASSAGES)], feedback)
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

    async fn document(
        &mut self,
        text: &str,
        has_vectors: bool,
        ranking: Vec<Scored>,
        matches: &Matches,
    ) -> Result<Vec<Scored>> {
        let weight = self.options.document_weight;
        let (asked_in, held) = (Language::detect(text), self.scope.languages());
        let is_foreign = asked_in != Language::UNKNOWN
            && !held.contains(asked_in)
            && !held.contains(Language::UNKNOWN);
        let hindrance = match self.options.mode {
            _ if weight == 0.0 => Some("It is switched off."),
            Some(Mode::Semantic) => Some("The mode is semantic."),
            _ if is_foreign && has_vectors => Some("No document is in the question's language."),
            _ => None,
        };
        if let Some(reason) = hindrance {
            self.skip("document", reason);
            return Ok(ranking);
        }
        let ranking = matches.mix_in_documents(&self.scope, &ranking, weight);
        self.record("document", json!({ "weight": weight }), &ranking).await?;
        Ok(ranking)
    }

    pub(super) async fn with_variants(&mut self, ranking: Vec<Scored>) -> Result<Vec<Scored>> {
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
}
