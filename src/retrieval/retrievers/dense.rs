use crate::{
    Result,
    host::Thresholds,
    retrieval::{
        Mode, Notice, Scope, Scored, SearchOptions,
        error::QueryError,
        evidence::Signal,
        stage::{Outcome, Request, Retriever, Search},
        vector::{self, QueryVectors},
    },
};
use async_trait::async_trait;
use serde_json::json;
use std::iter::once;

/// Nearest neighbours of the question's embedding.
pub struct Dense;

#[async_trait(?Send)]
impl Retriever for Dense {
    fn name(&self) -> &'static str {
        "vector"
    }

    async fn retrieve(&self, request: &Request) -> Result<Outcome<Box<dyn Search>>> {
        let Request { text, subject, scope, options, models, depth, .. } = request;
        let without_vectors = |notice: Notice, is_news: bool| {
            let reason = notice.message.clone();
            Ok(Outcome::Skipped { reason, notice: (is_news && scope.chunks > 0).then_some(notice) })
        };
        let lacking = |cause| {
            without_vectors(Notice::of(QueryError::NoVectors { cause }), options.mode.is_some())
        };
        let embedder = match models.embedder {
            _ if options.mode == Some(Mode::Keyword) => {
                return Outcome::skipped("The mode is keyword.");
            }
            _ if !text.contains(char::is_alphanumeric) => {
                return Outcome::skipped("The query has no words.");
            }
            None => return lacking("No model is loaded"),
            Some(_) if vector::models(scope).is_empty() => {
                return lacking("Nothing is embedded yet");
            }
            Some(embedder) => embedder,
        };
        let texts: Vec<(String, f32)> = once((text.to_string(), 1.0))
            .chain(options.hypothetical.clone().map(|answer| (answer, 1.0)))
            .chain(
                subject.texts.iter().map(|earlier| (earlier.text.clone(), earlier.vector_weight)),
            )
            .filter(|(_, weight)| *weight > 0.0)
            .collect();
        let started = models.clock.now();
        let vectors = match QueryVectors::embed(scope, embedder, &texts).await {
            Ok(vectors) => vectors,
            Err(error) if options.mode == Some(Mode::Semantic) => return Err(error),
            Err(error) => {
                let message = format!("Only keywords were searched. {}", error.message);
                return without_vectors(Notice::new(&error.code, message), true);
            }
        };
        let embedding = models.clock.now() - started;
        let (ranking, methods) = vectors.search(scope, *depth, options).await?;
        let detail = json!({ "method": methods.name(), "vectors": methods.vectors(), "embedMilliseconds": embedding });
        Ok(Outcome::Ran { ranking, detail, state: Box::new(vectors) })
    }
}

#[async_trait(?Send)]
impl Search for QueryVectors {
    fn weight(&self, options: &SearchOptions) -> f32 {
        1.0 - options.keyword_weight
    }

    fn normalised(&self, cosines: Vec<Scored>) -> Vec<Scored> {
        cosines
    }

    fn reads(&self, scope: &Scope, at: u32) -> bool {
        scope.language_of(at).may_be_english() || !scope.has_english_only_model(at)
    }

    async fn has_indexed(&self, scope: &Scope, at: u32) -> Result<bool> {
        let (part, chunk) = scope.locate(at);
        let model = part.model.as_ref().map_or("", |model| &model.id);
        Ok(part.segment.is_all_embedded(model)
            || part.segment.vector_of(model, chunk).await?.is_some())
    }

    async fn with_feedback(
        &self,
        request: &Request,
        best: &[Scored],
    ) -> Result<Option<Vec<Scored>>> {
        let Request { scope, options, depth, .. } = request;
        let moved = self.rocchio(scope, best, options.feedback).await?;
        Ok(Some(moved.search(scope, *depth, options).await?.0))
    }

    async fn signal(&self, request: &Request, best: &[Scored]) -> Result<Option<Signal>> {
        let Some(embedder) = request.models.embedder else { return Ok(None) };
        let signal = |(model, own)| Signal {
            own,
            usual: embedder.thresholds(model).rescale(own, Thresholds::COSINE),
        };
        let signals = self.cosines(request.scope, best).await?.into_iter().map(signal);
        Ok(signals.max_by(|a, b| a.usual.total_cmp(&b.usual)))
    }
}
