//! A document's details as sentences.

use super::DOCUMENTS_LISTED;
use crate::{
    context::Source,
    question::details::{self, Detail, Subject},
    retrieval::{DocumentInfo, Hit, place::opening},
    text::Language,
};
use std::ops::Range;

/// A longer line is prose, which may give any name or date.
const LINE_BYTES: usize = 160;
const SHEETS_NAMED: usize = 30;

/// A sentence, with the passage that it cites and the bytes of that which it quotes.
pub struct Statement {
    pub text: String,
    pub passage: Option<Hit>,
    pub quoted: Option<Range<usize>>,
}

/// The formats whose passages may have a page or a slide.
pub const HAVE_PAGES: [&str; 5] = ["docx", "odt", "pptx", "ppt", "odp"];

pub fn name_of(detail: Detail) -> &'static str {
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

fn counted(count: usize, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// "How many contracts?" takes reading, but "how many PDFs?" does not.
pub fn count_of(subject: &Subject, scope: &[DocumentInfo]) -> Option<Statement> {
    let noun = subject.noun.as_deref()?;
    let formats = details::formats_of(noun);
    let is_any = details::is_any_document(noun);
    let such: Vec<_> = scope
        .iter()
        .filter(|one| is_any || formats.contains(&&*one.format))
        .map(|one| &*one.source)
        .collect();
    // A mailbox is one file of many mails.
    if such.is_empty() || formats.contains(&"eml") {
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
pub fn stated(detail: Detail, document: &DocumentInfo, passages: &[Hit]) -> Option<String> {
    let DocumentInfo { source, title, format, .. } = document;
    let last = |number: fn(&Hit) -> Option<u32>| passages.iter().filter_map(number).max();
    Some(match detail {
        Detail::Author if matches!(&**format, "eml" | "msg") => {
            format!("{source} is from {}, according to its headers.", document.author.as_ref()?)
        }
        Detail::Author => format!(
            "The author of {source} is {}, according to the file's properties.",
            document.author.as_ref()?
        ),
        Detail::Date => {
            let date = document.date.as_ref()?;
            match &**format {
                "eml" | "msg" => format!("{source} was sent on {date}, according to its headers."),
                "pdf" => {
                    format!("{source} was created on {date}, according to the file's properties.")
                }
                "docx" | "doc" | "pptx" | "ppt" | "xlsx" | "odt" | "odp" | "ods" => format!(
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
pub fn quoted(detail: Detail, document: &DocumentInfo, passages: &[Hit]) -> Option<Statement> {
    let is_wanted = match detail {
        _ if matches!(&*document.format, "eml" | "msg") => return None,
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
