//! A question as words and marks, each with its bytes.

use std::ops::Range;

pub struct Word<'a> {
    pub text: &'a str,
    pub lower: String,
    pub span: Range<usize>,
}

pub struct Words<'a>(pub Vec<Word<'a>>);

impl<'a> Words<'a> {
    /// "4.2", "3-5" and "report.pdf" are one word each. `is_label` parts "Table1" and "p.7" in two.
    pub fn of(text: &'a str, is_label: impl Fn(&str) -> bool) -> Self {
        let mut words = Vec::new();
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            if first.is_alphanumeric() {
                let goes_on = |&(at, c): &(usize, char)| {
                    let joins = || rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
                    c.is_alphanumeric() || (".-–_'’".contains(c) && joins())
                };
                length = rest.char_indices().find(|at| !goes_on(at)).map_or(rest.len(), |at| at.0);
                let word = &rest[..length];
                let head = word.trim_end_matches(|c: char| c.is_ascii_digit() || ".-–".contains(c));
                if head.len() > 1 || word[head.len()..].starts_with('.') {
                    length = if is_label(&head.to_lowercase()) { head.len() } else { length };
                }
            }
            let (start, word) = (text.len() - rest.len(), &rest[..length]);
            let lower = word.to_lowercase().replace('’', "'");
            words.push(Word { text: word, lower, span: start..start + length });
            rest = rest[length..].trim_start();
        }
        Self(words)
    }

    /// In lower case, and empty beyond either end.
    pub fn at(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |word| &word.lower)
    }

    pub fn as_typed(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |word| word.text)
    }

    /// Whether the word is one of a list with spaces between its words.
    pub fn is(&self, index: usize, list: &str) -> bool {
        is_one_of(self.at(index), list)
    }

    pub fn is_before(&self, index: usize, list: &str) -> bool {
        index > 0 && self.is(index - 1, list)
    }

    /// False for a mark, and beyond the end.
    pub fn is_word(&self, index: usize) -> bool {
        self.at(index).starts_with(char::is_alphanumeric)
    }

    /// The index after a word that is in the list, else the same one.
    pub fn skip(&self, index: usize, list: &str) -> usize {
        index + usize::from(self.is(index, list))
    }

    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.0[words.start].span.start..self.0[words.end - 1].span.end
    }
}

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
