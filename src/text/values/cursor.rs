//! Reads a text piece by piece. A copy looks ahead.

use super::lexicon::{self, Meaning};
use crate::text::{fold::fold, spelling::has};

/// No value or word of one is longer, and a run of digits or letters must not be read again and again.
const MAX_RUN_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn peek(self) -> Option<char> {
        self.text[self.at..].chars().next()
    }

    /// One of these characters, if it comes next.
    pub fn take(&mut self, one_of: &str) -> Option<char> {
        let next = self.peek().filter(|&next| has(one_of, next))?;
        self.at += next.len_utf8();
        Some(next)
    }

    pub fn take_while(&mut self, fits: &dyn Fn(char) -> bool) -> &'a str {
        let start = self.at;
        while let Some(next) = self.peek().filter(|&c| fits(c) && self.at - start < MAX_RUN_BYTES) {
            self.at += next.len_utf8();
        }
        &self.text[start..self.at]
    }

    /// In ASCII, whatever their script.
    pub fn digits(&mut self) -> String {
        fold(self.take_while(
            &|c| matches!(c, '0'..='9' | '٠'..='٩' | '۰'..='۹' | '०'..='९' | '０'..='９'),
        ))
    }

    /// Folded. Only Latin letters, since 年 ends a year as a dot does.
    pub fn letters(&mut self) -> String {
        fold(self.take_while(&|c| c < '\u{370}' && (c.is_alphabetic() || c >= '\u{300}')))
    }

    pub fn meaning(&mut self) -> Option<Meaning> {
        lexicon::meaning(&self.letters())
    }

    /// Skips a space and one of these words, if they come next.
    pub fn skip_word(&mut self, words: &[&str]) -> bool {
        let mut ahead = *self;
        let is_next = ahead.take(" -").is_some() && words.contains(&&*ahead.letters());
        *self = if is_next { ahead } else { *self };
        is_next
    }
}

/// Of at most nine ASCII digits.
pub fn value_of(digits: &str) -> u32 {
    digits.bytes().fold(0, |sum, digit| sum * 10 + u32::from(digit & 15))
}
