//! The properties of characters and paragraphs, which a group inherits.

use super::{definitions::Definitions, items::Role};
use crate::runs::{Script, Style};

/// Tables within each other. Deeper ones are read as part of the cell around them.
const MOST_TABLES: i32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Characters {
    pub font: i32,
    pub is_deleted: bool,
    pub is_hidden: bool,
    is_bold: bool,
    is_struck: bool,
    is_white: bool,
    is_shaded: bool,
    script: Script,
    /// Upward, in half points.
    shift: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    pub style: i32,
    /// How many tables it lies in.
    pub depth: usize,
    heading: Option<u8>,
    list_depth: u8,
    is_shaded: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Formatting {
    pub characters: Characters,
    pub paragraph: Paragraph,
}

impl Formatting {
    pub fn apply(&mut self, word: &str, number: Option<i32>, definitions: &Definitions) {
        let Self { characters, paragraph } = self;
        let (value, is_on) = (number.unwrap_or(0), number != Some(0));
        match word {
            "plain" => {
                *characters = Characters { font: definitions.default_font, ..Characters::default() }
            }
            "f" | "deff" => characters.font = value,
            "b" => characters.is_bold = is_on,
            "v" => characters.is_hidden = is_on,
            "deleted" | "mvfrom" => characters.is_deleted = is_on,
            "strike" | "striked" => characters.is_struck = is_on,
            "super" if is_on => characters.script = Script::Raised,
            "sub" if is_on => characters.script = Script::Lowered,
            "nosupersub" | "super" | "sub" => characters.script = Script::Normal,
            "up" => characters.shift = number.unwrap_or(6),
            "dn" => characters.shift = number.unwrap_or(6).saturating_neg(),
            "cf" => characters.is_white = definitions.is_white(value) == Some(true),
            "cb" | "chcbpat" | "highlight" => {
                characters.is_shaded = definitions.is_white(value) == Some(false)
            }
            "pard" => *paragraph = Paragraph::default(),
            "cbpat" => paragraph.is_shaded = definitions.is_white(value) == Some(false),
            "shading" => paragraph.is_shaded |= value > 0,
            "intbl" => paragraph.depth = paragraph.depth.max(1),
            "itap" if value > 0 => paragraph.depth = value.min(MOST_TABLES) as usize,
            "s" => paragraph.style = value,
            "outlinelevel" => paragraph.heading = (0..9).contains(&value).then(|| value as u8 + 1),
            "ilvl" => paragraph.list_depth = value.clamp(0, 8) as u8,
            _ => {}
        }
    }

    /// `is_on_paper` says that nothing is drawn behind the text.
    pub fn style(&self, text: &str, definitions: &Definitions, is_on_paper: bool) -> Style {
        let Self { characters, paragraph } = self;
        let is_shaded = characters.is_shaded || paragraph.is_shaded || paragraph.depth > 0;
        Style {
            is_bold: characters.is_bold,
            is_struck: characters.is_struck,
            is_invisible: characters.is_white && is_on_paper && !is_shaded,
            script: match characters.script {
                Script::Normal => Script::by_half_points(characters.shift, text),
                script => script,
            },
            font: definitions.font(characters.font),
        }
    }

    pub fn role(&self, definitions: &Definitions, has_label: bool, is_all_bold: bool) -> Role {
        let style = definitions.style(self.paragraph.style);
        let styled = style.strip_prefix("heading ").and_then(|level| level.parse().ok());
        match self.paragraph.heading.or(styled.filter(|level| (1..=9).contains(level))) {
            _ if style == "title" => Role::Title,
            Some(level) => Role::Heading(level),
            None if style == "caption" => Role::Caption,
            None if has_label => Role::ListItem(self.paragraph.list_depth + 1),
            None if is_all_bold => Role::Bold,
            None => Role::Plain,
        }
    }
}
