//! How a run of a Word file looks, going by its own properties and by those of its styles.

use crate::{
    office::package::{number_value, value},
    runs::{Font, Script, Style},
    tree::Element,
};

/// What one set of properties states. It leaves the rest to the style below it.
#[derive(Clone, Copy, Default)]
pub struct Formatting {
    is_bold: Option<bool>,
    is_struck: Option<bool>,
    is_hidden: Option<bool>,
    is_white: Option<bool>,
    is_shaded: Option<bool>,
    script: Option<Script>,
    shift: Option<i32>,
    font: Option<Font>,
}

/// Whether a switch such as `b` or `vanish` is on.
pub fn is_on(switch: Element) -> bool {
    !matches!(switch.attribute("val"), Some("0" | "false" | "off"))
}

pub fn is_shaded(properties: Element) -> bool {
    let fill = properties.child("shd").and_then(|shading| shading.attribute("fill"));
    fill.is_some_and(|fill| !matches!(fill, "auto" | "FFFFFF" | "ffffff"))
        || value(properties, "shd") == Some("solid")
        || value(properties, "highlight").is_some_and(|colour| colour != "none")
}

impl Formatting {
    /// That of a run or a style.
    pub fn of(owner: Element) -> Self {
        let Some(own) = owner.child("rPr") else { return Self::default() };
        let switch = |name| own.child(name).map(is_on);
        let fonts = own.child("rFonts");
        let font = |name| fonts?.attribute(name);
        Self {
            is_bold: switch("b"),
            is_struck: switch("strike").max(switch("dstrike")),
            is_hidden: switch("vanish"),
            is_white: value(own, "color").map(|colour| colour.eq_ignore_ascii_case("ffffff")),
            is_shaded: is_shaded(own).then_some(true),
            script: value(own, "vertAlign").map(|alignment| match alignment {
                "superscript" => Script::Raised,
                "subscript" => Script::Lowered,
                _ => Script::Normal,
            }),
            shift: number_value(own, "position"),
            font: font("asciiTheme")
                .or_else(|| font("ascii"))
                .or_else(|| font("hAnsi"))
                .map(Font::named),
        }
    }

    pub fn over(self, below: Self) -> Self {
        Self {
            is_bold: self.is_bold.or(below.is_bold),
            is_struck: self.is_struck.or(below.is_struck),
            is_hidden: self.is_hidden.or(below.is_hidden),
            is_white: self.is_white.or(below.is_white),
            is_shaded: self.is_shaded.or(below.is_shaded),
            script: self.script.or(below.script),
            shift: self.shift.or(below.shift),
            font: self.font.or(below.font),
        }
    }

    pub fn shaded_if(self, is_shaded: bool) -> Self {
        Self { is_shaded: self.is_shaded.or(is_shaded.then_some(true)), ..self }
    }

    pub fn is_hidden(self) -> bool {
        self.is_hidden == Some(true)
    }

    pub fn style(self, text: &str) -> Style {
        let script = self.script.filter(|&script| script != Script::Normal);
        Style {
            is_bold: self.is_bold == Some(true),
            is_struck: self.is_struck == Some(true),
            is_invisible: self.is_white == Some(true) && self.is_shaded.is_none(),
            script: script.unwrap_or_else(|| Script::by_half_points(self.shift.unwrap_or(0), text)),
            font: self.font.unwrap_or_default(),
        }
    }
}
