//! What a Word paragraph is, going by its own properties and its style's.

use super::package::{number_value, value};
use crate::tree::{Element, Tree};
use std::collections::HashMap;

pub struct Styles<'a>(HashMap<&'a str, Element<'a>>);

#[derive(Default)]
pub struct Role<'a> {
    pub heading: Option<u8>,
    pub is_title: bool,
    pub is_code: bool,
    /// A line of the table of contents, which only repeats a heading.
    pub is_contents: bool,
    pub is_list: bool,
    /// The id of its numbering, and its level in that.
    pub list: Option<(&'a str, usize)>,
}

impl<'a> Styles<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let styles = tree.root().find_all("style");
        Self(styles.filter_map(|style| Some((style.attribute("styleId")?, style))).collect())
    }

    pub fn role(&self, paragraph: Element<'a>) -> Role<'a> {
        let Some(own) = paragraph.child("pPr") else { return Role::default() };
        let id = value(own, "pStyle");
        let style = |id: Option<&str>| self.0.get(id?).copied();
        let lineage = std::iter::successors(style(id), |child| style(value(*child, "basedOn")));
        // A damaged file may base its styles on each other in a circle.
        let lineage: Vec<_> = lineage.take(12).collect();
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
            is_contents: numbered("toc").is_some(),
            is_list: name.starts_with("list bullet") || name.starts_with("list number"),
            list: numbering("numId").map(|list| {
                (list, numbering("ilvl").and_then(|level| level.parse().ok()).unwrap_or(0))
            }),
        }
    }
}

/// Whether a run has a switch such as `b` or `vanish` turned on.
pub fn is_on(run: Element, switch: &str) -> bool {
    let switch = run.child("rPr").and_then(|properties| properties.child(switch));
    switch.is_some_and(|switch| !matches!(switch.attribute("val"), Some("0" | "false" | "off")))
}
