//! One pass of the first stage over one wording. The stages that understand the question better
//! each make another.

use super::{
    Scope, Scored, SearchOptions,
    by_document::PASSAGES_A_DOCUMENT,
    first_stage::{self, Found},
    follow_up::Subject,
    keyword::{Matches, Query},
    recorder::Recorder,
    request::DEPTH,
    retrievers::RETRIEVERS,
    stage::{Models, Request},
    stand_in,
};
use crate::{Result, text::Language};

/// A judgement: more would drown the question.
const SYNONYMS_READ: usize = 3;

#[derive(Clone, Default)]
pub struct Wording {
    /// What the models read, and whose words count in full.
    pub text: String,
    /// Further words for the keyword search, with their weights.
    pub lesser: Vec<(String, f32)>,
}

pub struct Pass<'a> {
    pub wording: Wording,
    pub request: Request<'a>,
    pub ranking: Vec<Scored>,
    pub found: Vec<Found>,
}

/// What all passes of a query share.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub subject: &'a Subject,
    pub scope: &'a Scope,
    pub options: &'a SearchOptions,
    pub models: Models<'a>,
    pub language: Language,
}

impl<'a> Setting<'a> {
    pub async fn search(self, wording: Wording, log: &mut Recorder<'_>) -> Result<Pass<'a>> {
        let Self { subject, scope, options, models, language } = self;
        let mut query = Query::parse(&wording.text, options.prefix);
        let mut text = wording.text.clone();
        for (_, library) in models.libraries {
            let groups = &library.manifest.curation.synonyms;
            // The models cannot know what a word means here.
            for synonym in
                query.add_synonyms(scope, &wording.text, groups).iter().take(SYNONYMS_READ)
            {
                text += &format!(" ({synonym})");
            }
        }
        let earlier = subject.texts.iter().map(|earlier| (&earlier.text, earlier.keyword_weight));
        for (text, weight) in
            wording.lesser.iter().map(|(text, weight)| (text, *weight)).chain(earlier)
        {
            query.add_context(text, weight);
        }
        let mut matches = Matches::find(scope, &query, options.typos).await?;
        matches.weigh_within(scope);
        matches.boost_titles(scope, options.title_weight).await?;
        let wanted = options.limit * options.per_document.map_or(1, |_| PASSAGES_A_DOCUMENT);
        let depth = DEPTH.max(wanted).max(options.rerank_depth);
        let mut request =
            Request { text, language, subject, matches, scope, options, models, depth };
        let (mut ranking, found) = first_stage::run(RETRIEVERS, &request, log).await?;
        if let Some(library) = stand_in::library(&request).filter(|_| found.len() == 1) {
            let outcome = stand_in::run(library, &mut request).await?;
            ranking = log.outcome("word-vectors", outcome).await?.map_or(ranking, |(own, ())| own);
        }
        Ok(Pass { wording, request, ranking, found })
    }

    /// Leaves no stages in the trace. Its time counts for the stage that is recorded next.
    pub async fn search_again(self, wording: Wording, log: &mut Recorder<'_>) -> Result<Pass<'a>> {
        let (stages, start) = (log.trace.stages.len(), log.stage_start);
        let pass = self.search(wording, log).await?;
        log.trace.stages.truncate(stages);
        log.stage_start = start;
        Ok(pass)
    }
}
