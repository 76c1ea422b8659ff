//! The fonts, colours and styles that a file lists at its start, and later names by number.

use crate::runs::Font;
use encoding_rs::{Encoding, WINDOWS_1252};
use std::{borrow::Cow, collections::HashMap};

/// No name that means anything here is longer.
const NAME_BYTES: usize = 64;

#[derive(Default)]
struct FontEntry {
    name: String,
    font: Font,
    code_page: Option<&'static Encoding>,
}

#[derive(Default)]
pub struct Definitions {
    pub code_page: Option<&'static Encoding>,
    pub default_font: i32,
    fonts: HashMap<i32, FontEntry>,
    styles: HashMap<i32, String>,
    /// Whether each colour is white. The automatic one is `None`.
    colours: Vec<Option<bool>>,
    next_colour: Option<bool>,
}

fn extend(name: &mut String, text: &str) {
    name.push_str(&text[..text.floor_char_boundary(NAME_BYTES.saturating_sub(name.len()))]);
}

impl Definitions {
    pub fn name_font(&mut self, number: i32, text: &str) {
        let entry = self.fonts.entry(number).or_default();
        extend(&mut entry.name, text);
        entry.font = Font::named(&entry.name);
    }

    pub fn set_charset(&mut self, font: i32, charset: i32) {
        const CHARSETS: [i32; 14] =
            [77, 128, 129, 134, 136, 161, 162, 163, 177, 178, 186, 204, 222, 238];
        const PAGES: [u16; 14] =
            [10000, 932, 949, 936, 950, 1253, 1254, 1258, 1255, 1256, 1257, 1251, 874, 1250];
        let listed = CHARSETS.iter().position(|&listed| listed == charset);
        self.fonts.entry(font).or_default().code_page =
            listed.and_then(|at| codepage::to_encoding(PAGES[at]));
    }

    pub fn font(&self, number: i32) -> Font {
        self.fonts.get(&number).map_or(Font::Text, |entry| entry.font)
    }

    /// Only text that `is_shown` can be in a picture font.
    pub fn decode<'a>(&self, bytes: &'a [u8], font: i32, is_shown: bool) -> Cow<'a, str> {
        let entry = self.fonts.get(&font);
        // A picture font's bytes are in no code page. The private use area says so.
        if is_shown && entry.is_some_and(|entry| entry.font != Font::Text) {
            let sign =
                |&byte: &u8| char::from_u32(u32::from(byte) + if byte > b' ' { 0xf000 } else { 0 });
            return bytes.iter().filter_map(sign).collect();
        }
        let code_page = entry.and_then(|entry| entry.code_page).or(self.code_page);
        code_page.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0
    }

    pub fn name_style(&mut self, number: i32, text: &str) {
        extend(self.styles.entry(number).or_default(), &text.to_lowercase());
    }

    pub fn style(&self, number: i32) -> &str {
        let names = self.styles.get(&number).map_or("", String::as_str);
        names.split([',', ';']).next().unwrap_or_default().trim()
    }

    /// The red, green or blue of the colour being listed.
    pub fn add_component(&mut self, value: i32) {
        self.next_colour = Some(self.next_colour != Some(false) && value == 255);
    }

    pub fn end_colours(&mut self, text: &str) {
        text.matches(';').for_each(|_| self.colours.push(self.next_colour.take()));
    }

    pub fn is_white(&self, colour: i32) -> Option<bool> {
        *self.colours.get(usize::try_from(colour).ok()?)?
    }
}
