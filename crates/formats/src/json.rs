//! JSON, JSON Lines and notebooks. A record becomes a block of `key: value` lines.
//!
//! The parser is our own because citations need line numbers, numbers must keep their spelling, and
//! people's JSON has comments and trailing commas.

use crate::{
    errors::{ReadError, ReadWarning},
    limits, markdown,
    text::BLOCK_LINES,
    writer::Writer,
};
use citelet_document::{BlockKind, Error, Result};
use std::borrow::Cow;

/// A value with more text than this is written member by member, so that citations stay exact.
const RECORD_BYTES: usize = 1000;

struct Value<'a> {
    /// Empty in an array.
    key: Cow<'a, str>,
    lines: (u32, u32),
    text: Cow<'a, str>,
    members: Vec<Value<'a>>,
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

/// Writes one value or many. Fails with `malformed-content` if the text is not JSON.
pub fn write(text: &str, out: &mut Writer) -> Result<()> {
    let mut parser = Parser { rest: text, line: 1 };
    while parser.peek().is_some() {
        let value = parser.value(Cow::Borrowed(""), 0)?;
        match value.member("cells").filter(|_| value.member("nbformat").is_some()) {
            Some(cells) => cells.members.iter().try_for_each(|cell| write_cell(cell, out))?,
            None => write_value(&value, "", out),
        }
    }
    Ok(())
}

impl Value<'_> {
    fn member(&self, key: &str) -> Option<&Self> {
        self.members.iter().find(|member| member.key == key)
    }

    fn size(&self) -> usize {
        self.key.len() + self.text.len() + self.members.iter().map(Self::size).sum::<usize>()
    }

    fn is_list(&self) -> bool {
        self.members.first().is_some_and(|first| first.key.is_empty())
    }

    fn path_below(&self, parent: &str) -> String {
        let dot = if parent.is_empty() || self.key.is_empty() { "" } else { "." };
        format!("{parent}{dot}{}", self.key)
    }

    /// A notebook stores text whole, or as a list of lines.
    fn joined(&self) -> String {
        self.members.iter().fold(self.text.to_string(), |text, line| text + &line.text)
    }

    fn flatten(&self, parent: &str, lines: &mut String) {
        let path = self.path_below(parent);
        let is_plain =
            self.members.iter().all(|member| member.key.is_empty() && member.members.is_empty());
        if !is_plain {
            return self.members.iter().for_each(|member| member.flatten(&path, lines));
        }
        let texts = std::iter::once(self).chain(&self.members).map(|value| &*value.text);
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ");
        if !text.is_empty() {
            lines.extend([path.as_str(), if path.is_empty() { "" } else { ": " }, &text, "\n"]);
        }
    }
}

fn write_value(value: &Value, parent: &str, out: &mut Writer) {
    let path = value.path_below(parent);
    let mut lines = String::new();
    let holds_records = |value: &Value| value.is_list() && !value.members[0].members.is_empty();
    if !holds_records(value) && (value.members.is_empty() || value.size() <= RECORD_BYTES) {
        value.flatten(parent, &mut lines);
        out.place.lines = Some(value.lines);
        return out.paragraph(&lines);
    }
    let stands_alone = |member: &Value| {
        !member.members.is_empty() && (value.is_list() || member.size() > RECORD_BYTES)
    };
    for group in value.members.chunk_by(|a, b| !stands_alone(a) && !stands_alone(b)) {
        if stands_alone(&group[0]) {
            write_value(&group[0], &path, out);
            continue;
        }
        for members in group.chunks(BLOCK_LINES) {
            members.iter().for_each(|member| member.flatten(&path, &mut lines));
            out.place.lines = Some((members[0].lines.0, members[members.len() - 1].lines.1));
            out.paragraph(&std::mem::take(&mut lines));
        }
    }
}

fn write_cell(cell: &Value, out: &mut Writer) -> Result<()> {
    let first = out.document.blocks.len();
    let source = cell.member("source").map(Value::joined).unwrap_or_default();
    if cell.member("cell_type").is_some_and(|kind| kind.text == "markdown") {
        markdown::write(&source, out)?;
    } else {
        out.push(BlockKind::Code, 0, &source);
    }
    for output in cell.member("outputs").iter().flat_map(|outputs| &outputs.members) {
        let text = output.member("text").or_else(|| output.member("data")?.member("text/plain"));
        out.push(BlockKind::Code, 0, &text.map(Value::joined).unwrap_or_default());
    }
    out.document.blocks[first..].iter_mut().for_each(|block| block.place.lines = Some(cell.lines));
    Ok(())
}
