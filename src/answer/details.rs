//! Answers a question about a document itself from its details.

use super::{Event, Strategy, place::without_file_names, run::Run};
use crate::{
    Result,
    cite::{Citation, CitedText, Marker, Support},
    context::Source,
    llm::Piece,
    question::details::{self, Asked, Detail, Subject},
    retrieval::{
        DocumentInfo, Evidence, Hit, Role, Verdict,
        place::{name_words, opening},
    },
    text::{Language, utf16_len},
    trace::Stage,
};
use serde_json::json;
use std::ops::Range;

/// With more in scope, nobody wants a line for each.
const DOCUMENTS_LISTED: usize = 8;
const OPENING_PASSAGES: u32 = 12;
/// A longer line is prose, which may give any name or date.
const LINE_BYTES: usize = 160;
/// "Who wrote Hamlet?" asks about the play, and not about a page on it that has this title.
const WORDS_OF_A_TITLE: usize = 3;
const SHEETS_NAMED: usize = 30;

/// A sentence, with the passage that it cites and the bytes of that which it quotes.
struct Statement {
    text: String,
    passage: Option<Hit>,
    quoted: Option<Range<usize>>,
}

impl Run<'_> {
    /// False if the question asks for something else, or the details do not say.
    pub async fn answer_from_details(
        &self,
        scope: &[DocumentInfo],
        named: &[&DocumentInfo],
    ) -> Result<bool> {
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
        let mut cited = CitedText::default();
        let mut hits: Vec<Hit> = Vec::new();
        for Statement { text, passage, quoted } in statements {
            let gap = if cited.text.is_empty() { "" } else { "\n\n" };
            cited.text += &format!("{gap}{text}");
            let Some(passage) = passage else { continue };
            let is_same = |hit: &Hit| (&hit.library, &hit.id) == (&passage.library, &passage.id);
            let index = hits.iter().position(is_same).unwrap_or(hits.len());
            let id = index as u32 + 1;
            let source = Source::new(id, &passage);
            let support = quoted.map(|range| Support::new(&source, range));
            if index == hits.len() {
                hits.push(passage);
                cited.citations.push(Citation { source, support: None });
            }
            let citation = &mut cited.citations[index];
            citation.support = citation.support.take().or(support.clone());
            let start = utf16_len(&cited.text) + 1;
            cited.text += &format!(" [{id}]");
            cited.markers.push(Marker {
                id,
                start,
                end: utf16_len(&cited.text),
                known: true,
                support,
            });
        }
        let evidence = Evidence { verdict: Verdict::Strong, basis: "keywords".into(), score: 1.0 };
        self.answer.borrow_mut().evidence = Some(evidence.clone());
        self.caller.emit(Event::Hits { hits, evidence });
        self.show_sources(cited.citations.iter().map(|citation| citation.source.clone()).collect());
        self.show(Piece::Text(cited.text.clone()));
        self.answer.borrow_mut().cited = cited;
    }
}

/// The formats whose passages may have a page or a slide.
const HAVE_PAGES: [&str; 4] = ["docx", "odt", "pptx", "odp"];

fn name_of(detail: Detail) -> &'static str {
    match detail {
        Detail::Author => "author",
        Detail::Date => "date",
        Detail::Title => "title",
        Detail::Language => "language",
        Detail::Pages => "number of pages",
        Detail::Slides => "number of slides",
        Detail::Sheets => "number of sheets",
        Detail::SheetNames => "list of sheets",
        Detail::Documents => "number of documents",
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

fn counted(count: usize, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// "How many contracts?" takes reading, but "how many PDFs?" does not.
fn count_of(subject: &Subject, scope: &[DocumentInfo]) -> Option<Statement> {
    let noun = subject.noun.as_deref()?;
    let formats = details::formats_of(noun);
    let is_any = details::is_any_document(noun);
    let such: Vec<_> = scope
        .iter()
        .filter(|one| is_any || formats.contains(&&*one.format))
        .map(|one| &*one.source)
        .collect();
    // A mailbox is one file of many mails.
    if such.is_empty() || formats == ["eml"] {
        return None;
    }
    let list = if such.len() <= DOCUMENTS_LISTED {
        format!(": {}", such.join(", "))
    } else {
        String::new()
    };
    let verb = if such.len() == 1 { "is" } else { "are" };
    let count = counted(such.len(), if noun == "pdf" { "PDF" } else { noun });
    Some(Statement {
        text: format!("There {verb} {count} to search{list}."),
        passage: None,
        quoted: None,
    })
}

/// What the details say, as a sentence.
fn stated(detail: Detail, document: &DocumentInfo, passages: &[Hit]) -> Option<String> {
    let DocumentInfo { source, title, format, .. } = document;
    let last = |number: fn(&Hit) -> Option<u32>| passages.iter().filter_map(number).max();
    Some(match detail {
        Detail::Author if format == "eml" => {
            format!("{source} is from {}, according to its headers.", document.author.as_ref()?)
        }
        Detail::Author => format!(
            "The author of {source} is {}, according to the file's properties.",
            document.author.as_ref()?
        ),
        Detail::Date => {
            let date = document.date.as_ref()?;
            match &**format {
                "eml" => format!("{source} was sent on {date}, according to its headers."),
                "pdf" => {
                    format!("{source} was created on {date}, according to the file's properties.")
                }
                "docx" | "pptx" | "xlsx" | "odt" | "odp" | "ods" => format!(
                    "{source} was last saved on {date}, according to the file's properties."
                ),
                _ => format!("{source} is dated {date}, according to its properties."),
            }
        }
        Detail::Title if title.is_empty() || document.file_stem() == Some(title) => return None,
        Detail::Title => format!(
            "The title of {source} is “{title}”, according to the file's properties or its first heading."
        ),
        Detail::Language => format!(
            "{source} is in {}, judging by its text.",
            Language::from_tag(&document.language).english_name()?
        ),
        Detail::Pages | Detail::Slides => {
            match (document.page_count, document.slide_count.or(last(|hit| hit.place.slide))) {
                (Some(pages), _) => format!(
                    "{source} has {}, according to the file's properties.",
                    counted(pages as usize, "page")
                ),
                (_, Some(slides)) => format!(
                    "{source} has {}, according to the file's properties.",
                    counted(slides as usize, "slide")
                ),
                _ if !HAVE_PAGES.contains(&&**format) => return None,
                _ => format!(
                    "{source} has {}, going by the page breaks that were saved in it.",
                    counted(last(|hit| hit.place.page)? as usize, "page")
                ),
            }
        }
        Detail::Sheets | Detail::SheetNames => {
            let mut names: Vec<_> =
                passages.iter().filter_map(|hit| hit.place.sheet.as_deref()).collect();
            names.dedup();
            let count = Some(names.len()).filter(|&count| count > 0)?;
            let more = if count > SHEETS_NAMED { ", and more" } else { "" };
            names.truncate(SHEETS_NAMED);
            format!(
                "{source} has {} with content: {}{more}.",
                counted(count, "sheet"),
                names.join(", ")
            )
        }
        Detail::Documents => return None,
    })
}

/// Properties often name whoever saved the file, and when. So the opening has its say too.
fn quoted(detail: Detail, document: &DocumentInfo, passages: &[Hit]) -> Option<Statement> {
    let is_wanted = match detail {
        _ if document.format == "eml" => return None,
        Detail::Author => details::is_byline,
        Detail::Date => details::is_dateline,
        _ => return None,
    };
    passages[opening(passages)].iter().find_map(|passage| {
        let source = Source::new(0, passage);
        let body = source.body();
        let mut lines = passage.headings.iter().map(String::as_str).chain(body.lines());
        let mut line = lines.find(|line| line.len() <= LINE_BYTES && is_wanted(line))?.to_owned();
        let quoted = body.find(&line).map(|at| at..at + line.len());
        // "Prepared by:" has the name on the next line.
        if detail == Detail::Author && (line.ends_with(':') || line.ends_with(" by")) {
            let name =
                lines.find(|next| !next.is_empty()).filter(|next| next.len() <= LINE_BYTES)?;
            line = format!("{line} {name}");
        }
        Some(Statement {
            text: format!("Its opening says: “{line}”"),
            passage: Some(passage.clone()),
            quoted,
        })
    })
}
