//! Outlook stores a mail that came as HTML or as plain text in RTF, from which it can be had back.

use super::{
    definitions::Definitions,
    parser::symbol,
    tokens::{Token, Tokens},
};
use crate::{clean::is_one_of, errors::ReadError, limits};
use citelet_document::Result;

/// How far into the file it says what it wraps.
const HEADER_TOKENS: usize = 16;

pub enum Wrapped {
    Html(String),
    Text(String),
}

#[derive(Clone, Copy, Default)]
struct Group {
    font: i32,
    /// Whether its text is only there for programs that show the RTF.
    is_rtf_only: bool,
    is_font_table: bool,
    /// How many characters for older programs follow a `\u`.
    fallback: usize,
}

/// `None` if it is RTF in its own right.
pub fn wrapped(bytes: &[u8]) -> Result<Option<Wrapped>> {
    let kind = Tokens(bytes).take(HEADER_TOKENS).find_map(|token| match token {
        Token::Control("fromhtml", _) => Some(Wrapped::Html as fn(String) -> Wrapped),
        Token::Control("fromtext", _) => Some(Wrapped::Text),
        _ => None,
    });
    kind.map(|kind| unwrapped(bytes).map(kind)).transpose()
}

fn unwrapped(bytes: &[u8]) -> Result<String> {
    let (mut tokens, mut definitions) = (Tokens(bytes), Definitions::default());
    let (mut group, mut outer) = (Group { fallback: 1, ..Group::default() }, Vec::new());
    // Bytes wait until a control word comes, since a character may take two.
    let (mut text, mut waiting, mut to_skip) = (Vec::<u16>::new(), Vec::new(), 0);
    while let Some(token) = tokens.next() {
        match token {
            Token::Text(own) => waiting.extend(own),
            Token::Byte(byte) => waiting.push(byte),
            _ => {
                let own = waiting.get(std::mem::take(&mut to_skip)..).unwrap_or_default();
                if !group.is_rtf_only && !group.is_font_table {
                    text.extend(definitions.decode(own, group.font, false).encode_utf16());
                }
                waiting.clear();
            }
        }
        match token {
            Token::Open if outer.len() >= limits::NESTING => return Err(ReadError::TooDeep.into()),
            Token::Open => outer.push(group),
            Token::Close => group = outer.pop().unwrap_or(group),
            Token::Control(word, number) => match (word, number.unwrap_or(1)) {
                ("*", _) if tokens.0.trim_ascii_start().starts_with(b"\\htmltag") => {}
                ("*", _) => tokens.skip_group(),
                _ if is_one_of(word, "colortbl stylesheet pict pntext") => tokens.skip_group(),
                // A tag is in the code page of the file, whatever the font.
                ("htmltag", _) => (group.is_rtf_only, group.font) = (false, -1),
                ("htmlrtf", switch) => group.is_rtf_only = switch != 0,
                ("fonttbl", _) => group.is_font_table = true,
                ("ansicpg", page) => definitions.code_page = codepage::to_encoding(page as u16),
                ("fcharset", charset) => definitions.set_charset(group.font, charset),
                ("f" | "deff", font) => group.font = font,
                ("uc", count) => group.fallback = count.clamp(0, 8) as usize,
                _ if group.is_rtf_only || group.is_font_table => {}
                ("u", unit) => {
                    text.push(unit as u16);
                    to_skip = group.fallback;
                }
                ("par", _) => text.push(b'\n'.into()),
                _ => text.extend(symbol(word).unwrap_or_default().encode_utf16()),
            },
            _ => {}
        }
    }
    Ok(String::from_utf16_lossy(&text))
}
