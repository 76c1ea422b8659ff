//! Questions about a document itself, such as who wrote it.

use super::words::{Words, is_one_of};

/// A longer question asks for more than a detail.
const MAX_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Author,
    Date,
    Title,
    Language,
    Pages,
    Slides,
    Sheets,
    SheetNames,
    /// How many there are in scope.
    Documents,
}

/// Which document a question means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    /// The "deck" of "the sales deck", in the singular.
    pub noun: Option<String>,
    /// Its other words, such as "sales", or a title.
    pub name: String,
    /// "It" or nothing at all, which in a conversation may stand for anything.
    pub is_pronoun: bool,
}

#[derive(Debug, PartialEq)]
pub struct Asked {
    pub details: Vec<Detail>,
    pub subject: Subject,
}

/// `a|b` is either word, `?` makes a word optional, and `*` is the document, or nothing.
const WORDINGS: [(Detail, &[&str]); 9] = [
    (
        Detail::Author,
        &[
            "who wrote|authored|created|prepared|sent|made|produced *",
            "who|what is|was|are|were? the? name|names? of? the? author|authors|writer|writers|sender|creator of|for? *",
            "who|what is|was|are|were * author|authors|author's name?",
            "who is|was * written|authored|created|prepared|sent? by|from",
            "by whom was|is * written|authored|created|prepared|sent",
            "the? author|authors of? *",
        ],
    ),
    (
        Detail::Date,
        &[
            "when was|is|were * written|created|made|published|sent|dated|prepared|issued|produced",
            "when is * from",
            "in? what|which year|date was|is|were * written|created|made|published|sent|dated|from",
            "what is|was? the? publication|creation? date of|on *",
            "what is|was? the publication|creation date *",
            "how old is *",
        ],
    ),
    (
        Detail::Title,
        &[
            "what is|was? the? full? title of *",
            "what is|was? the full? title *",
            "what is|was * title|called|titled",
            "the? title of *",
        ],
    ),
    (
        Detail::Language,
        &["in? what|which language is|was|are? * written? in?", "what is the language of *"],
    ),
    (
        Detail::Pages,
        &[
            "how many pages long? is|are|does|do|has? there? in? * have|contain|has|long|got? in? total|all?",
            "what is? the? total? number of pages in|of? *",
            "the? number of pages in|of? *",
            "what? is? the? page count of|for? *",
            "how long is * in? pages?",
        ],
    ),
    (
        Detail::Slides,
        &[
            "how many slides long? is|are|does|do|has? there? in? * have|contain|has|long|got? in? total|all?",
            "what? is? the? total? number of slides in|of? *",
        ],
    ),
    (
        Detail::Sheets,
        &[
            "how many sheets|worksheets|tabs is|are|does|do|has? there? in? * have|contain|has|got? in? total|all?",
            "what? is? the? total? number of sheets|worksheets|tabs in|of? *",
        ],
    ),
    (
        Detail::SheetNames,
        &[
            "what|which|list are? the? sheets|worksheets|tabs is|are|does|do? there? in|of? * have|contain|called?",
            "what are the names of the sheets|worksheets|tabs in|of? *",
        ],
    ),
    (
        Detail::Documents,
        &[
            "what|which|list are? all? the|my? * are|do|have|can? there|i|we|you? have|got|add|added|uploaded|see|indexed? in? the|this|my|our|your? library|collection|scope?",
            "how many * are|do|have|did|can? there|i|we|you? have|got|add|added|upload|uploaded|see|indexed|loaded? in? the|this|my|our|your? library|collection|index|scope|total|all?",
        ],
    ),
];

const NOUNS: &str = "document doc file pdf report paper article book ebook manual guide thesis \
    memo letter email mail message contract agreement deck presentation slideshow slide \
    spreadsheet workbook proposal handbook essay study text";
/// The date that matters in these is in their text, and is not the file's.
const DATED_NOUNS: &str = "contract agreement";
const DETERMINERS: &str =
    "the this these that those my our each every all of whole entire attached uploaded";

/// What the question asks, if all of it is about a document's details.
pub fn asked(question: &str) -> Option<Asked> {
    const OPENINGS: &str = "please and so ok okay can could would do you know tell me give show";
    let words = Words::of(Some(question).filter(|text| text.len() <= MAX_BYTES)?, |_| false);
    let mut plain: Vec<&str> = Vec::new();
    for word in (0..words.0.len()).filter(|&at| words.is_word(at)).map(|at| words.at(at)) {
        match word.strip_suffix("'s").filter(|stem| *stem != "author") {
            Some(stem @ ("who" | "what" | "when")) => plain.extend([stem, "is"]),
            Some(owner) => plain.push(owner),
            None if word == "please" || (plain.is_empty() && is_one_of(word, OPENINGS)) => {}
            None => plain.push(word),
        }
    }
    // "Who wrote this, and when?"
    let joined = (0..plain.len()).filter(|&at| plain[at] == "and").find_map(|at| {
        let (first, subject) = read(&plain[..at])?;
        let second = match plain[at + 1..] {
            ["when"] => Detail::Date,
            ["by", "whom"] => Detail::Author,
            ref rest => read(rest).filter(|(_, own)| own.is_pronoun)?.0,
        };
        Some(Asked { details: vec![first, second], subject })
    });
    let asked = joined.or_else(|| {
        read(&plain).map(|(detail, subject)| Asked { details: vec![detail], subject })
    })?;
    let is_dated = asked.subject.noun.as_ref().is_some_and(|noun| is_one_of(noun, DATED_NOUNS));
    (!is_dated || !asked.details.contains(&Detail::Date)).then_some(asked)
}

/// Whether it asks for what a document's first page tends to say: its author, date or title.
pub fn is_for_opening(question: &str, is_follow_up: bool) -> bool {
    asked(question).is_some_and(|Asked { details, subject }| {
        let is_file = subject.name.contains('.') && !subject.name.contains(' ');
        let is_document = (subject.noun.is_some() && subject.name.is_empty()) || is_file;
        (is_document || (subject.is_pronoun && !is_follow_up))
            && details
                .iter()
                .any(|one| matches!(one, Detail::Author | Detail::Date | Detail::Title))
    })
}

/// The formats that a noun stands for. Empty if it can be any.
pub fn formats_of(noun: &str) -> &'static [&'static str] {
    match noun {
        "pdf" => &["pdf"],
        "deck" | "presentation" | "slideshow" | "slide" => &["pptx", "ppt", "odp"],
        "spreadsheet" | "workbook" => &["xlsx", "xlsb", "xls", "ods", "csv", "tsv"],
        "email" | "mail" | "message" => &["eml", "msg"],
        "ebook" => &["epub"],
        _ => &[],
    }
}

/// "Document" and "file" say nothing of which.
pub fn is_any_document(noun: &str) -> bool {
    is_one_of(noun, "document doc file")
}

/// A line such as "Prepared by Ada Byron".
pub fn is_byline(line: &str) -> bool {
    const LEADS: [&str; 7] = [
        "written by",
        "prepared by",
        "authored by",
        "edited by",
        "compiled by",
        "author:",
        "authors:",
    ];
    let lower = line.to_lowercase();
    let is_by = lower.starts_with("by ") && line.chars().nth(3).is_some_and(char::is_uppercase);
    (is_by && !line.contains([',', '.'])) || LEADS.iter().any(|lead| lower.contains(lead))
}

/// A line such as "Revised May 2016".
pub fn is_dateline(line: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
        november december jan feb mar apr jun jul aug sep sept oct nov dec";
    let lower = line.to_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_alphanumeric() && c != '-' && c != '/')
        .filter(|word| !word.is_empty())
        .collect();
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| (1500..2200).contains(&year));
    let is_numeric = |word: &&str| {
        let parts: Vec<_> = word.split(['-', '/']).collect();
        parts.len() == 3
            && parts.iter().all(|part| part.parse::<u32>().is_ok())
            && (is_year(parts[0]) || is_year(parts[2]))
    };
    words.iter().any(is_numeric)
        || (words.iter().any(|word| is_one_of(word, MONTHS))
            && words.iter().any(|word| is_year(word)))
}

/// Of the wordings that fit, the one that leaves the least to be the document.
fn read(words: &[&str]) -> Option<(Detail, Subject)> {
    let all = WORDINGS
        .iter()
        .flat_map(|(detail, wordings)| wordings.iter().map(move |wording| (*detail, wording)));
    let fitting = all.filter_map(|(detail, wording)| {
        let (before, after) = wording.split_once('*')?;
        let start = taken(before.split_whitespace(), words.iter())?;
        let end = words.len() - taken(after.split_whitespace().rev(), words[start..].iter().rev())?;
        let subject = subject(&words[start..end]);
        let is_counted = subject.noun.is_some() && subject.name.is_empty();
        let is_sound = match detail {
            Detail::Documents => {
                is_counted && words[start..end].len() == 1 && words[start] != "slides"
            }
            // "How long is it?" and "what is it called?" are seldom about a file.
            _ => {
                !subject.is_pronoun
                    || !(wording.starts_with("how long")
                        || wording.starts_with("how old")
                        || words.ends_with(&["called"]))
            }
        };
        is_sound.then_some((end - start, detail, subject))
    });
    fitting.min_by_key(|(length, ..)| *length).map(|(_, detail, subject)| (detail, subject))
}

/// How many of the words the pattern takes, if it fits.
fn taken<'a>(
    pattern: impl Iterator<Item = &'a str>,
    words: impl Iterator<Item = &'a &'a str>,
) -> Option<usize> {
    let (mut words, mut count) = (words.peekable(), 0);
    for step in pattern {
        let fits = |word: &&&str| step.trim_end_matches('?').split('|').any(|own| own == **word);
        match words.next_if(fits) {
            Some(_) => count += 1,
            None if step.ends_with('?') => {}
            None => return None,
        }
    }
    Some(count)
}

fn subject(words: &[&str]) -> Subject {
    if matches!(words, [] | ["it" | "its" | "this" | "that" | "they" | "them" | "these" | "the"]) {
        return Subject { is_pronoun: true, ..Subject::default() };
    }
    let mut rest = &words[words.iter().take_while(|word| is_one_of(word, DETERMINERS)).count()..];
    let noun_of = |word: &&str| {
        [*word, word.trim_end_matches('s')]
            .into_iter()
            .find(|own| is_one_of(own, NOUNS))
            .map(String::from)
    };
    let mut noun = None;
    while let Some(own) = rest.last().and_then(noun_of) {
        (noun, rest) = (Some(own), &rest[..rest.len() - 1]);
    }
    // "The book Tides", and "the file report.pdf".
    if let Some(own) = rest.first().and_then(noun_of).filter(|_| noun.is_none()) {
        let is_called = rest.get(1).is_some_and(|word| is_one_of(word, "called titled named"));
        (noun, rest) = (Some(own), &rest[1 + usize::from(is_called)..]);
    }
    Subject { noun, name: rest.join(" "), is_pronoun: false }
}
