//! The strings and fonts of an XLSX file.

use crate::{
    runs::{Font, Script, Style},
    spreadsheet::Text,
    xml::{self, Token},
};
use citelet_document::Result;

/// Applies one property of a font, such as `<strike/>`.
pub fn apply(font: &mut Style, property: &str, attribute: impl Fn(&str) -> Option<String>) {
    let value = || attribute("val").unwrap_or_default();
    match property {
        "strike" => font.is_struck = !matches!(&*value(), "0" | "false"),
        "vertAlign" => font.script = Script::named(&value()),
        "name" | "rFont" => font.font = Font::named(&value()),
        "color" => {
            let is_light = attribute("theme").is_some_and(|theme| theme == "0")
                || attribute("rgb").is_some_and(|rgb| rgb.to_uppercase().ends_with("FFFFFF"));
            let tint = attribute("tint").and_then(|tint| tint.parse::<f32>().ok());
            font.is_invisible = is_light && tint.is_none_or(|tint| tint >= 0.0);
        }
        _ => {}
    }
}

/// Gathers a string, without the pronunciation that Japanese ones carry.
#[derive(Default)]
pub struct Gatherer {
    text: String,
    style: Option<Style>,
    runs: Vec<(String, Option<Style>)>,
    in_text: bool,
    in_pronunciation: bool,
}

impl Gatherer {
    pub fn feed(&mut self, token: &Token) {
        match token {
            Token::Text(text) if self.in_text && !self.in_pronunciation => self.text.push_str(text),
            Token::Text(_) => {}
            Token::Open(tag) => match (xml::tag_name(tag), &mut self.style) {
                ("t", _) => self.in_text = true,
                ("rPh", _) => self.in_pronunciation = true,
                ("r", _) => self.end_run(),
                ("rPr", style) => *style = Some(Style::default()),
                (property, Some(style)) => apply(style, property, |name| {
                    xml::attributes(tag).find(|(key, _)| *key == name).map(|(_, own)| own.into())
                }),
                _ => {}
            },
            Token::Close("t") => self.in_text = false,
            Token::Close("rPh") => self.in_pronunciation = false,
            Token::Close("r") => self.end_run(),
            Token::Close(_) => {}
        }
    }

    fn end_run(&mut self) {
        let style = self.style.take();
        if !self.text.is_empty() {
            self.runs.push((unescaped(std::mem::take(&mut self.text)), style));
        }
    }

    pub fn finish(&mut self) -> Text {
        if self.runs.is_empty() {
            return Text::Plain(unescaped(std::mem::take(&mut self.text)));
        }
        self.end_run();
        Text::Rich(std::mem::take(&mut self.runs).into())
    }
}

/// The text of each element of that name.
pub fn strings(source: &str, name: &str) -> Result<Vec<Text>> {
    let (mut strings, mut gatherer) = (Vec::new(), Gatherer::default());
    xml::scan(source, |token| {
        match token {
            Token::Close(own) if own == name => strings.push(gatherer.finish()),
            _ => gatherer.feed(&token),
        }
        Ok(())
    })?;
    Ok(strings)
}

/// Characters that XML cannot hold are written as `_x000D_`.
pub fn unescaped(text: String) -> String {
    if !text.contains("_x0") {
        return text;
    }
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once('_') {
        let digits = after.get(..6).and_then(|escape| escape.strip_prefix('x')?.strip_suffix('_'));
        let escaped = digits.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        plain.push_str(before);
        plain.push(escaped.unwrap_or('_'));
        rest = if escaped.is_some() { &after[6..] } else { after };
    }
    plain + rest
}
