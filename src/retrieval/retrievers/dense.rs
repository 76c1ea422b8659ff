use crate::{
    Result,
    host::{Model, Thresholds},
    retrieval::{
        Mode, Notice, Part, Scope, Scored, SearchOptions,
        error::QueryError,
        evidence::Signal,
        stage::{FEEDBACK_PASSAGES, Outcome, Request, Retriever, Search},
        stand_in,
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
            _ if options.word_vectors == Some(true) && stand_in::library(request).is_some() => {
                return Outcome::skipped("Word vectors stand in for the model.");
            }
            _ if !text.contains(char::is_alphanumeric) => {
                return Outcome::skipped("The query has no words.");
            }
            None => return lacking("No model is loaded"),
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
        let stored = vector::models(scope);
        let mut vectors = match QueryVectors::embed(&stored, embedder, &texts).await {
            Ok(vectors) => vectors,
            Err(error) if options.mode == Some(Mode::Semantic) => return Err(error),
            Err(error) => {
                let message = format!("Only keywords were searched. {}", error.message);
                return without_vectors(Notice::new(&error.code, message), true);
            }
        };
        if let Some(early) = models.early {
            let mut ready = Vec::new();
            for model in pending_models(scope).await? {
                // One with no vectors yet may still be on its way, which keywords do not wait for.
                if !stored.contains(&model) {
                    let own = early.in_time(QueryVectors::embed(&[model], embedder, &texts)).await;
                    let Some(Ok(own)) = own else { continue };
                    vectors.by_model.extend(own.by_model);
                }
                ready.push(model);
            }
            vectors.early = early.embed_hits(scope, &request.matches, &ready, embedder).await?;
        }
        if stored.is_empty() && vectors.early.is_empty() {
            return lacking("Nothing is embedded yet");
        }
        let embedding = models.clock.now() - started;
        // Feedback may want these, and would need a trip of its own for them.
        let is_remote = scope.parts.iter().any(Part::is_remote);
        let leaders =
            if is_remote { request.matches.ranking(scope, FEEDBACK_PASSAGES) } else { Vec::new() };
        let ((ranking, methods), _) = futures::try_join!(
            vectors.search(scope, *depth, options),
            vectors.cosines(scope, &leaders)
        )?;
        let detail = json!({ "method": methods.name(), "vectors": methods.vectors(), "early": vectors.early.len(), "embedMilliseconds": embedding });
        Ok(Outcome::Ran { ranking, detail, state: Box::new(vectors) })
    }
}

/// Those for which some of the scope's chunks have no vector yet.
async fn pending_models(scope: &Scope) -> Result<Vec<&Model>> {
    let mut models = Vec::new();
    for Part { model, segment, .. } in &scope.parts {
        if let Some(model) = model.as_ref().filter(|own| !models.contains(own))
            && !segment.is_all_embedded(&model.id)
            && segment.pending(&model.id).await?.count() > 0
        {
            models.push(model);
        }
    }
    Ok(models)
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

    fn is_partial(&self) -> bool {
        !self.early.is_empty()
    }

    async fn has_indexed(&self, scope: &Scope, at: u32) -> Result<bool> {
        let (part, chunk) = scope.locate(at);
        let model = part.model.as_ref().map_or("", |model| &model.id);
        Ok(part.segment.is_all_embedded(model)
            || self.early.iter().any(|(own, _)| *own == at)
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
