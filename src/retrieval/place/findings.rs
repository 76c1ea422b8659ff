//! What was found of a question's places in the documents that were read, and how that is told.

use super::resolve::{Reading, Resolved, resolve};
use crate::{
    question::place::{Mention, Target},
    retrieval::{DocumentInfo, Hit, Notice},
};
use serde_json::{Value, json};

citelet_document::errors! {
    enum PlaceNotice<'a> {
        Lacking { words: &'a str, source: &'a str, reason: &'a str } => "place-not-found":
            "“{words}” was not found in {source}. {reason}",
        Renumbered { summary: &'a str } => "printed-page-number": "{summary}",
    }
}

pub struct Found {
    /// The indices of the mention, and of the document among those that were read.
    pub mention: usize,
    pub document: usize,
    pub source: String,
    pub readings: Vec<Reading>,
}

pub struct Findings<'a> {
    question: &'a str,
    mentions: &'a [Mention],
    pub found: Vec<Found>,
    /// For each mention: in how many documents it is plainly lacking, and the notice for the first.
    lacking: Vec<(usize, Option<Notice>)>,
    pub documents: usize,
}

impl<'a> Findings<'a> {
    pub fn new(question: &'a str, mentions: &'a [Mention]) -> Self {
        Self {
            question,
            mentions,
            found: Vec::new(),
            lacking: vec![(0, None); mentions.len()],
            documents: 0,
        }
    }

    fn words(&self, mention: usize) -> &'a str {
        &self.question[self.mentions[mention].span.clone()]
    }

    /// Looks in all of a document's passages, and says whether any place is there.
    pub fn read(&mut self, document: &DocumentInfo, passages: &[Hit]) -> bool {
        let (before, source) = (self.found.len(), &document.source);
        for (mention, resolved) in
            resolve(self.mentions, document, passages).into_iter().enumerate()
        {
            match resolved {
                Resolved::Found(readings) => self.found.push(Found {
                    mention,
                    document: self.documents,
                    source: source.clone(),
                    readings,
                }),
                Resolved::Lacking(reason) => {
                    let notice = Notice::of(PlaceNotice::Lacking {
                        words: self.words(mention),
                        source,
                        reason: &reason,
                    });
                    let (count, first) = &mut self.lacking[mention];
                    *count += 1;
                    first.get_or_insert(notice);
                }
                Resolved::Unknown => {}
            }
        }
        self.documents += 1;
        self.found.len() > before
    }

    /// For each place that every document plainly lacks.
    pub fn lacks(&self) -> impl Iterator<Item = Notice> {
        let everywhere = self.lacking.iter().filter(|(count, _)| *count == self.documents);
        everywhere.filter_map(|(_, notice)| notice.clone())
    }

    /// For each page whose printed number is not the one that its citation shows.
    pub fn renumberings(&self) -> impl Iterator<Item = Notice> {
        let is_renumbered = |found: &&Found| {
            matches!(
                self.mentions[found.mention].target,
                Target::Pages(..) | Target::Counted { .. }
            ) && found.readings.iter().any(|reading| reading.is_printed)
        };
        let notice = |found| Notice::of(PlaceNotice::Renumbered { summary: &self.sentence(found) });
        self.found.iter().filter(is_renumbered).map(notice)
    }

    fn sentence(&self, found: &Found) -> String {
        let mut names: Vec<_> = found.readings.iter().map(|reading| &*reading.name).collect();
        names.dedup();
        format!(
            "In {}, “{}” is taken as {}.",
            found.source,
            self.words(found.mention),
            names.join(", and also ")
        )
    }

    /// Of the `place` stage.
    pub fn detail(&self) -> Value {
        let place = |found: &Found| {
            let readings = found.readings.iter().map(|Reading { name, passages, .. }| json!({ "name": name, "firstPassage": passages.start, "passages": passages.len() }));
            json!({ "words": self.words(found.mention), "source": found.source, "readings": Vec::from_iter(readings) })
        };
        let sentences = self.found.iter().map(|found| self.sentence(found));
        let sentences: Vec<_> =
            sentences.chain(self.lacks().map(|notice| notice.message)).collect();
        json!({ "summary": sentences.join(" "), "places": Vec::from_iter(self.found.iter().map(place)) })
    }
}
