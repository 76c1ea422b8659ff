//! Wordings about documents as wholes: a summary of one, a survey of all, a kind of file.

use super::{
    place,
    words::{Word, without, words},
};
use crate::text::{Language, terms};

const SUMMARY_WORDS: &[&str] = &[
    "summarise",
    "summarize",
    "summary",
    "overview",
    "recap",
    "synopsis",
    "tldr",
    "gist",
    "takeaways",
    "zusammenfassung",
    "zusammenfassen",
    "fasse",
    "résume",
    "résumer",
    "resumen",
    "resumir",
    "riassumi",
];
const SUMMARY_PHRASES: &[&str] =
    &["key points", "main points", "sum up", "tl;dr", "总结", "摘要", "要約"];
/// What a request for a summary says besides its subject.
const SUMMARY_FILLERS: &str = "please give write provide make want need like short brief briefly \
    quick detailed whole entire everything key main points sum tl dr bullet sentences paragraph \
    words one two three five ten zusammen bitte";
const DOCUMENT_NOUNS: &str = "document doc file pdf contract agreement lease report invoice \
    receipt email memo proposal resume cv transcript presentation filing";
/// "Which books did she write?" is seldom about the library's files, but "summarise the book" is.
const LOOSE_DOCUMENT_NOUNS: &str =
    "text paper article study letter mail note policy deck book manual library";

/// What people call a kind of file, and the extensions that it has.
const KINDS: &[(&str, &str)] = &[
    ("spreadsheet spreadsheets workbook excel", "xlsx xlsm xlsb xls ods csv tsv"),
    ("slides deck presentation powerpoint", "pptx ppt odp"),
    ("email emails mail", "eml mbox msg"),
    ("ebook", "epub"),
    ("pdf pdfs", "pdf"),
];

pub fn extensions_of_kind(word: &str) -> impl Iterator<Item = &'static str> {
    let named = KINDS.iter().filter(move |(names, _)| names.split(' ').any(|name| name == word));
    named.flat_map(|(_, extensions)| extensions.split(' '))
}

/// Such as "lease" or "manual".
pub fn is_kind_of_document(word: &str) -> bool {
    [DOCUMENT_NOUNS, LOOSE_DOCUMENT_NOUNS]
        .iter()
        .any(|nouns| nouns.split(' ').any(|noun| noun == word))
}

fn plain_words(lower: &str) -> Vec<&str> {
    lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

pub fn asks_for_summary(question: &str, files_named: &[&str]) -> bool {
    let question = question.to_lowercase();
    let words = plain_words(&question);
    // The word in "Who wrote summary.pdf?" asks for nothing.
    let is_in_name = |word: &str| {
        let in_names = files_named.iter().filter(|name| name.to_lowercase().contains(word));
        in_names.count() >= question.matches(word).count()
    };
    words.iter().any(|word| SUMMARY_WORDS.contains(word) && !is_in_name(word))
        || SUMMARY_PHRASES.iter().any(|phrase| question.contains(phrase))
        || (words.first() == Some(&"what") && words.last() == Some(&"about") && words.len() > 3)
}

pub fn name_terms(text: &str) -> Vec<String> {
    terms(&text.replace(['_', '-', '.', '/'], " "), Language::ENGLISH)
}

/// The terms that say what to summarise, and those of them that are more than "the report".
pub fn subject_of_summary(question: &str) -> [Vec<String>; 2] {
    let lower = without(question, &place::spans(question)).to_lowercase();
    let fillers = name_terms(SUMMARY_FILLERS);
    let nouns = [DOCUMENT_NOUNS, LOOSE_DOCUMENT_NOUNS].map(name_terms).concat();
    let mut words = plain_words(&lower);
    words.retain(|word| !SUMMARY_WORDS.contains(word));
    let mut subject = name_terms(&words.join(" "));
    subject.retain(|term| !fillers.contains(term));
    let specific = subject.iter().filter(|term| !nouns.contains(term)).cloned().collect();
    [subject, specific]
}

/// "Which contracts…", "how many of the reports…", "for each file…".
pub fn surveys_documents(question: &str, paths: &[&str]) -> bool {
    let lower = question.to_lowercase();
    let (words, nouns) = (plain_words(&lower), name_terms(DOCUMENT_NOUNS));
    let means_documents = |word: &str| {
        let stem = word.strip_suffix("ies").unwrap_or(word).trim_end_matches('s');
        let in_paths = || paths.iter().filter(|path| path.to_lowercase().contains(stem));
        name_terms(word).iter().any(|term| {
            nouns.contains(term) || (stem.len() > 3 && in_paths().count() * 2 > paths.len())
        })
    };
    let is_filler =
        |word: &&&str| ["of", "the", "my", "our", "these", "those", "all"].contains(word);
    words.iter().enumerate().any(|(at, word)| {
        let needs_plural = match *word {
            "which" | "what" | "many" | "list" | "any" | "all" | "compare" if at < 3 => true,
            "each" | "every" => false,
            _ => return false,
        };
        // One word may come between, as in "which supplier contracts".
        let reach = if matches!(*word, "which" | "many") { 2 } else { 1 };
        let mut following = words[at + 1..].iter().skip_while(is_filler).take(reach);
        following.any(|noun| (!needs_plural || noun.ends_with('s')) && means_documents(noun))
    })
}

/// "Who is the report for?", "the date of this agreement".
pub fn is_about_a_document(question: &str) -> bool {
    /// With more, the question has a subject of its own.
    const MOST_WORDS: usize = 4;
    let words = words(question);
    let is_it = |pair: &[Word]| pair[0].is_in("the this") && is_kind_of_document(&pair[1].lower);
    words.windows(2).any(is_it)
        && words.iter().filter(|word| !word.is_function_word()).count() <= MOST_WORDS
}

pub fn is_spreadsheet(format: &str) -> bool {
    extensions_of_kind("spreadsheet").any(|own| own == format)
}

/// "In the document" or "this report": whatever it asks, it asks of the library.
pub fn points_at_a_document(question: &str) -> bool {
    let points = |run: &[Word]| {
        (run[1].is_in("this") || (run[0].is_in("in") && run[1].is_in("the")))
            && run[2].is_in("document file pdf report contract paper")
    };
    words(question).windows(3).any(points)
}
