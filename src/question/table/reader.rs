//! A question's words, and which of them a table has explained so far.

use crate::{
    question::words::is_one_of,
    table::{Kind, Table, has_words, key},
    text::{Language, is_stop_word},
};
use std::ops::Range;

/// A longer question is no plain wording, and a longer name is not typed out.
const MAX_WORDS: usize = 40;
const STEM_BYTES: usize = 7;
const MAX_NAME_WORDS: usize = 6;
/// They change no figure.
const FILLERS: &str = "please give tell find get calculate compute work out what's whats s us \
    table sheet spreadsheet file csv data row rows entry entries record records line lines item items \
    column value values one ones there come comes came add adds up together across whole entire \
    listed recorded logged made make spend spent pay paid sell sold buy bought earn earned cost costs \
    receive received got go went place placed take took single time times marked equal equals set grand vs versus";
/// Stop words that do change it.
const TELLING: &str = "no not nor but only before after between than more until through other some both \
    can could must should will would";
/// In staff.csv, each of these means the rows.
const PEOPLE: &str = "people staff employees workers members";

struct Token {
    typed: String,
    lower: String,
    is_explained: bool,
}

pub struct Reader<'a> {
    pub table: &'a Table,
    tokens: Vec<Token>,
    /// The columns that are named and have no use yet, each with its words.
    pub columns: Vec<(Range<usize>, usize)>,
    /// The key of the table's own names.
    names: String,
}

impl<'a> Reader<'a> {
    pub fn new(question: &str, table: &'a Table, names: &str) -> Self {
        let token = |word: &str| {
            let typed = word.trim_matches(|c| "?!,;:\"“”'‘’()".contains(c));
            let typed = typed.trim_end_matches(['.', ')', '"', '”']);
            let typed = typed.trim_end_matches("'s").trim_end_matches("’s");
            Token {
                typed: typed.into(),
                lower: typed.to_lowercase(),
                is_explained: typed.is_empty(),
            }
        };
        let tokens = question.split_whitespace().take(MAX_WORDS + 1).map(token).collect();
        let mut reader = Self { table, tokens, columns: Vec::new(), names: key(names) };
        // "Amount (£)" is "Amount".
        let keys =
            |header: &str| [key(header), key(header.split(['(', '[']).next().unwrap_or(header))];
        let headers: Vec<_> = table.columns.iter().map(|column| keys(&column.header)).collect();
        for words in reader.runs() {
            let typed = key(&reader.text(words.clone()));
            let column = headers.iter().position(|own| !typed.is_empty() && own.contains(&typed));
            if let Some(column) =
                column.filter(|_| reader.is_free(words.clone()) && !reader.is_slight(words.clone()))
            {
                reader.explain(words.clone());
                reader.columns.push((words, column));
            }
        }
        reader
    }

    /// Every run of words that may be a name, the longest first.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let count = self.tokens.len();
        let of_length = |length: usize| (length..=count).map(move |end| end - length..end);
        (1..=MAX_NAME_WORDS).rev().flat_map(of_length).collect()
    }

    pub fn text(&self, words: Range<usize>) -> String {
        self.tokens[words].iter().map(|token| &*token.typed).collect::<Vec<_>>().join(" ")
    }

    pub fn is_free(&self, words: Range<usize>) -> bool {
        self.tokens.get(words).is_some_and(|tokens| tokens.iter().all(|token| !token.is_explained))
    }

    /// "In", "a" and "no" are cells and headers too, but seldom meant so unless in capitals.
    pub fn is_slight(&self, words: Range<usize>) -> bool {
        let is_slight = |at: usize| {
            let Token { typed, lower, .. } = &self.tokens[at];
            is_stop_word(lower, Language::ENGLISH) && (typed == lower || at == 0 || typed == "I")
        };
        words.into_iter().all(is_slight)
    }

    /// Whether a column of numbers is in this unit, by its header or its cells.
    pub fn is_unit(&self, unit: &str) -> bool {
        let table = self.table;
        table.of_kind(Kind::Number).any(|column| {
            let mut texts = table.sample(column).take(1).chain([&*table.columns[column].header]);
            texts.any(|text| has_words(&key(text), &key(unit)))
        })
    }

    pub fn free_word(&self, at: usize) -> Option<&str> {
        self.tokens.get(at).filter(|token| !token.is_explained).map(|token| &*token.lower)
    }

    pub fn is_one_of(&self, at: usize, list: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| is_one_of(&token.lower, list))
    }

    pub fn explain(&mut self, words: Range<usize>) {
        self.tokens[words].iter_mut().for_each(|token| token.is_explained = true);
    }

    fn occurrences(&self, phrases: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for phrase in phrases.split(',') {
            let wanted: Vec<_> = phrase.split_whitespace().collect();
            let windows = self.tokens.windows(wanted.len()).enumerate();
            let equal = windows.filter(|(_, run)| run.iter().map(|token| &token.lower).eq(&wanted));
            found.extend(equal.map(|(at, _)| at..at + wanted.len()));
        }
        found
    }

    pub fn says(&self, phrases: &str) -> bool {
        !self.occurrences(phrases).is_empty()
    }

    fn says_at(&self, at: usize, phrases: &str) -> bool {
        self.occurrences(phrases).iter().any(|words| words.start == at)
    }

    /// Where the phrases stand. "Total" is one even where it also names a column.
    pub fn find(&self, phrases: &str) -> Vec<Range<usize>> {
        let is_open = |words: &Range<usize>| {
            self.is_free(words.clone()) || self.is_one_of(words.start, "total")
        };
        self.occurrences(phrases).into_iter().filter(is_open).collect()
    }

    /// "Price" for "Unit Price", where no other header has the word.
    pub fn find_parts_of_columns(&mut self, is_cue: fn(&str) -> bool) {
        for at in 0..self.tokens.len() {
            let Some(word) = self.free_word(at).filter(|_| !self.is_slight(at..at + 1)).map(key)
            else {
                continue;
            };
            if is_cue(&word) || self.says_at(at, "number of") {
                continue;
            }
            let table = self.table;
            // "Subscribed" is the "Subscription" of a header.
            let is_like = |own: &str| {
                own == word || own.get(..STEM_BYTES).is_some_and(|stem| word.starts_with(stem))
            };
            let mut having = (0..table.columns.len())
                .filter(|&column| key(&table.columns[column].header).split(' ').any(is_like));
            // In orders.csv, "orders" are the rows and not "Order ID". But ducks are what "Wild Ducks" counts.
            let is_meant = |&column: &usize| {
                !has_words(&self.names, &word)
                    || (table.columns[column].kind == Kind::Number
                        && !super::columns::is_key(table, column))
            };
            if let (Some(column), None) = (having.next().filter(is_meant), having.next()) {
                self.explain(at..at + 1);
                self.columns.push((at..at + 1, column));
            }
        }
    }

    fn take(&mut self, is_it: impl Fn(&(Range<usize>, usize)) -> bool) -> Option<usize> {
        let at = self.columns.iter().position(is_it)?;
        Some(self.columns.remove(at).1)
    }

    /// A column called "Total" gives way to any other, as in "the total Quantity".
    pub fn take_column(&mut self, suits: impl Fn(usize) -> bool) -> Option<usize> {
        let is_total =
            |words: &Range<usize>| words.len() == 1 && self.is_one_of(words.start, "total");
        let totals: Vec<_> =
            self.columns.iter().filter(|(words, _)| is_total(words)).cloned().collect();
        if self.columns.iter().any(|one| suits(one.1) && !totals.contains(one)) {
            self.columns.retain(|one| !totals.contains(one));
        }
        let column = self.take(|(_, column)| suits(*column))?;
        self.columns.retain(|(_, other)| *other != column);
        Some(column)
    }

    pub fn take_column_at(&mut self, start: usize, suits: impl Fn(usize) -> bool) -> Option<usize> {
        self.take(|(words, column)| words.start == start && suits(*column))
    }

    /// The column that is named just before or after these words: "Depot is Leeds", "the Leeds depot".
    pub fn take_column_beside(
        &mut self,
        words: Range<usize>,
        suits: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        const LINKS: &str = "is are was were of in on equals equal to = a an the not set marked as";
        let end = (0..words.start).rfind(|&at| !self.is_one_of(at, LINKS)).map_or(0, |at| at + 1);
        let before =
            self.take(|(own, column)| (end..=words.start).contains(&own.end) && suits(*column));
        before.or_else(|| self.take_column_at(words.end, suits))
    }

    pub fn is_plural(&self, at: usize) -> bool {
        self.tokens
            .get(at)
            .is_some_and(|token| key(&token.lower) != token.lower && !self.is_slight(at..at + 1))
            || self.is_one_of(at, PEOPLE)
    }

    pub fn has_at(&self, at: usize, word: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| key(&token.lower) == key(word))
    }

    fn is_idle(&self, at: usize) -> bool {
        let Token { lower, is_explained, .. } = &self.tokens[at];
        *is_explained
            || is_one_of(lower, FILLERS)
            || (is_stop_word(lower, Language::ENGLISH) && !is_one_of(lower, TELLING))
            || has_words(&self.names, &key(lower))
            || (is_one_of(lower, PEOPLE)
                && PEOPLE.split(' ').any(|word| has_words(&self.names, &key(word))))
            || (is_one_of(lower, "can could will would") && self.is_one_of(at + 1, "you"))
    }

    pub fn is_explained(&self) -> bool {
        self.tokens.len() <= MAX_WORDS
            && self.columns.is_empty()
            && (0..self.tokens.len()).all(|at| self.is_idle(at))
    }
}
