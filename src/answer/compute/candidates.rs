//! The tables that a question may be about.

use crate::{
    Result,
    answer::{error::AnswerError, run::Run},
    context::cuts::is_row,
    question::documents::{is_spreadsheet, name_terms},
    retrieval::{DocumentInfo, Hit, Mode, Notice, SearchOptions},
    table::{Table, tables},
    trace::Trace,
};

/// The first is in documents, so that one long sheet does not fill the list.
const HITS_READ: usize = 6;
const HITS_A_DOCUMENT: usize = 5;
const DOCUMENTS_READ: usize = 3;
/// A table is held in memory while it is computed.
const MAX_TEXT_BYTES: u32 = 32 << 20;

pub struct Candidates<'a> {
    /// The likeliest first.
    pub tables: Vec<Candidate<'a>>,
    /// The best passages that have no rows.
    pub prose: Vec<Hit>,
}

pub struct Candidate<'a> {
    pub document: &'a DocumentInfo,
    pub table: Table,
    /// The question has a word of its names or its header, or its file was found by a cell.
    pub is_on_topic: bool,
}

impl Candidate<'_> {
    pub fn is_sheet(&self) -> bool {
        is_spreadsheet(&self.document.format)
    }

    pub fn names(&self) -> String {
        let DocumentInfo { source, title, .. } = self.document;
        let own = self.table.rows[0].place.sheet.iter().chain(&self.table.titles);
        [source, title].into_iter().chain(own).map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

impl<'a> Run<'a> {
    pub(super) async fn tables_for(
        &self,
        question: &str,
        named: &[&'a DocumentInfo],
    ) -> Result<Candidates<'a>> {
        let corpus = self.caller.services.corpus;
        let filter = self.options.search.filter.clone();
        let options = SearchOptions {
            limit: HITS_READ,
            per_document: Some(HITS_A_DOCUMENT),
            mode: Some(Mode::Keyword),
            filter,
            ..SearchOptions::default()
        };
        let hits = corpus.search(question, &options, &mut Trace::default()).await?.hits;
        let mut wanted = name_terms(question);
        wanted.retain(|term| !term.starts_with(char::is_numeric) && term != "total");
        let shares_word = |text: &str| name_terms(text).iter().any(|term| wanted.contains(term));
        let is_of = |hit: &Hit, document: &DocumentInfo| {
            hit.source == document.source && hit.library == document.library
        };
        let (hits, prose): (Vec<_>, Vec<_>) =
            hits.into_iter().partition(|hit| hit.text.lines().any(is_row));

        let mut documents = named.to_vec();
        if documents.is_empty() {
            for hit in &hits {
                let has_header =
                    hit.text.lines().find(|line| is_row(line)).is_some_and(shares_word);
                let own = self.scope.iter().find(|document| is_of(hit, document));
                documents.extend(own.filter(|own| {
                    (has_header || is_spreadsheet(&own.format)) && !documents.contains(own)
                }));
            }
            // "How many rows are there?" has no word to find a sheet by.
            let sheets: Vec<_> =
                self.scope.iter().filter(|one| is_spreadsheet(&one.format)).collect();
            if documents.is_empty() && sheets.len() <= DOCUMENTS_READ {
                documents = sheets;
            }
        }
        let mut candidates = Vec::new();
        for document in documents.into_iter().take(DOCUMENTS_READ) {
            if document.text_bytes > MAX_TEXT_BYTES {
                let cause = "It has more than 32 MB of text.";
                self.notice(Notice::of(AnswerError::NotComputed {
                    source: &document.source,
                    cause,
                }));
                continue;
            }
            let is_meant = !named.is_empty() || is_spreadsheet(&document.format);
            for table in tables(corpus.blocks(document, 0..u32::MAX).await?) {
                let (first, last) = (table.rows[0].start, table.rows[table.rows.len() - 1].start);
                let is_hit = hits
                    .iter()
                    .any(|hit| is_of(hit, document) && hit.start <= last && first < hit.end);
                let has_header =
                    table.header.as_ref().is_some_and(|header| shares_word(&header.text));
                let mut candidate = Candidate { document, table, is_on_topic: false };
                candidate.is_on_topic =
                    has_header || (is_meant && (is_hit || shares_word(&candidate.names())));
                candidates.extend((is_meant || is_hit).then_some(candidate));
            }
        }
        Ok(Candidates { tables: candidates, prose })
    }
}
