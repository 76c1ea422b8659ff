//! The styles of an OpenDocument file.

use crate::{
    runs::{Font, Script, Style},
    tree::Element,
};
use std::collections::HashMap;

/// How text looks. An element takes it over from the one around it, unless its style says otherwise.
#[derive(Clone, Copy, Default)]
pub struct Look {
    style: Style,
    pub is_hidden: bool,
    is_white: bool,
    /// Whether it is known to stand on white paper.
    pub is_on_paper: bool,
}

impl Look {
    pub fn style(self) -> Style {
        Style { is_invisible: self.is_white && self.is_on_paper, ..self.style }
    }
}

#[derive(Default)]
pub struct Styles<'a> {
    by_name: HashMap<&'a str, Element<'a>>,
    /// The family of each declared font, whose name may have a number added.
    fonts: HashMap<&'a str, &'a str>,
    /// How headings are numbered.
    pub outline: Option<Element<'a>>,
}

impl<'a> Styles<'a> {
    pub fn new(roots: [Element<'a>; 2]) -> Self {
        let mut styles = Self::default();
        for node in roots.into_iter().flat_map(|root| root.walk(|node| node.name() != "body")) {
            let name = node.attribute("name").unwrap_or_default();
            match node.name() {
                "style" | "list-style" => drop(styles.by_name.insert(name, node)),
                "font-face" => {
                    styles.fonts.extend(node.attribute("font-family").map(|own| (name, own)))
                }
                "outline-style" => styles.outline = Some(node),
                _ => {}
            }
        }
        styles
    }

    pub fn of(&self, element: Element) -> Option<Element<'a>> {
        self.by_name.get(element.attribute("style-name")?).copied()
    }

    /// An element's style, and those that it is based on.
    pub fn lineage(&self, element: Element) -> impl Iterator<Item = Element<'a>> {
        let parent =
            |style: &Element| self.by_name.get(style.attribute("parent-style-name")?).copied();
        // A damaged file may base its styles on each other in a circle.
        std::iter::successors(self.of(element), parent).take(12)
    }

    pub fn look(&self, element: Element, around: Look) -> Look {
        let mut look = around;
        let lineage: Vec<_> = self.lineage(element).collect();
        for properties in lineage.into_iter().rev().flat_map(Element::children) {
            for (key, value) in properties.attributes() {
                match (properties.name(), key.rsplit(':').next().unwrap_or(key)) {
                    (_, "background-color" | "fill-color") => {
                        look.is_on_paper &= matches!(value, "transparent" | "#ffffff")
                    }
                    ("text-properties", key) => self.apply(key, value, &mut look),
                    _ => {}
                }
            }
        }
        look
    }

    fn apply(&self, key: &str, value: &str, look: &mut Look) {
        match key {
            "font-weight" => look.style.is_bold = value == "bold",
            "text-line-through-style" => look.style.is_struck = value != "none",
            "display" => look.is_hidden = value == "none",
            "color" => look.is_white = value.eq_ignore_ascii_case("#ffffff"),
            "font-name" => look.style.font = Font::named(self.fonts.get(value).unwrap_or(&value)),
            "font-family" => look.style.font = Font::named(value),
            "text-position" => {
                look.style.script = match value.split(' ').next().unwrap_or_default() {
                    "super" => Script::Raised,
                    "sub" => Script::Lowered,
                    shift => Script::by_percent(shift.trim_end_matches('%').parse().unwrap_or(0.0)),
                }
            }
            _ => {}
        }
    }
}
