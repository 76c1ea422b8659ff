//! Reads the operators of a query: `-word`, `OR`, `AND`, `title:`, `file:` and `type:`. Nothing is
//! a syntax error. What only looks like an operator stays text.

use super::query::QUOTES;
use crate::text::{Language, fold, is_stop_word, spelling::has};

/// Each condition is a search of its own. Any more stay text.
const MAX_CONDITIONS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Text,
    Title,
    File,
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Words to rank by.
    Text,
    /// Words to rank by, which `AND` or `OR` also makes a condition.
    Operand,
    /// An exclusion or a field, which is only a condition.
    Condition,
    And,
    Or,
}

/// What lies between two spaces, outside quotes.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    /// With the space after it.
    typed: &'a str,
    pub part: Part,
    pub field: Field,
    pub is_negated: bool,
    /// Without its dash and its field, but with its quotes.
    pub value: &'a str,
}

#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    pub items: Vec<Item<'a>>,
}

fn is_stop(word: &str) -> bool {
    is_stop_word(&fold(word), Language::ENGLISH)
}

impl<'a> Item<'a> {
    fn new(typed: &'a str) -> Self {
        let mut item = Self {
            typed,
            part: Part::Text,
            field: Field::Text,
            is_negated: false,
            value: typed.trim(),
        };
        let whole = item.value.trim_start_matches('(');
        let bare = whole.strip_prefix('-').unwrap_or(whole);
        let (name, value) = bare.split_once(':').unwrap_or(("", bare));
        let (field, value) = match &*fold(name) {
            "title" | "intitle" => (Field::Title, value),
            "file" => (Field::File, value),
            "type" | "filetype" => (Field::Type, value),
            _ => (Field::Text, bare),
        };
        let is_negated = bare.len() < whole.len();
        let mut chars = value.chars();
        let is_condition = match (chars.next(), chars.next()) {
            // Not `title:`, `file:///etc` or `type::new`.
            (None | Some(':'), _) | (Some('/'), Some('/')) => false,
            _ if field != Field::Text => true,
            _ if !item.value.starts_with('-') => false,
            // Not `-5`, `--force`, `-v` or `-n=5`.
            (Some(first), second) if first.is_ascii_alphabetic() => {
                second.is_some_and(|c| c.is_alphanumeric() || c == '-')
                    && !has(value, '=')
                    && !is_stop(value)
            }
            (Some(first), _) => first.is_alphabetic() || has(QUOTES, first) || first >= '☀',
        };
        if is_condition {
            let value = value.trim_end_matches([')', ',', '?']);
            item = Self { part: Part::Condition, field, is_negated, value, ..item };
        }
        item
    }

    pub fn make_text(&mut self) {
        *self = Self {
            part: Part::Text,
            field: Field::Text,
            is_negated: false,
            value: self.typed.trim(),
            ..*self
        };
    }

    pub fn is_excluded_word(&self) -> bool {
        self.is_negated && self.field == Field::Text && !self.is_quoted()
    }

    pub fn is_quoted(&self) -> bool {
        self.value.chars().next().is_some_and(|c| has(QUOTES, c))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self.part, Part::Operand | Part::Condition)
    }
}

fn split(text: &str) -> Vec<Item<'_>> {
    // A quote that is never closed is text.
    let mut quotes = text.chars().filter(|&c| has(QUOTES, c)).count() / 2 * 2;
    let (mut items, mut start, mut was_space) = (Vec::new(), 0, false);
    for (at, c) in text.char_indices() {
        if was_space && !c.is_whitespace() && quotes % 2 == 0 {
            items.push(Item::new(&text[start..at]));
            start = at;
        }
        quotes -= usize::from(quotes > 0 && has(QUOTES, c));
        was_space = c.is_whitespace();
    }
    items.push(Item::new(&text[start..]));
    items
}

impl<'a> Syntax<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut items = split(text.trim_start());
        let is_operator = |item: &Item| matches!(item.value, "AND" | "OR");
        // In "WHO PAYS AND WHEN", all words are in capitals.
        let is_shouted = !text.contains(char::is_lowercase)
            && items
                .windows(2)
                .any(|pair| pair.iter().all(|it| it.part == Part::Text && !is_operator(it)));
        let question_end = items.iter().rposition(|item| item.typed.trim().ends_with('?'));
        let mut conditions = 0;
        for at in 0..items.len() {
            let is_in_question = question_end.is_some_and(|end| at <= end);
            let (before, rest) = items.split_at_mut(at);
            let [item, after @ ..] = rest else { break };
            // A sentence such as "what does -verbose do" speaks of a flag.
            let is_spoken_of = is_in_question
                || before.last().is_some_and(|last| last.part == Part::Text && is_stop(last.value))
                || after.first().is_some_and(|next| matches!(next.value, "flag" | "option"));
            if (item.is_excluded_word() && is_spoken_of) || conditions >= MAX_CONDITIONS {
                item.make_text();
            }
            // Capitals make "IT" a word, but "a visa AND a passport" is a sentence.
            let is_operand = |it: &Item| {
                !(is_operator(it) || it.value.contains(char::is_lowercase) && is_stop(it.value))
            };
            if let ([.., left], [right, others @ ..]) = (before, after)
                && is_operator(item)
                && is_operand(left)
                && is_operand(right)
                && !is_shouted
                && (!is_in_question || left.part == Part::Condition)
                && conditions < MAX_CONDITIONS
            {
                item.part = if item.value == "OR" { Part::Or } else { Part::And };
                if let (Part::And, "NOT", [next, ..]) = (item.part, right.value, others) {
                    (right.part, next.part, next.is_negated) = (Part::And, Part::Condition, true);
                }
                for operand in [left, right].into_iter().filter(|it| it.part == Part::Text) {
                    operand.part = Part::Operand;
                }
            }
            conditions += usize::from(item.is_condition());
        }
        // With nothing to exclude from, `-webkit-box` is what is looked for.
        if items.iter().all(Item::is_excluded_word) {
            items.iter_mut().for_each(Item::make_text);
        }
        Self { items }
    }

    pub fn has_conditions(&self) -> bool {
        self.items.iter().any(Item::is_condition)
    }

    /// Whether it has conditions, and no words to rank by.
    pub fn only_selects(&self) -> bool {
        self.items.iter().all(|item| !matches!(item.part, Part::Text | Part::Operand))
    }

    /// What is left to search for. As a `sentence`, it keeps "and" and "or" between its words.
    pub fn text(&self, as_sentence: bool) -> String {
        let mut text = String::new();
        for (at, item) in self.items.iter().enumerate() {
            let is_operand =
                |at: usize| self.items.get(at).is_some_and(|it| it.part == Part::Operand);
            let joins_words = as_sentence && is_operand(at.wrapping_sub(1)) && is_operand(at + 1);
            match item.part {
                Part::Text => text.push_str(item.typed),
                // A phrase in quotes would be required, even where another will do.
                Part::Operand => text.extend(item.typed.chars().filter(|&c| !has(QUOTES, c))),
                Part::And if joins_words => text.push_str("and "),
                Part::Or if joins_words => text.push_str("or "),
                _ => {}
            }
        }
        text
    }
}
