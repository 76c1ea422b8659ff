//! Follows the groups and control words of a file, and sends each piece of text where it belongs.

mod controls;
mod parts;
mod text;

use super::{
    definitions::Definitions,
    formatting::Formatting,
    groups::{Destination, Part},
    items::{Item, RowShape},
    math::Math,
    objects::Data,
    story::Story,
    tokens::{Token, Tokens},
};
use crate::{errors::ReadError, limits, table::Continues};
use citelet_document::Result;

#[derive(Default)]
pub struct Parsed {
    pub body: Vec<Item>,
    pub margins: Vec<Vec<Item>>,
    pub title: String,
    pub author: String,
    pub unread_formulas: usize,
    pub is_cut_short: bool,
}

/// What a group inherits, and what is restored at its end.
#[derive(Clone, Copy, Default)]
struct State {
    destination: Destination,
    formatting: Formatting,
    /// How many bytes of fallback for older programs follow a `\u` character.
    fallback_bytes: usize,
    /// Whether it describes the row of a table within a table.
    is_nested_row: bool,
    /// What this very group gathers.
    part: Option<Part>,
}

#[derive(Default)]
struct Parser {
    parsed: Parsed,
    definitions: Definitions,
    state: State,
    outer: Vec<State>,
    story: Story,
    outer_stories: Vec<Story>,
    /// Bytes wait here, since a character may take two.
    bytes: Vec<u8>,
    high_surrogate: Option<u16>,
    to_skip: usize,
    after_star: bool,
    skips_group: bool,
    skips_next_group: bool,
    /// Whether anything has been drawn that white text could stand on.
    has_backdrop: bool,
    /// That of the outermost table, and that of any within it.
    row_shapes: [RowShape; 2],
    continues: Continues,
    /// Whether the latest form field has stated its own result, and the latest object has been read.
    has_choice: bool,
    has_object: bool,
    note_count: usize,
    comment_author: String,
    property: String,
    description: String,
    math: Option<Math>,
    data: Data,
}

pub fn parse(bytes: &[u8]) -> Result<Parsed> {
    let mut parser = Parser::default();
    parser.state.fallback_bytes = 1;
    let mut tokens = Tokens(bytes);
    while let Some(token) = tokens.next() {
        if !matches!(token, Token::Text(_) | Token::Byte(_)) {
            parser.decode();
            parser.to_skip = 0;
        }
        match token {
            Token::Open if parser.outer.len() >= limits::NESTING => {
                return Err(ReadError::TooDeep.into());
            }
            Token::Open => {
                parser.outer.push(parser.state);
                parser.state.part = None;
            }
            Token::Close if parser.outer.len() <= 1 => return Ok(parser.finish(false)),
            Token::Close => parser.close(),
            Token::Control(word, number) => parser.control(word, number),
            Token::Text(text) => parser.add_bytes(text),
            Token::Byte(byte) => parser.add_bytes(&[byte]),
            Token::Binary(bytes) => parser.data.bytes.extend(bytes),
        }
        let skips = matches!(token, Token::Open) && std::mem::take(&mut parser.skips_next_group);
        if skips || std::mem::take(&mut parser.skips_group) {
            tokens.skip_group();
        }
    }
    parser.decode();
    Ok(parser.finish(true))
}

impl Parser {
    fn close(&mut self) {
        if let Some(part) = self.state.part {
            self.end_part(part);
        }
        self.state = self.outer.pop().unwrap_or_default();
    }

    fn end_paragraph(&mut self, depth: usize) {
        let (has_label, is_all_bold) = (self.story.label.is_some(), self.story.runs.is_all_bold());
        let role = self.state.formatting.role(&self.definitions, has_label, is_all_bold);
        self.story.end_paragraph(role, depth);
    }

    fn finish(mut self, is_cut_short: bool) -> Parsed {
        while self.outer.len() > 1 {
            self.close();
        }
        self.end_paragraph(0);
        Parsed { body: self.story.finish(), is_cut_short, ..self.parsed }
    }
}
