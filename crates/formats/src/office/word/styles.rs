//! What a Word paragraph is, going by its own properties and its style's.

use super::formatting::{Formatting, is_shaded};
use crate::{
    office::package::{number_value, value},
    tree::{Element, Tree},
};
use std::collections::HashMap;

pub struct Styles<'a> {
    by_id: HashMap<&'a str, Element<'a>>,
    formatting: HashMap<&'a str, Formatting>,
}

#[derive(Default)]
pub struct Role<'a> {
    pub heading: Option<u8>,
    pub is_title: bool,
    pub is_code: bool,
    pub is_caption: bool,
    /// A line of the table of contents, which only repeats a heading.
    pub is_contents: bool,
    pub is_list: bool,
    /// The id of its numbering, and its level in that.
    pub list: Option<(&'a str, usize)>,
}

impl<'a> Styles<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let styles = tree.root().find_all("style");
        let by_id = styles.filter_map(|style| Some((style.attribute("styleId")?, style))).collect();
        let mut styles = Self { by_id, formatting: HashMap::new() };
        let own = |style| {
            Formatting::of(style).shaded_if(Element::child(style, "pPr").is_some_and(is_shaded))
        };
        let whole =
            |id| styles.lineage(Some(id)).map(own).fold(Formatting::default(), Formatting::over);
        styles.formatting = styles.by_id.keys().map(|&id| (id, whole(id))).collect();
        styles
    }

    /// A style, and those that it is based on.
    fn lineage(&self, id: Option<&str>) -> impl Iterator<Item = Element<'a>> {
        let style = |id: Option<&str>| self.by_id.get(id?).copied();
        // A damaged file may base its styles on each other in a circle.
        std::iter::successors(style(id), move |child| style(value(*child, "basedOn"))).take(12)
    }

    fn named_by(&self, properties: Option<Element>, name: &str) -> Formatting {
        let style = properties.and_then(|own| self.formatting.get(value(own, name)?));
        style.copied().unwrap_or_default()
    }

    /// What a paragraph's runs have unless they say otherwise.
    pub fn paragraph_formatting(&self, paragraph: Element) -> Formatting {
        let own = paragraph.child("pPr");
        self.named_by(own, "pStyle").shaded_if(own.is_some_and(is_shaded))
    }

    pub fn run_formatting(&self, run: Element) -> Formatting {
        Formatting::of(run).over(self.named_by(run.child("rPr"), "rStyle"))
    }

    pub fn role(&self, paragraph: Element<'a>) -> Role<'a> {
        let Some(own) = paragraph.child("pPr") else { return Role::default() };
        let id = value(own, "pStyle");
        let lineage: Vec<_> = self.lineage(id).collect();
        let properties =
            || std::iter::once(own).chain(lineage.iter().filter_map(|style| style.child("pPr")));
        let numbering =
            |name| properties().find_map(|properties| value(properties.child("numPr")?, name));
        // Names of built-in styles are English in every language; ids are not.
        let name = lineage.first().and_then(|style| value(*style, "name"));
        let name = name.or(id).unwrap_or_default().to_lowercase();
        let numbered = |prefix| {
            name.strip_prefix(prefix).and_then(|level: &str| level.trim().parse::<u8>().ok())
        };
        let outline = properties().find_map(|own| number_value::<u8>(own, "outlineLvl"));
        let heading = outline.map(|level| level.saturating_add(1)).or(numbered("heading"));
        Role {
            heading: heading.filter(|level| (1..=9).contains(level)),
            is_title: name == "title",
            is_code: name.ends_with("code") || name.contains("preformatted"),
            is_caption: name == "caption" || name == "table caption",
            is_contents: numbered("toc").is_some(),
            is_list: name.starts_with("list bullet") || name.starts_with("list number"),
            list: numbering("numId").map(|list| {
                (list, numbering("ilvl").and_then(|level| level.parse().ok()).unwrap_or(0))
            }),
        }
    }
}
