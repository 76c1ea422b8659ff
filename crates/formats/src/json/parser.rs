//! The parser is our own because citations need line numbers, numbers must keep their spelling, and
//! people's JSON has comments and trailing commas.

use crate::{
    errors::{ReadError, ReadWarning},
    limits,
};
use citelet_document::{Error, Result};
use std::borrow::Cow;

pub struct Value<'a> {
    /// Empty in an array.
    pub key: Cow<'a, str>,
    pub lines: (u32, u32),
    pub text: Cow<'a, str>,
    pub members: Vec<Value<'a>>,
}

impl Value<'_> {
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.members.iter().find(|member| member.key == key)
    }
}

/// The values in a text, which in JSON Lines are many.
pub fn values(text: &str) -> impl Iterator<Item = Result<Value<'_>>> {
    let mut parser = Parser { rest: text, line: 1 };
    std::iter::from_fn(move || parser.peek().map(|_| parser.value(Cow::Borrowed(""), 0)))
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }

    /// The next byte that is no space, comma or comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let trimmed = self.rest.trim_start_matches([' ', '\t', '\n', ',', '\u{feff}']);
            self.take(self.rest.len() - trimmed.len());
            let closer = match self.rest.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                bytes => return bytes.first().copied(),
            };
            self.take(self.rest.find(closer).map_or(self.rest.len(), |at| at + closer.len()));
        }
    }

    fn fault(&self) -> Error {
        ReadWarning::InvalidJson { line: self.line }.into()
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        let bytes = self.rest.as_bytes();
        let mut end = 1;
        while *bytes.get(end).ok_or_else(|| self.fault())? != b'"' {
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        let quoted = self.take(end + 1);
        let unescaped = quoted.contains('\\').then(|| serde_json::from_str(quoted).ok()).flatten();
        Ok(unescaped.map_or(Cow::Borrowed(&quoted[1..end]), Cow::Owned))
    }

    fn value(&mut self, key: Cow<'a, str>, depth: usize) -> Result<Value<'a>> {
        let first = self.peek().ok_or_else(|| self.fault())?;
        let mut value =
            Value { key, lines: (self.line, 0), text: Cow::Borrowed(""), members: Vec::new() };
        match first {
            b'[' | b'{' if depth >= limits::NESTING => return Err(ReadError::TooDeep.into()),
            b'[' | b'{' => {
                self.take(1);
                while self.peek() != Some(if first == b'[' { b']' } else { b'}' }) {
                    let key = if first == b'{' { self.key()? } else { Cow::Borrowed("") };
                    value.members.push(self.value(key, depth + 1)?);
                }
                value.members.shrink_to_fit();
                self.take(1);
            }
            b'"' => value.text = self.string()?,
            _ => {
                let length =
                    self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
                match self.take(length.unwrap_or(self.rest.len())) {
                    "null" => {}
                    word if word.parse::<f64>().is_ok() || word.parse::<bool>().is_ok() => {
                        value.text = word.into()
                    }
                    _ => return Err(self.fault()),
                }
            }
        }
        value.lines.1 = self.line;
        Ok(value)
    }

    fn key(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() != Some(b'"') {
            return Err(self.fault());
        }
        let key = self.string()?;
        if self.peek() != Some(b':') {
            return Err(self.fault());
        }
        self.take(1);
        Ok(key)
    }
}
