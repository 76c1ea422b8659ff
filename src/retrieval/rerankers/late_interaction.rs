use super::shortlist::{Judge, rerank};
use crate::{
    Result,
    host::{Reranker, TokenMatch},
    retrieval::{
        Scored,
        evidence::Reranked,
        stage::{Outcome, Request, Rescorer},
    },
};
use async_trait::async_trait;
use serde_json::json;

/// Scores each passage of the shortlist by MaxSim over token vectors, as in ColBERT. Its trace shows
/// which of the passage's tokens each of the query's took.
pub struct LateInteraction;

#[derive(Default)]
struct Matches(Vec<Vec<TokenMatch>>);

#[async_trait(?Send)]
impl Judge for Matches {
    async fn score(
        &mut self,
        model: &dyn Reranker,
        query: &str,
        passages: &[String],
    ) -> Result<Vec<f32>> {
        let (scores, matches): (_, Vec<_>) =
            model.align(query, passages).await?.into_iter().unzip();
        self.0.extend(matches);
        Ok(scores)
    }
}

#[async_trait(?Send)]
impl Rescorer for LateInteraction {
    fn name(&self) -> &'static str {
        "late-interaction"
    }

    fn applies(&self, request: &Request) -> bool {
        request.models.reranker.is_some_and(|model| model.aligns_tokens())
    }

    async fn rescore(
        &self,
        request: &Request,
        ranking: &[Scored],
    ) -> Result<Outcome<Option<Reranked>>> {
        let mut matches = Matches::default();
        let mut outcome = rerank(request, ranking, &mut matches).await?;
        if let Outcome::Ran { detail, .. } = &mut outcome {
            let shortlist = request.scope.named(&ranking[..matches.0.len()]).await?;
            let own = shortlist.iter().zip(&matches.0);
            detail["matches"] =
                own.map(|(one, tokens)| json!({ "id": one.id, "tokens": tokens })).collect();
        }
        Ok(outcome)
    }
}
