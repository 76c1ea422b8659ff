//! The automatic choice of a strategy. It goes by the question's wording, and asks no model.

use super::{AskOptions, Offer, Strategy, error::AnswerError};
use crate::{
    Result,
    question::{documents, place},
    retrieval::DocumentInfo,
};

/// Beyond these, reading everything is offered rather than begun: the user pays for it.
const MAX_UNASKED_DOCUMENTS: usize = 25;
const MAX_UNASKED_TOKENS: usize = 100_000;
/// Rough sizes of the markup around a source, and of a request's instructions.
const TOKENS_PER_TAG: usize = 35;
const TOKENS_PER_REQUEST: usize = 200;

pub struct Plan<'a> {
    pub strategy: Strategy,
    pub reason: &'static str,
    /// The documents that the question names, else all in scope.
    pub documents: Vec<&'a DocumentInfo>,
    pub is_summary: bool,
    pub offer: Option<Offer>,
}

pub fn choose<'a>(
    question: &str,
    options: &AskOptions,
    scope: &'a [DocumentInfo],
    has_model: bool,
) -> Result<Plan<'a>> {
    let all: Vec<_> = scope.iter().collect();
    let named = named_by_file(question, scope);
    let file_names: Vec<&str> = named.iter().map(|document| file_name(document)).collect();
    let paths = || Vec::from_iter(scope.iter().map(|document| &*document.source));
    let is_follow_up = !options.search.history.is_empty();
    let to_summarise = match documents::asks_for_summary(question, &file_names) {
        false => None,
        true if !named.is_empty() => Some(named.clone()),
        true => summary_subject(question, scope, is_follow_up),
    };
    let is_summary = to_summarise.is_some();
    let plan =
        |strategy, reason, documents| Plan { strategy, reason, documents, is_summary, offer: None };
    let asked = if options.resume.is_some() { Strategy::PerDocument } else { options.strategy };
    const ASKED: &str = "It was asked for.";

    Ok(match (asked, to_summarise) {
        (Strategy::Auto | Strategy::Retrieve | Strategy::Quotations, subject)
            if !has_model || asked == Strategy::Quotations =>
        {
            plan(Strategy::Quotations, "No model is asked.", subject.unwrap_or(all))
        }
        _ if !has_model => {
            return Err(AnswerError::NoEndpoint { what: "This strategy" }.into());
        }
        (Strategy::Whole, subject) => {
            plan(asked, ASKED, subject.unwrap_or(if named.is_empty() { all } else { named }))
        }
        (Strategy::Auto, Some(subject))
            if subject.len() == 1
                || !named.is_empty()
                || tokens(&subject)
                    <= options.max_auto_tokens.unwrap_or(0).max(MAX_UNASKED_TOKENS) =>
        {
            plan(Strategy::Whole, "The question asks for a summary.", subject)
        }
        (Strategy::Auto, Some(subject)) => {
            let reason = "There is too much to summarise unasked.";
            let offer = Some(whole_offer(&subject, options.budget));
            Plan { offer, ..plan(Strategy::Retrieve, reason, all) }
        }
        (Strategy::Auto, None)
            if scope.len() > 1
                && named.is_empty()
                && documents::surveys_documents(question, &paths()) =>
        {
            if scope.len() <= MAX_UNASKED_DOCUMENTS {
                plan(Strategy::PerDocument, "The question is about each document.", all)
            } else {
                let reason = "There are too many documents to ask each unasked.";
                let offer = Some(per_document_offer(scope, options.budget));
                Plan { offer, ..plan(Strategy::Retrieve, reason, all) }
            }
        }
        (Strategy::Auto, None) => {
            plan(Strategy::Retrieve, "A search can find what the question asks.", all)
        }
        _ => plan(asked, ASKED, all),
    })
}

/// About how many tokens the documents make as sources, without reading them.
pub fn tokens(documents: &[&DocumentInfo]) -> usize {
    let each = documents.iter().map(|document| {
        let bytes_per_token = if document.language == "en" { 3.3 } else { 2.0 };
        (f64::from(document.text_bytes) / bytes_per_token) as usize
            + document.chunks as usize * TOKENS_PER_TAG
    });
    each.fold(0, usize::saturating_add)
}

/// `room` is what one prompt holds.
pub fn whole_offer(documents: &[&DocumentInfo], room: usize) -> Offer {
    offer_of(tokens(documents), documents.len(), room)
}

/// To read so many tokens of the documents.
pub fn offer_of(tokens: usize, documents: usize, room: usize) -> Offer {
    let parts = tokens.div_ceil(room.max(1)).max(1);
    let requests = parts + usize::from(parts > 1);
    let tokens = tokens.saturating_add(requests.saturating_mul(TOKENS_PER_REQUEST));
    Offer { strategy: Strategy::Whole, documents, requests, tokens }
}

pub fn per_document_offer(scope: &[DocumentInfo], budget: usize) -> Offer {
    let each = scope.iter().map(|document| tokens(&[document]).min(budget) + TOKENS_PER_REQUEST);
    let (documents, tokens) = (scope.len(), each.fold(0, usize::saturating_add));
    Offer { strategy: Strategy::PerDocument, documents, requests: documents + 1, tokens }
}

pub fn file_name(document: &DocumentInfo) -> &str {
    document.source.rsplit('/').next().unwrap_or(&document.source)
}

/// By path, else by file name. `report.pdf` is not named by `old-report.pdf`.
pub fn named_by_file<'a>(question: &str, scope: &'a [DocumentInfo]) -> Vec<&'a DocumentInfo> {
    let question = question.to_lowercase();
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_/".contains(c);
    let mention = |name: &str| {
        let name = name.to_lowercase();
        let mut spans = question.match_indices(&name).map(|(at, _)| at..at + name.len());
        let stands_alone = |span: &std::ops::Range<usize>| {
            !question[..span.start].ends_with(is_part) && !question[span.end..].starts_with(is_part)
        };
        spans.find(stands_alone).filter(|_| name.contains('.'))
    };
    let mentions: Vec<_> = scope
        .iter()
        .filter_map(|document| {
            Some((document, mention(&document.source).or_else(|| mention(file_name(document)))?))
        })
        .collect();
    // Nor by `annual report.pdf`, where that is a file too.
    let is_longest = |span: &std::ops::Range<usize>| {
        !mentions.iter().any(|(_, other)| other.end == span.end && other.start < span.start)
    };
    mentions.iter().filter(|(_, span)| is_longest(span)).map(|&(document, _)| document).collect()
}

/// The documents to summarise, or none if the subject is a topic, which a search serves better.
fn summary_subject<'a>(
    question: &str,
    scope: &'a [DocumentInfo],
    is_follow_up: bool,
) -> Option<Vec<&'a DocumentInfo>> {
    let [subject, specific] = documents::subject_of_summary(question);
    let titled = |wanted: &[String]| {
        let has_all = |document: &&DocumentInfo| {
            let name = documents::name_terms(&format!("{} {}", document.source, document.title));
            wanted.iter().all(|term| name.contains(term))
        };
        Some(scope.iter().filter(has_all).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    // In a conversation, "summarise that" is about the last answer.
    if subject.is_empty() && is_follow_up && scope.len() > 1 && place::spans(question).is_empty() {
        return None;
    }
    titled(&subject).or_else(|| titled(&specific))
}
