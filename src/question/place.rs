//! The places that a question names, such as "page 12".

pub mod label;
#[cfg(test)]
mod tests;
pub(super) mod words;

use crate::{
    PageLabel,
    text::{Language, is_stop_word, terms},
};
use label::{Class, Label, Number, ordinal, spelt_number};
use std::ops::{Range, RangeInclusive};
use words::{Words, is_one_of};

/// Each costs a pass over a document.
const MAX_PLACES: usize = 24;
const MAX_NAME_WORDS: usize = 10;
/// "Page 404 errors" and "page 500 template" name no page, but "page 12 totals" does.
const STATUS_CODES: Range<u32> = 400..600;

const PAGE: &str = "page pages p pp pg pgs seite seiten página páginas pagina";
const SLIDE: &str = "slide slides folie diapositive diapositiva";
const SHEET: &str = "sheet tab worksheet";
const QUOTES: &str = "\" ' “ ” ‘ ’ « »";
const RANGE: &str = "to through thru - – —";
/// After these, "the cover" or "the introduction" is a part of the document.
const POINTING: &str = "in on from within per under at according does do did is what's summarise \
    summarize summary explain read show quote list compare translate and with";
const SAYING: &str = "say says said mention mentions state states list lists show shows cover \
    covers contain contains include includes claim claims describe describes mean means tell";
/// The parts that go by a name alone. Each line has the names of one.
const PARTS: [&str; 10] = [
    "introduction intro",
    "abstract",
    "conclusion conclusions",
    "preface foreword",
    "acknowledgements acknowledgments",
    "references bibliography",
    "glossary",
    "recitals",
    "preamble",
    "appendix appendices",
];
const DOCUMENT: &str = "document doc file pdf report paper book manual article thesis study guide \
    contract agreement deck presentation";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Page,
    Slide,
    Sheet,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// From one printed number or position to another.
    Pages(PageLabel, PageLabel),
    Slides(RangeInclusive<u32>),
    Rows(RangeInclusive<u32>),
    /// "The second page", "the last three slides".
    Counted {
        unit: Unit,
        ranks: RangeInclusive<u32>,
        from_end: bool,
    },
    Numbered(Label, Number),
    /// "The last chapter".
    Last(Label),
    Sheet(String),
    /// By any of these titles.
    Section(Vec<String>),
    Contents,
    /// The first page, or the first passages where there are no pages.
    Opening,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub target: Target,
    /// The bytes of the question. Those of a list, as in "tables 1 and 2", share them.
    pub span: Range<usize>,
    /// False where the words may be ordinary ones, as in "the balance sheet" or "section 230
    /// immunity". Then only a place that is called just so counts, and the lack of one is no news.
    pub is_certain: bool,
    /// It lies in the place that is mentioned next, as in "row 14 of the Costs sheet".
    pub is_in_next: bool,
    /// The "Securities" of "section 5 of the Securities Act", which may be another document.
    pub law: Option<String>,
}

/// What some words name, and which they are.
struct Reading {
    targets: Vec<Target>,
    words: Range<usize>,
    is_certain: bool,
}

impl Reading {
    fn of(target: Target, words: Range<usize>, is_certain: bool) -> Option<Self> {
        Some(Self { targets: vec![target], words, is_certain })
    }
}

/// In the question's order.
pub fn mentions(question: &str) -> Vec<Mention> {
    let words = Words::of(question, |word| {
        [PAGE, SLIDE, "row sheet"].iter().any(|list| is_one_of(word, list))
            || Label::parse(word).is_some()
    });
    let mut all: Vec<Mention> = Vec::new();
    let (mut at, mut last_end, mut is_in_brackets) = (0, 0, false);
    while at < words.0.len() && all.len() < MAX_PLACES {
        // A list in square brackets is an example of the answer's form.
        is_in_brackets = words.is(at, "[") || (is_in_brackets && !words.is(at, "]"));
        let readers = [numbered, counted, front_or_back, titled, part];
        let reading = readers.iter().filter(|_| !is_in_brackets).find_map(|read| read(&words, at));
        let Some(Reading { targets, words: own, is_certain }) = reading else {
            at += 1;
            continue;
        };
        let is_around_last = words.is(last_end, "of in on from within")
            && (last_end + 1..=words.skip(last_end + 1, "the")).contains(&own.start);
        if let Some(last) = all.last().map(|last| last.span.clone()).filter(|_| is_around_last) {
            all.iter_mut().filter(|one| one.span == last).for_each(|one| one.is_in_next = true);
        }
        let law = law_after(&words, own.end).map(|name| question[words.span(name)].to_owned());
        all.extend(targets.into_iter().map(|target| Mention {
            target,
            span: words.span(own.clone()),
            is_certain: is_certain && law.is_none(),
            is_in_next: false,
            law: law.clone(),
        }));
        (at, last_end) = (own.end, own.end);
    }
    all.truncate(MAX_PLACES);
    all
}

/// The bytes of the question that name a place, and so are not words to search for. Beside a
/// certain place, words that may be ordinary ones stay: "the balance sheet on page 5".
pub fn spans(question: &str) -> Vec<Range<usize>> {
    let mut all = mentions(question);
    if all.iter().any(|mention| mention.is_certain) {
        all.retain(|mention| mention.is_certain);
    }
    let mut spans: Vec<_> = all.into_iter().map(|mention| mention.span).collect();
    spans.dedup();
    spans
}

/// False for "What is on page 3?", which asks for all that is there.
pub fn has_subject(question: &str, mentions: &[Mention]) -> bool {
    const ASKING: &str = "what's whats written please give me content contents text about";
    let is_outside = |at: &usize| mentions.iter().all(|mention| !mention.span.contains(at));
    let rest = question.char_indices().map(|(at, c)| if is_outside(&at) { c } else { ' ' });
    let fillers = terms(&[POINTING, SAYING, DOCUMENT, ASKING].join(" "), Language::ENGLISH);
    terms(&rest.collect::<String>(), Language::ENGLISH).iter().any(|term| !fillers.contains(term))
}

/// "Page 12", "slides 3-5", "tables 1 and 2", "clause 12.3(a)", "§ 5".
fn numbered(words: &Words, at: usize) -> Option<Reading> {
    let word = words.at(at);
    let singular = word.strip_suffix('s').unwrap_or(word);
    let label = Label::parse(word).or_else(|| Label::parse(singular));
    if label.is_none() && ![PAGE, SLIDE, "row rows sheet"].iter().any(|list| words.is(at, list)) {
        return None;
    }
    let is_plural = word.ends_with('s') || words.is(at, "pp seiten") || words.is(at + 1, "§");
    let is_short = word.chars().count() <= 4 && !words.is(at, "page row rule note part item unit");
    let mut next = if is_short { words.skip(at + 1, ". §") } else { at + 1 };
    if words.is(next, "no number # (") {
        next = words.skip(next + 1, ".");
    }
    let mut targets = Vec::new();
    let mut end = at;
    while targets.len() < MAX_PLACES {
        let first = words.as_typed(next);
        // "Table 1-2" is one table, and "tables 1-2" are two.
        let joined = first.split_once(['-', '–']).filter(|_| is_plural || label.is_none());
        let ranges = [
            words.is(next + 1, RANGE).then(|| (first, words.as_typed(next + 2), next + 3)),
            joined.map(|(first, last)| (first, last, next + 1)),
            Some((first, first, next + 1)),
        ];
        let read = |(first, last, after): (&str, &str, usize)| {
            let is_whole = first == last || !is_quantity(words, after) || is_plural;
            let is_number = is_number(words, next, after, first) && is_whole;
            Some((targets_of(word, label, first, last).filter(|_| is_number)?, after))
        };
        let Some((more, after)) = ranges.into_iter().flatten().find_map(read) else { break };
        // The second number of "page 3 and 5 other things" is none of ours.
        if !targets.is_empty() && !is_plural && is_quantity(words, after) {
            break;
        }
        targets.extend(more);
        end = if words.is_before(next, "(") { words.skip(after, ")") } else { after };
        while words.is(end, "(") && words.at(end + 1).len() <= 4 && words.is(end + 2, ")") {
            end += 3;
        }
        next = words.skip(words.skip(end, ","), "and or &");
        if next == end {
            break;
        }
    }
    let is_named = words.is_before(at, POINTING) && !words.is_before(at, "under is and with");
    let is_certain = !is_quantity(words, end) || is_named;
    let is_status = |target: &Target| {
        matches!(target, Target::Pages(page, _) if STATUS_CODES.contains(&page.number))
            && (!is_certain || words.is(end, "error errors not"))
    };
    // "A page two columns wide", "3 rows 2 times", "per page 20".
    let is_ordinary = words.is_before(at, "a an per each every many")
        || (is_plural && at > 0 && words.at(at - 1).parse::<u32>().is_ok());
    (!targets.is_empty() && !targets.iter().any(is_status) && !is_ordinary).then_some(Reading {
        targets,
        words: at..end,
        is_certain,
    })
}

/// The "a" of "schedule a meeting" and the "I" of "the section I need" are words.
fn is_number(words: &Words, at: usize, after: usize, text: &str) -> bool {
    match text {
        "a" | "i" => {
            !words.is_word(after) || words.is(after, SAYING) || words.is(after, "of about")
        }
        "I" => {
            !words.is(after, "am was have had can need want should") && !is_quantity(words, after)
        }
        _ => !words.is(after, "%") && words.is_word(at),
    }
}

/// Whether the word at that index may be what the number before it describes or counts.
fn is_quantity(words: &Words, at: usize) -> bool {
    words.is_word(at) && !is_stop_word(words.at(at), Language::ENGLISH) && !words.is(at, SAYING)
}

fn targets_of(word: &str, label: Option<Label>, first: &str, last: &str) -> Option<Vec<Target>> {
    if let Some(label) = label {
        let [first, last] = [first, last].map(|text| Number::parse(text, label.class));
        let numbers = if first == last { vec![first?] } else { first?.up_to(&last?)? };
        return Some(numbers.into_iter().map(|number| Target::Numbered(label, number)).collect());
    }
    let read = |text: &str| {
        spelt_number(&text.to_lowercase()).map(PageLabel::plain).or_else(|| PageLabel::parse(text))
    };
    let (first, last) = (read(first)?, read(last)?);
    let numbers = first.number..=last.number;
    let is_alike = (&first.prefix, first.roman) == (&last.prefix, last.roman);
    Some(vec![match word {
        _ if numbers.is_empty() || !is_alike => return None,
        _ if is_one_of(word, PAGE) => Target::Pages(first, last),
        _ if !first.is_plain() => return None,
        _ if is_one_of(word, SLIDE) => Target::Slides(numbers),
        "sheet" => Target::Counted { unit: Unit::Sheet, ranks: numbers, from_end: false },
        _ => Target::Rows(numbers),
    }])
}

/// "The second page", "the last three slides", "the second to last slide", "the final chapter".
fn counted(words: &Words, at: usize) -> Option<Reading> {
    let (rank, from_end, next) = match words.at(at) {
        "last" | "final" | "closing" => (1, true, at + 1),
        "penultimate" | "second-last" | "second-to-last" | "next-to-last" => (2, true, at + 1),
        "opening" => (1, false, at + 1),
        word => match words.skip(at + 1, "to") {
            last if words.is(last, "last") => (ordinal(word)?, true, last + 1),
            _ => (ordinal(word)?, false, at + 1),
        },
    };
    let count = match words.at(next) {
        "few" => Some(3),
        word => spelt_number(word).or(word.parse().ok()).filter(|&count| count > 0 && rank == 1),
    };
    let noun = words.skip(next + usize::from(count.is_some()), "cover");
    let ranks = rank..=count.unwrap_or(rank);
    let target = match words.at(noun) {
        "page" | "pages" => Target::Counted { unit: Unit::Page, ranks, from_end },
        "slide" | "slides" => Target::Counted { unit: Unit::Slide, ranks, from_end },
        "sheet" | "worksheet" => Target::Counted { unit: Unit::Sheet, ranks, from_end },
        word @ ("chapter" | "section" | "clause" | "table" | "figure") if count.is_none() => {
            match (Label::parse(word)?, from_end) {
                (label, false) => Target::Numbered(label, Number::plain(rank)),
                (label, true) if rank == 1 => Target::Last(label),
                _ => return None,
            }
        }
        _ => return None,
    };
    // "The first page load" and "the last page of the results" are about something else.
    let start = at - usize::from(words.is_before(at, "the"));
    let is_of_place = words.is(noun + 1, "of") && numbered(words, noun + 2).is_some();
    (is_part_of_document(words, start..noun + 1) || is_of_place)
        .then(|| Reading::of(target, at..noun + 1, true))?
}

/// "The cover", "the title slide", "the back cover", "the table of contents".
fn front_or_back(words: &Words, at: usize) -> Option<Reading> {
    let end = |unit, from_end| Target::Counted { unit, ranks: 1..=1, from_end };
    let (target, length) = match [words.at(at), words.at(at + 1), words.at(at + 2)] {
        ["front", "cover" | "page", _] | ["cover" | "title", "page", _] => (Target::Opening, 2),
        ["cover" | "title", "slide", _] => (end(Unit::Slide, false), 2),
        ["back", "cover" | "page", _] => (end(Unit::Page, true), 2),
        ["cover", ..] if words.is_before(at, "the") => (Target::Opening, 1),
        ["table", "of", "contents"] => (Target::Contents, 3),
        ["contents", "page", _] => (Target::Contents, 2),
        _ => return None,
    };
    let phrase = at - usize::from(words.is_before(at, "the"))..at + length;
    // A cover is also a lid, or an insurance.
    let is_cover = words.is(phrase.end - 1, "cover");
    let is_read = words.is_before(phrase.start, "on") || words.is(phrase.end, SAYING);
    (is_pointed_at(words, phrase.clone()) && (!is_cover || is_read))
        .then(|| Reading::of(target, at..phrase.end, !is_cover))?
}

/// "The Costs sheet", `the "Before you start" section`, `the chapter called "Storage"`.
fn titled(words: &Words, at: usize) -> Option<Reading> {
    const NOUNS: &str = "sheet tab worksheet section chapter slide clause heading";
    let quoted = |open: usize| {
        let close = (open + 2..open + 2 + MAX_NAME_WORDS).find(|&at| words.is(at, QUOTES))?;
        words.is(open, QUOTES).then_some(open + 1..close)
    };
    let plain = |start: usize| {
        let is_name = |&at: &usize| {
            (is_quantity(words, at) || (at > start && words.is(at, "and & -")))
                && !words.is(at, NOUNS)
        };
        let length = (start..start + MAX_NAME_WORDS).take_while(is_name).count();
        (length > 0).then_some(start..start + length)
    };
    let (name, noun, own) = if words.is(at, NOUNS) {
        let start = words.skip(at + 1, "called titled entitled named headed");
        let is_name = start > at + 1 || words.as_typed(start).starts_with(char::is_uppercase);
        match quoted(start) {
            Some(name) => (name.clone(), at, at..name.end + 1),
            None => {
                plain(start).filter(|_| is_name).map(|name| (name.clone(), at, at..name.end))?
            }
        }
    } else if let Some(name) = quoted(at) {
        (name.clone(), name.end + 1, at..name.end + 2)
    } else {
        let name = plain(at).filter(|_| words.is_before(at, "the in on"))?;
        (name.clone(), name.end, at..name.end + 1)
    };
    let is_other =
        noun > at && (numbered(words, noun).is_some() || ordinal(words.at(at)).is_some());
    if !words.is(noun, NOUNS) || is_other {
        return None;
    }
    let name = name.map(|at| words.as_typed(at)).collect::<Vec<_>>().join(" ");
    let target =
        if words.is(noun, SHEET) { Target::Sheet(name) } else { Target::Section(vec![name]) };
    Reading::of(target, own, false)
}

/// "The introduction", "the executive summary".
fn part(words: &Words, at: usize) -> Option<Reading> {
    let (names, end) = match PARTS.iter().find(|names| words.is(at, names)) {
        Some(names) => (names.split(' ').map(String::from).collect(), at + 1),
        None if words.is(at, "executive") && words.is(at + 1, "summary") => {
            (vec!["executive summary".into()], at + 2)
        }
        None => return None,
    };
    (words.is_before(at, "the its") && is_pointed_at(words, at - 1..end))
        .then(|| Reading::of(Target::Section(names), at..end, false))?
}

/// Whether the phrase is where to look, and not a thing that is asked about.
fn is_pointed_at(words: &Words, phrase: Range<usize>) -> bool {
    let is_led = phrase.start == 0
        || words.is_before(phrase.start, POINTING)
        || (words.is_before(phrase.start, "to of") && words.is_before(phrase.start - 1, POINTING));
    is_led && is_part_of_document(words, phrase)
}

/// Not so "the introduction of the euro" or "the abstract syntax tree".
fn is_part_of_document(words: &Words, phrase: Range<usize>) -> bool {
    if !words.is(phrase.end, "of") {
        return !is_quantity(words, phrase.end) || words.is_before(phrase.start, "does did");
    }
    let owner =
        (phrase.end + 1..phrase.end + 1 + MAX_NAME_WORDS).take_while(|&at| words.is_word(at));
    owner.into_iter().any(|at| {
        let is_file = words
            .at(at)
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        is_file || words.is(at, DOCUMENT) || words.is(at, "this it")
    })
}

/// The words of a law's name, where "of the … Act" follows.
fn law_after(words: &Words, at: usize) -> Option<Range<usize>> {
    const LAWS: &str = "act code regulation regulations directive convention constitution treaty";
    let start = words.skip(at + 1, "the");
    let name = (start..start + MAX_NAME_WORDS).take_while(|&at| is_quantity(words, at));
    let law = name.into_iter().find(|&at| words.is(at, LAWS)).filter(|_| words.is(at, "of"))?;
    Some(start..law + 1)
}

/// The label and number with which a line of a document opens, if any, and the rest of the line.
pub fn opening_number(line: &str) -> Option<(Option<Label>, Number, &str)> {
    const MARKS: [char; 8] = [' ', '.', ':', ')', '-', '–', '—', '|'];
    let after_word = line.trim_start_matches(|c: char| c.is_alphabetic() || "§¶".contains(c));
    let word = &line[..line.len() - after_word.len()];
    let label =
        Label::parse(&word.to_lowercase()).filter(|_| !word.starts_with(char::is_lowercase));
    let rest = if label.is_some() { after_word.trim_start_matches([' ', '.']) } else { line };
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !".-–".contains(c));
    let (number, title) = rest.split_at(end.unwrap_or(rest.len()));
    let class = label.map_or(Class::Division, |label| label.class);
    let is_apart = !title.starts_with(|c: char| c.is_alphanumeric() || "(,;/%'’".contains(c));
    let bare = number.trim_end_matches(MARKS);
    // Without a label, a word is a number only if it is set off, as in "IV. Results".
    let is_word = bare.len() > 1 && bare.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_number = label.is_some() || !is_word || bare != number || title.is_empty();
    let number = Number::parse(bare, class).filter(|_| is_apart && is_number)?;
    Some((label, number, title.trim_start_matches(MARKS)))
}

/// Whether a heading is that of a table of contents.
pub fn is_contents_title(title: &str) -> bool {
    const TITLES: [&str; 6] =
        ["contents", "table of contents", "inhalt", "inhaltsverzeichnis", "sommaire", "índice"];
    title.len() < 30 && TITLES.contains(&title.to_lowercase().as_str())
}
