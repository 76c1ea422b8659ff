//! Writes a briefing, an FAQ or a timeline from all that is in scope.

use super::{
    Answer, AskOptions, Offer, Services, Strategy,
    ask::validate,
    error::AnswerError,
    plan::{tokens, whole_offer},
    prompts,
    run::{Run, Task},
};
use crate::{Result, retrieval::DocumentInfo};
use serde::Deserialize;

/// All of it is held in memory, and paid for.
const MAX_TOKENS: usize = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum BriefKind {
    Briefing,
    Faq,
    Timeline,
}

async fn scope_of(services: Services<'_>, options: &AskOptions) -> Result<Vec<DocumentInfo>> {
    let scope = services.corpus.documents(&options.search.filter).await?;
    if tokens(&Vec::from_iter(&scope)) > MAX_TOKENS {
        return Err(AnswerError::TooMuchToRead { most: MAX_TOKENS }.into());
    }
    Ok(scope)
}

/// What [`write_brief`] would send, whatever its kind. This sends no text.
pub async fn estimate_brief(services: Services<'_>, options: &AskOptions) -> Result<Offer> {
    let client = services.client.ok_or(AnswerError::NoEndpoint { what: "A brief" })?;
    let scope = scope_of(services, options).await?;
    Ok(whole_offer(&Vec::from_iter(&scope), client.limits().await.prompt))
}

pub async fn write_brief(
    services: Services<'_>,
    kind: BriefKind,
    options: &AskOptions,
) -> Result<Answer> {
    services.client.ok_or(AnswerError::NoEndpoint { what: "A brief" })?;
    let request = match kind {
        BriefKind::Briefing => prompts::BRIEFING,
        BriefKind::Faq => prompts::FAQ,
        BriefKind::Timeline => prompts::TIMELINE,
    };
    let scope = scope_of(services, options).await?;
    let run = Run::new(services, validate(request, options)?, options, &scope, Task::Question);
    run.adopt(Strategy::Whole, "A brief covers all that is in scope.");
    let work = async {
        let mut passages = Vec::new();
        for document in &scope {
            passages.extend(services.corpus.passages(document).await?);
        }
        run.read_whole(&passages).await
    };
    let outcome = run.caller.unless_stopped(work).await;
    run.finish(outcome).await
}
