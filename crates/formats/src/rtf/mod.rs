mod tokens;

use crate::{
    clean::is_one_of,
    errors::{ReadError, ReadWarning},
    limits,
    table::{Grid, Header},
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use encoding_rs::{Encoding, WINDOWS_1252};
use std::collections::HashMap;
use tokens::{Token, Tokens};

const UNREAD: &str = "colortbl pict objdata header headerl headerr headerf footer footerl footerr footerf \
    fldinst nonshppict shprslt sp xe tc nonesttables listtable listoverridetable";
/// Groups marked `\*` may be skipped, but these hold text.
const READ: &str = "shpinst footnote do ud";

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Body,
    Note,
    Label,
    Title,
    Author,
    Fonts,
    Styles,
    Properties,
    Ignored,
}

/// What a group inherits, and what is restored at its end.
#[derive(Clone, Copy, Default)]
struct State {
    destination: Destination,
    font: i32,
    /// How many bytes of fallback for older programs follow a `\u` character.
    fallback_bytes: u8,
    is_bold: bool,
    is_deleted: bool,
    is_hidden: bool,
    in_table: bool,
    style: i32,
    heading: Option<u8>,
    list_depth: u8,
}

#[derive(Default)]
struct Reader {
    state: State,
    outer: Vec<State>,
    code_page: Option<&'static Encoding>,
    font_code_pages: HashMap<i32, &'static Encoding>,
    style_names: HashMap<i32, String>,
    /// Bytes wait here, since a character may take two.
    bytes: Vec<u8>,
    high_surrogate: Option<u16>,
    to_skip: u8,
    after_star: bool,
    text: String,
    has_plain_text: bool,
    label: Option<String>,
    title: String,
    author: String,
    notes: Vec<String>,
    note_count: usize,
    grid: Grid,
    cell: (u32, u32),
}

pub fn write(bytes: &[u8], out: &mut Writer) -> Result<()> {
    let mut reader =
        Reader { state: State { fallback_bytes: 1, ..State::default() }, ..Reader::default() };
    for token in Tokens(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)) {
        if !matches!(token, Token::Byte(_)) {
            reader.decode();
            reader.to_skip = 0;
        }
        match token {
            Token::Byte(_) if reader.to_skip > 0 => reader.to_skip -= 1,
            Token::Byte(_) if reader.state.destination == Destination::Ignored => {}
            Token::Byte(byte) => reader.bytes.push(byte),
            Token::Open if reader.outer.len() >= limits::NESTING => {
                return Err(ReadError::TooDeep.into());
            }
            Token::Open => reader.outer.push(reader.state),
            Token::Close if reader.outer.len() <= 1 => {
                reader.outer.clear();
                break;
            }
            Token::Close => reader.state = reader.outer.pop().unwrap_or_default(),
            Token::Control(word, number) => reader.control(word, number, out)?,
        }
    }
    reader.decode();
    reader.end_paragraph(out);
    if !reader.outer.is_empty() {
        out.warn(ReadWarning::TruncatedRtf);
    }
    out.set_title(&reader.title);
    out.set_authors([&reader.author]);
    out.promote_emphasis();
    Ok(())
}

fn code_page_of_charset(charset: i32) -> Option<&'static Encoding> {
    const CHARSETS: [i32; 14] =
        [77, 128, 129, 134, 136, 161, 162, 163, 177, 178, 186, 204, 222, 238];
    const PAGES: [u16; 14] =
        [10000, 932, 949, 936, 950, 1253, 1254, 1258, 1255, 1256, 1257, 1251, 874, 1250];
    codepage::to_encoding(PAGES[CHARSETS.iter().position(|&listed| listed == charset)?])
}

fn symbol(word: &str) -> Option<&'static str> {
    Some(match word {
        "line" => "\n",
        "tab" | "~" | "emspace" | "enspace" | "qmspace" | "nestcell" => " ",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}

impl Reader {
    fn decode(&mut self) {
        if !self.bytes.is_empty() {
            let code_page = self.font_code_pages.get(&self.state.font).copied().or(self.code_page);
            let bytes = std::mem::take(&mut self.bytes);
            self.add(&code_page.unwrap_or(WINDOWS_1252).decode_without_bom_handling(&bytes).0);
        }
    }

    fn add(&mut self, text: &str) {
        let destination = match self.state.destination {
            _ if self.state.is_deleted || self.state.is_hidden => return,
            Destination::Body => {
                self.has_plain_text |= !self.state.is_bold && !text.trim().is_empty();
                &mut self.text
            }
            Destination::Note if self.notes.is_empty() => return,
            Destination::Note => self.notes.last_mut().expect("checked above"),
            Destination::Label => self.label.get_or_insert_default(),
            Destination::Title => &mut self.title,
            Destination::Author => &mut self.author,
            Destination::Styles => self.style_names.entry(self.state.style).or_default(),
            Destination::Fonts | Destination::Properties | Destination::Ignored => return,
        };
        destination.push_str(text);
    }

    fn control(&mut self, word: &str, number: Option<i32>, out: &mut Writer) -> Result<()> {
        let was_starred = std::mem::replace(&mut self.after_star, word == "*");
        let (value, is_on) = (number.unwrap_or(0), number != Some(0));
        let state = &mut self.state;
        match word {
            _ if state.destination == Destination::Ignored => {}
            _ if is_one_of(word, UNREAD) || (was_starred && !is_one_of(word, READ)) => {
                state.destination = Destination::Ignored
            }
            "fonttbl" => state.destination = Destination::Fonts,
            "stylesheet" => state.destination = Destination::Styles,
            "info" => state.destination = Destination::Properties,
            "title" => state.destination = Destination::Title,
            "author" => state.destination = Destination::Author,
            "listtext" | "pntext" => state.destination = Destination::Label,
            "footnote" => {
                self.note_count += 1;
                let mark = format!(" [^{}]", self.note_count);
                self.text.push_str(&mark);
                self.notes.push(mark + " ");
                state.destination = Destination::Note;
            }
            "ansicpg" => self.code_page = value.try_into().ok().and_then(codepage::to_encoding),
            "fcharset" => self
                .font_code_pages
                .extend(code_page_of_charset(value).map(|page| (state.font, page))),
            "f" | "deff" => state.font = value,
            "uc" => state.fallback_bytes = value.clamp(0, 8) as u8,
            "u" => self.unicode(value as u16),
            "b" => state.is_bold = is_on,
            "v" => state.is_hidden = is_on,
            "deleted" => state.is_deleted = is_on,
            "plain" => (state.is_bold, state.is_hidden, state.is_deleted) = (false, false, false),
            "pard" => {
                (state.in_table, state.style, state.heading, state.list_depth) = (false, 0, None, 0)
            }
            "intbl" => state.in_table = true,
            "s" => state.style = value,
            "outlinelevel" => state.heading = (0..9).contains(&value).then(|| value as u8 + 1),
            "ilvl" => state.list_depth = value.clamp(0, 8) as u8,
            "par" | "sect" | "page" if state.destination != Destination::Body || state.in_table => {
                self.add(" ")
            }
            "par" | "sect" | "page" if !state.is_deleted => self.end_paragraph(out),
            "cell" => {
                self.grid.set(self.cell.0, self.cell.1, &std::mem::take(&mut self.text))?;
                (self.cell.1, self.label) = (self.cell.1 + 1, None);
            }
            "row" => self.cell = (self.cell.0 + 1, 0),
            _ => self.add(symbol(word).unwrap_or_default()),
        }
        Ok(())
    }

    fn unicode(&mut self, unit: u16) {
        self.to_skip = self.state.fallback_bytes;
        let units: Vec<u16> = self.high_surrogate.take().into_iter().chain([unit]).collect();
        if (0xd800..0xdc00).contains(&unit) {
            self.high_surrogate = Some(unit);
        } else {
            self.add(&String::from_utf16_lossy(&units));
        }
    }

    fn end_paragraph(&mut self, out: &mut Writer) {
        drop(std::mem::take(&mut self.grid).write(Header::Guessed, out));
        let label = self.label.take();
        let is_number = |c: char| c.is_ascii_digit() || ".)".contains(c);
        let number = label.as_deref().filter(|label| label.contains(is_number));
        let text = format!("{} {}", number.unwrap_or_default(), std::mem::take(&mut self.text));
        let style = self.style_names.get(&self.state.style).map_or("", String::as_str);
        let style = style.trim_matches([' ', ';']).to_lowercase();
        let styled = style.strip_prefix("heading ").and_then(|level| level.parse().ok());
        match self.state.heading.or(styled.filter(|level| (1..=9).contains(level))) {
            _ if style == "title" => out.title(&text),
            Some(level) => out.heading(level, &text),
            None if label.is_some() => {
                out.push(BlockKind::ListItem, self.state.list_depth + 1, &text)
            }
            None if !self.has_plain_text => out.emphasis(&text),
            None => out.paragraph(&text),
        }
        self.has_plain_text = false;
        self.notes.drain(..).for_each(|note| out.note(&note));
    }
}
