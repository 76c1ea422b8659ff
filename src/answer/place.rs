//! What a strategy that reads whole documents reads, when the question names a place in them.

use super::{Strategy, plan::named_by_file, run::Run};
use crate::{
    Result,
    question::place::{Mention, has_subject, mentions},
    retrieval::{
        DocumentInfo, Hit, Notice, Role, Verdict,
        place::{Findings, fit},
    },
    sort::Order,
    trace::Stage,
};

/// After so many chunks, which are about 4 MB of text, no further document is looked at.
const CHUNKS_READ: usize = 5000;
/// Further down a ranking, passages only share a word with the topic.
const TOPIC_PASSAGES: usize = 10;

citelet_document::errors! {
    enum ReadingNotice {
        Unread { read: usize, all: usize } => "place-in-many-documents":
            "The place was looked for in {read} of {all} documents. Name the file that you mean.",
    }
}

impl Run<'_> {
    /// In order: the passages of the places that the question names, else all.
    pub async fn passages_to_read(&self, documents: &[&DocumentInfo]) -> Result<Vec<Hit>> {
        let question = without_file_names(&self.in_english, documents);
        let mentions = mentions(&question);
        // Whoever chose this strategy for a question wants it all read, whatever it mentions.
        let is_chosen = self.options.strategy == Strategy::Whole;
        let reads_all = mentions.is_empty() || (is_chosen && has_subject(&question, &mentions));
        if !reads_all {
            if let Some(passages) = self.passages_of_places(&question, &mentions, documents).await?
            {
                return Ok(passages);
            } else if !is_chosen {
                return self.passages_on_topic(documents).await;
            }
        }
        let mut passages = Vec::new();
        for document in documents {
            passages.extend(self.caller.services.corpus.passages(document).await?);
        }
        Ok(passages)
    }

    /// Empty if the documents plainly lack the places, and `None` if they were just not found.
    async fn passages_of_places(
        &self,
        question: &str,
        mentions: &[Mention],
        documents: &[&DocumentInfo],
    ) -> Result<Option<Vec<Hit>>> {
        let started = self.caller.now();
        let suits = |document: &DocumentInfo| {
            mentions.iter().map(|mention| fit(&document.format, &mention.target)).max()
        };
        let best = documents.iter().map(|document| suits(document)).max().flatten();
        let mut candidates: Vec<_> =
            documents.iter().copied().filter(|document| suits(document) == best).collect();
        let is_unnamed = question == self.in_english;
        if let Some(earlier) = self.last_named(&candidates).filter(|_| is_unnamed) {
            candidates = earlier;
        }
        let mut findings = Findings::new(question, mentions);
        let (mut chosen, mut chunks_read) = (Vec::new(), 0);
        for document in &candidates {
            if chunks_read >= CHUNKS_READ {
                self.notice(Notice::of(ReadingNotice::Unread {
                    read: findings.documents,
                    all: candidates.len(),
                }));
                break;
            }
            let mut passages = self.caller.services.corpus.passages(document).await?;
            self.seams.borrow_mut().learn(&passages);
            chunks_read += passages.len();
            let before = findings.found.len();
            findings.read(document, &passages);
            let readings: Vec<_> =
                findings.found[before..].iter().flat_map(|found| &found.readings).collect();
            passages.retain(|hit| readings.iter().any(|one| one.passages.contains(&hit.position)));
            chosen.append(&mut passages);
        }
        let is_lacking = findings.lacks().next().is_some();
        findings.lacks().chain(findings.renumberings()).for_each(|notice| self.notice(notice));
        let outcome = (is_lacking || !chosen.is_empty()).then_some(chosen);
        if outcome.is_some() {
            self.caller
                .record(Stage { detail: findings.detail(), ..Stage::named("place") }, started);
        }
        Ok(outcome)
    }

    /// "The balance sheet" of a PDF is a topic, so a search finds what to read.
    async fn passages_on_topic(&self, documents: &[&DocumentInfo]) -> Result<Vec<Hit>> {
        let mut options = self.search_options();
        options.filter.sources =
            Some(documents.iter().map(|document| document.source.clone()).collect());
        let retrieval = self.search(self.question, &options).await?;
        let is_found = retrieval.evidence.verdict != Verdict::None || self.options.force;
        let mut hits = if is_found { retrieval.hits } else { Vec::new() };
        hits.truncate(TOPIC_PASSAGES);
        hits.order_by(|a, b| {
            (&a.library, &a.source, a.position).cmp(&(&b.library, &b.source, b.position))
        });
        self.answer.borrow_mut().evidence = Some(retrieval.evidence);
        Ok(hits)
    }

    /// The documents that the conversation's last exchange names by file, the user's choice first.
    pub fn last_named<'a>(&self, documents: &[&'a DocumentInfo]) -> Option<Vec<&'a DocumentInfo>> {
        let history = &self.options.search.history;
        let exchange = &history[history.iter().rposition(|turn| turn.role == Role::User)?..];
        exchange.iter().find_map(|turn| {
            let text = turn.content.to_lowercase();
            let is_named = |document: &&DocumentInfo| {
                !named_by_file(&text, std::slice::from_ref(document)).is_empty()
            };
            Some(documents.iter().copied().filter(is_named).collect::<Vec<_>>())
                .filter(|named| !named.is_empty())
        })
    }
}

/// "Summarise Exhibit A notes.pdf" names no exhibit.
pub fn without_file_names(question: &str, documents: &[&DocumentInfo]) -> String {
    let mut text = question.to_owned();
    let mut lower = question.to_ascii_lowercase();
    for document in documents {
        let path = document.source.to_ascii_lowercase();
        for name in [&path, path.rsplit('/').next().unwrap_or_default()] {
            if let Some(at) = lower.find(name).filter(|_| name.contains('.')) {
                text.replace_range(at..at + name.len(), "this file");
                lower = text.to_ascii_lowercase();
            }
        }
    }
    text
}
