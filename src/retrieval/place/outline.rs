//! A document's headings and lines in order, with the numbers that open them. It is read from the
//! passages, so that it serves libraries of any age, and plain text that has no headings.

use crate::{
    question::place::label::{Class, Label, Number},
    retrieval::Hit,
    text::skip_utf16,
};
use std::ops::Range;

/// A longer line is a paragraph.
const TITLE_BYTES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// With the number of headings above it.
    Heading(usize),
    Line,
    /// After a sentence, in text that has lost its line breaks.
    RunOn,
}

pub struct Entry<'a> {
    pub form: Form,
    pub text: &'a str,
    /// The text after the number, if it has one.
    pub title: &'a str,
    pub label: Option<Label>,
    pub number: Option<Number>,
    /// The index of its passage, and whether it opens that.
    pub passage: usize,
    pub is_first: bool,
    /// It stands in a table of contents, so it only points to the place.
    pub is_listed: bool,
}

impl<'a> Entry<'a> {
    fn new(form: Form, text: &'a str, passage: usize, is_first: bool) -> Self {
        let is_heading = matches!(form, Form::Heading(_));
        // "Table 3 shows" and "4.2 million" go on as sentences.
        let opens = |(label, number, title): &(Option<Label>, Number, &str)| {
            let has_digits = text.starts_with(|c: char| c.is_ascii_digit()) || number.0.len() > 1;
            let is_titled = title.starts_with(|c: char| {
                (c.is_alphabetic() && !c.is_lowercase()) || "\"“‘'[(".contains(c)
            });
            let is_set_off = text[..text.len() - title.len()].contains(':');
            match label {
                _ if is_heading => true,
                Some(_) => !title.starts_with(char::is_lowercase) || is_set_off,
                None => is_titled && (has_digits || is_roman_title(text)),
            }
        };
        let (label, number, title) = match opening_number(text).filter(opens) {
            Some((label, number, title)) => (label, Some(number), title),
            None => (None, None, text),
        };
        Self { form, text, title, label, number, passage, is_first, is_listed: false }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.form, Form::Heading(_))
    }

    pub fn is_short(&self) -> bool {
        self.text.len() <= TITLE_BYTES
    }

    pub fn is_row(&self) -> bool {
        self.form == Form::Line && self.text.contains(" | ")
    }

    /// A line that may be a heading, in text that marks none.
    pub fn is_like_title(&self) -> bool {
        self.is_short()
            && self.text.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
            && self.title.contains(char::is_alphabetic)
            && !self.text.ends_with(['.', ',', ';', ':'])
            && !self.is_row()
    }

    fn ends_in_page_number(&self) -> bool {
        let last = self.title.rsplit([' ', '.']).next().unwrap_or_default();
        self.is_short() && last.len() <= 3 && last.parse::<u32>().is_ok()
    }
}

/// "IV. RESULTS", and not "I. Newton wrote".
fn is_roman_title(text: &str) -> bool {
    text.starts_with(['I', 'V', 'X']) && text.contains(". ") && !text.contains(char::is_lowercase)
}

pub fn entries(passages: &[Hit]) -> Vec<Entry<'_>> {
    let mut all: Vec<Entry> = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &passages[before]);
        let is_same_part = |before: &&Hit| {
            (&before.place.chapter, before.place.slide)
                == (&passage.place.chapter, passage.place.slide)
        };
        let earlier = before.filter(is_same_part);
        if let Some(chapter) = passage.place.chapter.as_ref().filter(|_| earlier.is_none()) {
            all.push(Entry::new(Form::Heading(0), chapter, index, true));
        }
        let path = earlier.map_or(&[][..], |earlier| &earlier.headings);
        let shared = path.iter().zip(&passage.headings).take_while(|(a, b)| a == b).count();
        for (depth, heading) in (1..).zip(&passage.headings).skip(shared) {
            all.push(Entry::new(Form::Heading(depth), heading, index, true));
        }
        let overlap = before.map_or(0, |before| before.end.saturating_sub(passage.start));
        let body = skip_utf16(&passage.text, passage.lead.saturating_add(overlap));
        let is_contents = passage.headings.last().is_some_and(|title| is_contents_title(title));
        for (number, line) in
            body.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate()
        {
            let mut entry = Entry::new(Form::Line, line, index, number == 0);
            entry.is_listed =
                line.contains(" … ") || line.contains(".....") || (is_contents && entry.is_short());
            // A reference that a line break has put at the start of a line.
            if all
                .last()
                .is_some_and(|last| last.form == Form::Line && ends_in_mid_sentence(last.text))
                && entry.label.is_some_and(|label| !label.is_caption())
                && !entry.is_short()
            {
                (entry.label, entry.number, entry.title) = (None, None, line);
            }
            let is_prose = !entry.is_listed && !entry.is_short() && !entry.is_row();
            all.push(entry);
            all.extend(run_on(if is_prose { line } else { "" }, index));
        }
    }
    for next in 1..all.len() {
        let is_listed = |entry: &Entry| {
            entry.form == Form::Line && entry.number.is_some() && entry.ends_in_page_number()
        };
        if is_listed(&all[next - 1]) && is_listed(&all[next]) {
            (all[next - 1].is_listed, all[next].is_listed) = (true, true);
        }
    }
    all
}

fn ends_in_mid_sentence(line: &str) -> bool {
    line.len() > TITLE_BYTES / 2
        && line.ends_with(char::is_lowercase)
        && !line.ends_with(" and")
        && !line.ends_with(" or")
}

/// The clauses that start within a line: "… trials. 2. Exclusivity 2.1 The Reseller …".
fn run_on(line: &str, passage: usize) -> impl Iterator<Item = Entry<'_>> {
    line.match_indices(' ').filter_map(move |(at, _)| {
        let (before, rest) = (&line[..at], &line[at + 1..]);
        let word = rest.split(' ').next()?;
        let is_numeral = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        let is_label = word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        if !is_numeral && !is_label {
            return None;
        }
        let last = before.rsplit(' ').next()?;
        let name = last.trim_start_matches('(').trim_end_matches(['.', 's', 'S']);
        let is_reference = Label::parse(&name.to_lowercase()).is_some();
        let is_after_title =
            last.starts_with(char::is_uppercase) && is_numeral && !word.ends_with('.');
        let is_start = (last.ends_with(['.', ':']) || is_after_title) && !is_reference;
        let entry = is_start.then(|| Entry::new(Form::RunOn, rest, passage, false))?;
        (entry.number.is_some() && !entry.title.is_empty()).then_some(entry)
    })
}

/// The passages from one entry up to another, or up to the end.
pub fn between(entries: &[Entry], start: usize, end: Option<usize>) -> Range<usize> {
    let first = entries[start].passage;
    let last = match end {
        Some(end) => entries[end].passage + usize::from(!entries[end].is_first),
        None => entries[entries.len() - 1].passage + 1,
    };
    first..last.max(first + 1)
}

/// The label and number with which a line of a document opens, if any, and the rest of the line.
fn opening_number(line: &str) -> Option<(Option<Label>, Number, &str)> {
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
