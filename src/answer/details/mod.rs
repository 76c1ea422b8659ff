//! Answers a question about a document itself from its details.

mod statements;

use super::{Strategy, compose::Composition, place::without_file_names, run::Run};
use crate::{
    Result,
    context::Source,
    question::details::{self, Asked, Detail, Subject},
    retrieval::{DocumentInfo, Role, place::name_words},
    trace::Stage,
};
use serde_json::json;
use statements::{HAVE_PAGES, Statement, count_of, name_of, quoted, stated};

/// With more in scope, nobody wants a line for each.
const DOCUMENTS_LISTED: usize = 8;
const OPENING_PASSAGES: u32 = 12;
/// "Who wrote Hamlet?" asks about the play, and not about a page on it that has this title.
const WORDS_OF_A_TITLE: usize = 3;

impl Run<'_> {
    /// False if the question asks for something else, or the details do not say.
    pub async fn answer_from_details(&self, named: &[&DocumentInfo]) -> Result<bool> {
        let scope = self.scope;
        let started = self.caller.now();
        let Some(Asked { details, subject }) =
            details::asked(&without_file_names(&self.in_english, named))
        else {
            return Ok(false);
        };
        let mut statements = Vec::new();
        let mut documents = Vec::new();
        if details == [Detail::Documents] {
            statements.extend(count_of(&subject, scope));
        } else {
            documents = self.documents_meant(&subject, details[0], scope, named);
        }
        let mut is_known = !statements.is_empty();
        for document in &documents {
            let corpus = self.caller.services.corpus;
            let is_counted = |one: &Detail| {
                matches!(one, Detail::Sheets | Detail::SheetNames)
                    || (matches!(one, Detail::Pages | Detail::Slides)
                        && document.page_count.or(document.slide_count).is_none()
                        && HAVE_PAGES.contains(&&*document.format))
            };
            let end = if details.iter().any(is_counted) { u32::MAX } else { OPENING_PASSAGES };
            let passages = corpus.passages_at(document, 0..end).await?;
            for &detail in &details {
                let stated = stated(detail, document, &passages);
                // A model reads an opening better than these rules do.
                let may_quote = stated.is_some() || self.caller.services.client.is_none();
                let quoted = quoted(detail, document, &passages).filter(|_| may_quote);
                is_known |= stated.is_some() || quoted.is_some();
                let passage = stated.as_ref().and(passages.first().cloned());
                let text = stated.unwrap_or_else(|| {
                    format!(
                        "The details of {} do not give its {}.",
                        document.source,
                        name_of(detail)
                    )
                });
                statements.push(Statement { text, passage, quoted: None });
                statements.extend(quoted);
            }
        }
        if !is_known {
            return Ok(false);
        }
        self.adopt(Strategy::Quotations, "The documents' details answer the question.");
        let names: Vec<_> = details.iter().map(|&detail| name_of(detail)).collect();
        let detail = json!({
            "summary": format!("The {} was taken from the stored details, with no search.", names.join(" and the ")),
            "asked": names,
            "sources": Vec::from_iter(documents.iter().map(|document| &document.source)),
        });
        self.caller.record(Stage { detail, ..Stage::named("details") }, started);
        self.state(statements);
        Ok(true)
    }

    /// Empty unless that is clear.
    fn documents_meant<'a>(
        &self,
        subject: &Subject,
        detail: Detail,
        scope: &'a [DocumentInfo],
        named: &[&'a DocumentInfo],
    ) -> Vec<&'a DocumentInfo> {
        let mut documents: Vec<_> = scope.iter().collect();
        if !named.is_empty() {
            // The files' names now read "this file".
            let is_all =
                subject.name.split_whitespace().all(|word| ["this", "file", "and"].contains(&word));
            documents = if is_all { named.to_vec() } else { Vec::new() };
        } else if !subject.name.is_empty() {
            documents.retain(|document| is_called(document, subject));
        } else if let Some(earlier) = self.last_named(&documents) {
            documents = earlier;
        } else if subject.is_pronoun && !self.is_about_documents(scope.len()) {
            documents.clear();
        } else {
            let noun = subject.noun.as_deref().filter(|noun| !details::is_any_document(noun));
            let formats = details::formats_of(noun.unwrap_or(match detail {
                Detail::Slides => "deck",
                Detail::Sheets | Detail::SheetNames => "workbook",
                _ => "",
            }));
            let word = name_words(noun.unwrap_or_default());
            let is_such = |document: &&DocumentInfo| {
                formats.contains(&&*document.format)
                    || word.first().is_some_and(|word| all_words(document).contains(word))
            };
            let such: Vec<_> = scope.iter().filter(is_such).collect();
            if !such.is_empty() || (noun.is_some() && scope.len() > 1) {
                documents = such;
            }
        }
        if documents.len() > DOCUMENTS_LISTED { Vec::new() } else { documents }
    }

    /// Whether "it" can only be a document: nothing was said before, or that was about one too.
    fn is_about_documents(&self, in_scope: usize) -> bool {
        let last = self.options.search.history.iter().rfind(|turn| turn.role == Role::User);
        let says_this = self
            .in_english
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word == "this");
        last.is_none_or(|turn| {
            let is_of_details =
                details::asked(&turn.content).is_some_and(|asked| asked.subject.name.is_empty());
            is_of_details || (in_scope == 1 && says_this)
        })
    }

    fn state(&self, statements: Vec<Statement>) {
        let (mut composition, mut hits) = (Composition::default(), Vec::new());
        for Statement { text, passage, quoted } in statements {
            composition.paragraph(&text);
            if let Some(passage) = passage {
                composition.cite(&Source::new(0, &passage), quoted);
                hits.push(passage);
            }
        }
        hits.dedup();
        self.present_as_fact(composition, hits);
    }
}

fn all_words(document: &DocumentInfo) -> Vec<String> {
    name_words(&format!("{} {}", document.source, document.title))
}

fn is_called(document: &DocumentInfo, subject: &Subject) -> bool {
    let wanted = name_words(&subject.name);
    let is_title = wanted == name_words(&document.title);
    let Some(noun) = &subject.noun else {
        return is_title && (wanted.len() >= WORDS_OF_A_TITLE || document.format == "epub");
    };
    let (own, formats) = (all_words(document), details::formats_of(noun));
    let is_such =
        formats.is_empty() || formats.contains(&&*document.format) || document.format == "pdf";
    // An article on a book is not the book.
    let is_page = ["html", "mhtml", DocumentInfo::RECORD].contains(&&*document.format);
    is_such
        && !wanted.is_empty()
        && wanted.iter().all(|word| own.contains(word))
        && (!is_page || noun != "book")
}
