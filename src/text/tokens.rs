//! Splits text into tokens. An identifier or code gives its whole and its parts; a script without
//! spaces gives overlapping pairs of characters, which needs no dictionary.

use super::fold::{fold_into, is_invisible, is_mark, is_raised_digit};
use std::ops::Range;

/// Longer tokens are cut to this, in index and query alike.
const MAX_TOKEN_BYTES: usize = 64;
/// A longer chain, such as a URL, is not worth a term of its own.
const MAX_JOINED_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `addItem`, `5.3.2`, `C++`.
    Word,
    /// `add` in `addItem`, `tool` in `tool_call`, `IL` in `IL6`.
    Part,
    /// `e-mail`, `std::env` or `Cart.addItem` as one.
    Joined,
    /// Two neighbouring characters of a script without spaces, or one that stands alone.
    Pair,
    /// One Han character within a run, since each has a meaning.
    Ideograph,
}

impl Kind {
    /// Primary tokens make up a text's length and its phrases; the others only add ways to match.
    pub fn is_primary(self) -> bool {
        matches!(self, Self::Word | Self::Pair)
    }
}

#[derive(Debug)]
pub struct Token<'a> {
    pub folded: &'a str,
    /// Bytes of the original text.
    pub range: Range<usize>,
    pub position: u32,
    pub kind: Kind,
}

/// Calls `emit` for each token, and returns the position after the last.
pub fn tokenize(text: &str, emit: impl FnMut(Token)) -> u32 {
    let mut scanner = Scanner { text, emit, position: 0, folded: String::new() };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        at = if is_word_start(c) {
            scanner.chain(at)
        } else if is_unspaced(c) {
            scanner.unspaced_run(at)
        } else {
            at + c.len_utf8()
        };
    }
    scanner.position
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Hangul is here too: its particles attach to words, and pairs see through them.
pub(crate) fn is_unspaced(c: char) -> bool {
    let in_block = matches!(
        c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{11ff}' | '\u{1780}'..='\u{17ff}'
            | '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff66}'..='\u{ff9f}'
    );
    is_ideograph(c) || (in_block && c.is_alphanumeric())
}

fn is_word_start(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    // A raised digit is more often a footnote's mark than a part of its word.
    c.is_alphanumeric() && !is_unspaced(c) && !is_mark(c) && !is_raised_digit(c)
}

fn word_end(text: &str, start: usize) -> usize {
    let mut end = start;
    let mut previous = ' ';
    for (offset, c) in text[start..].char_indices() {
        let next = start + offset + c.len_utf8();
        if is_word_start(c) || is_mark(c) {
            end = next;
        } else {
            let digits = || text[next..].bytes().take_while(u8::is_ascii_digit).count();
            let continues = match c {
                '_' => true,
                '.' => previous.is_ascii_digit() && digits() > 0,
                ',' => previous.is_ascii_digit() && digits() == 3,
                _ => is_invisible(c),
            };
            if !continues {
                break;
            }
        }
        previous = c;
    }
    let (word, rest) = (&text[start..end], &text[end..]);
    let suffix = match rest.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'#', ..] if word.len() == 1 => 1,
        _ => 0,
    };
    let names_a_language = suffix > 0 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if names_a_language { end + suffix } else { end }
}

/// Where the next word starts, if only a connector such as `-` or `::` lies between.
fn next_in_chain(text: &str, end: usize) -> Option<usize> {
    let rest = &text[end..];
    let rest =
        rest.strip_prefix("::").or_else(|| rest.strip_prefix(['-', '.', '/', '@', '‐', '‑']))?;
    rest.starts_with(is_word_start).then_some(text.len() - rest.len())
}

fn parts(word: &str) -> Vec<Range<usize>> {
    let chars: Vec<(usize, char)> = word.char_indices().filter(|&(_, c)| !is_mark(c)).collect();
    let meets_digit = |a: char, b: char| {
        (a.is_alphabetic() && b.is_ascii_digit()) || (a.is_ascii_digit() && b.is_alphabetic())
    };
    // `IL6` and `10kg` have parts; a hash such as `3f9a1c` has none.
    let splits_at_digits =
        chars.windows(2).filter(|pair| meets_digit(pair[0].1, pair[1].1)).count() == 1;
    let mut found = Vec::new();
    let mut start = 0;
    for (index, pair) in chars.windows(2).enumerate() {
        let ((_, before), (at, c)) = (pair[0], pair[1]);
        let lower_at =
            |offset: usize| chars.get(index + offset).is_some_and(|(_, c)| c.is_lowercase());
        // `HTMLParser` splits before `Parser`; `PDFs` does not split.
        let ends_acronym = before.is_uppercase() && lower_at(2) && lower_at(3);
        let is_case_change = c.is_uppercase() && (before.is_lowercase() || ends_acronym);
        if c == '_' || is_case_change || (splits_at_digits && meets_digit(before, c)) {
            found.extend((start < at).then_some(start..at));
            start = if c == '_' { at + 1 } else { at };
        }
    }
    found.extend((start > 0).then_some(start..word.len()));
    found
}

pub fn is_connector(c: char) -> bool {
    matches!(c, '_' | '-' | '.' | ':' | '/' | '@' | ',' | '‐' | '‑')
}

/// Drops the connectors, so that `tool_call`, `tool-call` and `toolCall` are one term. Between
/// digits they stay, except for the comma of thousands.
fn drop_connectors(folded: &mut String) {
    if !folded.contains(is_connector) {
        return;
    }
    let whole = std::mem::take(folded);
    for (at, c) in whole.char_indices() {
        let is_digit = |c: char| c.is_ascii_digit();
        let between_digits =
            whole[..at].ends_with(is_digit) && whole[at + c.len_utf8()..].starts_with(is_digit);
        if !is_connector(c) || (between_digits && c != ',') {
            folded.push(c);
        }
    }
}

struct Scanner<'a, Emit> {
    text: &'a str,
    emit: Emit,
    position: u32,
    folded: String,
}

impl<Emit: FnMut(Token)> Scanner<'_, Emit> {
    fn token(&mut self, range: Range<usize>, position: u32, kind: Kind) {
        fold_into(&self.text[range.clone()], &mut self.folded);
        drop_connectors(&mut self.folded);
        self.folded.truncate(self.folded.floor_char_boundary(MAX_TOKEN_BYTES));
        if !self.folded.is_empty() {
            (self.emit)(Token { folded: &self.folded, range, position, kind });
        }
    }

    fn chain(&mut self, start: usize) -> usize {
        let first = self.position;
        let mut end = self.word(start);
        while let Some(next) = next_in_chain(self.text, end) {
            end = self.word(next);
        }
        if (2..=MAX_JOINED_WORDS).contains(&((self.position - first) as usize)) {
            self.token(start..end, first, Kind::Joined);
        }
        end
    }

    fn word(&mut self, start: usize) -> usize {
        let end = word_end(self.text, start);
        self.token(start..end, self.position, Kind::Word);
        let word = &self.text[start..end];
        let is_plain =
            word.starts_with(char::is_alphabetic) && word.chars().skip(1).all(char::is_lowercase);
        if !is_plain
            && word.len() <= MAX_TOKEN_BYTES
            && !word.bytes().all(|byte| byte.is_ascii_digit())
        {
            for part in parts(word) {
                self.token(start + part.start..start + part.end, self.position, Kind::Part);
            }
        }
        self.position += 1;
        end
    }

    fn unspaced_run(&mut self, start: usize) -> usize {
        let mut previous: Option<usize> = None;
        let mut at = start;
        while let Some(c) = self.text[at..].chars().next().filter(|&c| is_unspaced(c)) {
            let rest = self.text[at + c.len_utf8()..].trim_start_matches(is_mark);
            let end = self.text.len() - rest.len();
            if let Some(previous) = previous {
                self.token(previous..end, self.position - 1, Kind::Pair);
            }
            if previous.is_none() && !rest.starts_with(is_unspaced) {
                self.token(at..end, self.position, Kind::Pair);
            } else if is_ideograph(c) {
                self.token(at..end, self.position, Kind::Ideograph);
            }
            self.position += 1;
            (previous, at) = (Some(at), end);
        }
        at
    }
}

#[cfg(test)]
mod tests {
    fn tokens(text: &str) -> String {
        let mut found = Vec::new();
        super::tokenize(text, |token| found.push(token.folded.to_owned()));
        found.join(" ")
    }

    #[test]
    fn identifiers_come_whole_and_in_parts() {
        assert_eq!(tokens("Cart.addItem()"), "cart additem add item cartadditem");
        assert_eq!(
            tokens("__check_tool__ HTMLParser PDFs"),
            "checktool check tool htmlparser html parser pdfs"
        );
    }

    #[test]
    fn numbers_versions_and_language_names_stay_whole() {
        assert_eq!(tokens("v5.3.2, 1,000.50 C++ C# C."), "v5.3.2 v 5.3.2 1000.50 c++ c# c");
        assert_eq!(tokens("2024-01-05 3f9a1c"), "2024 01 05 2024-01-05 3f9a1c");
    }

    #[test]
    fn spellings_of_one_word_fold_alike() {
        for [a, b] in
            [["Père", "pe\u{300}re"], ["STRASSE", "Stra\u{ad}ße"], ["ﬁn", "ＦＩＮ"], ["ガス", "ｶﾞｽ"]]
        {
            assert_eq!(tokens(a), tokens(b));
        }
        assert_eq!(tokens("한글"), tokens("\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}"));
        assert_ne!(tokens("ガス"), tokens("カス"));
    }

    #[test]
    fn scripts_without_spaces_give_pairs() {
        assert_eq!(tokens("新幹線 の"), "新 新幹 幹 幹線 線 の");
    }
}
