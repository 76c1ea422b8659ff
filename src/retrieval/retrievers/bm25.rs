use crate::{
    Result,
    retrieval::{
        Mode, SearchOptions,
        stage::{Outcome, Request, Retriever, Search},
    },
};
use async_trait::async_trait;
use serde_json::json;

pub struct Bm25;

#[async_trait(?Send)]
impl Retriever for Bm25 {
    fn name(&self) -> &'static str {
        "keyword"
    }

    async fn retrieve(&self, request: &Request) -> Result<Outcome<Box<dyn Search>>> {
        let Request { text, matches, scope, options, depth, .. } = request;
        if options.mode == Some(Mode::Semantic) {
            return Outcome::skipped("The mode is semantic.");
        }
        let terms: Vec<&str> =
            matches.groups().flat_map(|group| &group.terms).map(|term| &*term.text).collect();
        let detail = json!({ "query": text, "terms": terms, "corrections": matches.corrections });
        Ok(Outcome::Ran { ranking: matches.ranking(scope, *depth), detail, state: Box::new(Self) })
    }
}

impl Search for Bm25 {
    fn weight(&self, options: &SearchOptions) -> f32 {
        options.keyword_weight
    }
}
