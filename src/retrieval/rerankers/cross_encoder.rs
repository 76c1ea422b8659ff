use super::shortlist::{Judge, rerank};
use crate::{
    Result,
    host::Reranker,
    retrieval::{
        Scored,
        evidence::Reranked,
        stage::{Outcome, Request, Rescorer},
    },
};
use async_trait::async_trait;

/// Reads the question and each passage of the shortlist together.
pub struct CrossEncoder;

#[async_trait(?Send)]
impl Judge for CrossEncoder {
    async fn score(
        &mut self,
        model: &dyn Reranker,
        query: &str,
        passages: &[String],
    ) -> Result<Vec<f32>> {
        model.score(query, passages).await
    }
}

#[async_trait(?Send)]
impl Rescorer for CrossEncoder {
    fn name(&self) -> &'static str {
        "rerank"
    }

    fn applies(&self, request: &Request) -> bool {
        !request.models.reranker.is_some_and(|model| model.aligns_tokens())
    }

    async fn rescore(
        &self,
        request: &Request,
        ranking: &[Scored],
    ) -> Result<Outcome<Option<Reranked>>> {
        rerank(request, ranking, &mut Self).await
    }
}
