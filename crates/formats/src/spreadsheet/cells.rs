//! What a cell shows of its value.

use super::numbers::Format;
use crate::runs::{Font, Runs, Style, tick_box};
use std::{borrow::Cow, rc::Rc};

#[derive(Clone, Default)]
pub struct CellStyle {
    pub format: Rc<Format>,
    /// In this and in the runs of a [`Text`], `is_invisible` only says that the letters are white.
    pub font: Style,
    pub is_filled: bool,
    pub is_tick_box: bool,
}

pub enum Text {
    Plain(String),
    /// A run with no style has that of its cell.
    Rich(Box<[(String, Option<Style>)]>),
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(f64),
    Truth(bool),
    Plain(&'a str),
    Rich(&'a [(String, Option<Style>)]),
}

impl Text {
    /// From UTF-16, and the position at which each style starts.
    pub fn of_units(units: &[u16], starts: impl Iterator<Item = (u16, Style)>) -> Self {
        let (mut runs, mut start, mut style) = (Vec::new(), 0, None);
        for (next, next_style) in starts {
            let end = usize::from(next).clamp(start, units.len());
            if end > start {
                runs.push((String::from_utf16_lossy(&units[start..end]), style));
            }
            (start, style) = (end, Some(next_style));
        }
        let rest = String::from_utf16_lossy(&units[start..]);
        if style.is_none() {
            return Self::Plain(rest);
        }
        runs.push((rest, style));
        Self::Rich(runs.into())
    }

    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(text) => Value::Plain(text),
            Self::Rich(runs) => Value::Rich(runs),
        }
    }

    /// Outside a cell, as in a comment or a text box.
    pub fn shown(&self) -> String {
        CellStyle::default().shown(self.value(), false, false).into_owned()
    }
}

impl CellStyle {
    /// `is_on_paper` says that nothing but the cell's own style can colour its background.
    pub fn shown<'a>(&self, value: Value<'a>, is_1904: bool, is_on_paper: bool) -> Cow<'a, str> {
        let seen = |font: Style| Style {
            is_bold: false,
            is_invisible: font.is_invisible && is_on_paper && !self.is_filled,
            ..font
        };
        let mut style = seen(self.font);
        let text: Cow<str> = match value {
            Value::Number(number) => {
                let text = self.format.number(number, is_1904);
                // A picture font would turn each digit into an ornament.
                if text.contains(|c: char| c.is_ascii_digit()) {
                    style.font = Font::Text;
                }
                text.into()
            }
            Value::Truth(is_true) => {
                style.font = Font::Text;
                let word = if is_true { "TRUE" } else { "FALSE" };
                if self.is_tick_box { tick_box(is_true) } else { word }.into()
            }
            Value::Plain(text) => self.format.text(text),
            Value::Rich(own) => {
                let mut runs = Runs::default();
                own.iter().for_each(|(text, font)| runs.push(text, font.map_or(style, seen)));
                return self.format.text(&runs.finish()).into_owned().into();
            }
        };
        if style == Style::default() {
            return text;
        }
        let mut runs = Runs::default();
        runs.push(&text, style);
        runs.finish().into()
    }
}
