//! The parts of an Office Open XML file, and the links between them.

use crate::{
    archive::{Archive, resolve},
    runs::links::office_address,
    tree::{Element, Tree},
};
use citelet_document::Result;
use std::collections::HashMap;

struct Link {
    /// The last word of the relationship's type, which is the same in strict and transitional files.
    kind: String,
    target: String,
}

pub struct Part<'a> {
    pub archive: &'a Archive<'a>,
    links: Vec<Link>,
    /// Where each link leads, by its id, and whether that is outside the package.
    targets: HashMap<String, (String, bool)>,
}

impl<'a> Part<'a> {
    /// The empty path names the package itself.
    pub fn open(archive: &'a Archive<'a>, path: &str) -> Result<Self> {
        let name = path.rsplit('/').next().unwrap_or_default();
        let tree = archive.tree_if_any(&resolve(path, &format!("_rels/{name}.rels")))?;
        let mut part = Self { archive, links: Vec::new(), targets: HashMap::new() };
        for link in tree.root().find_all("Relationship") {
            let stated = |name| link.attribute(name).unwrap_or_default();
            let is_outside = stated("TargetMode") == "External";
            let target = match stated("Target") {
                address if is_outside => office_address(address),
                inside => resolve(path, inside),
            };
            if !is_outside {
                let kind = stated("Type").rsplit('/').next().unwrap_or_default().into();
                part.links.push(Link { kind, target: target.clone() });
            }
            part.targets.insert(stated("Id").into(), (target, is_outside));
        }
        Ok(part)
    }

    pub fn related(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.links.iter().filter(move |link| link.kind == kind).map(|link| link.target.as_str())
    }

    /// The first part of that kind, or an empty tree.
    pub fn related_tree(&self, kind: &str) -> Result<Tree> {
        self.related(kind).next().map_or(Ok(Tree::new()), |path| self.archive.tree_if_any(path))
    }

    /// The part that an attribute such as `r:id` points to.
    pub fn target(&self, element: Element, attribute: &str) -> Option<&str> {
        let (target, is_outside) = self.targets.get(element.prefixed_attribute(attribute)?)?;
        (!is_outside).then_some(target)
    }

    /// The address that a hyperlink's `r:id` points to.
    pub fn address(&self, link: Element) -> Option<&str> {
        let (target, is_outside) = self.targets.get(link.prefixed_attribute("id")?)?;
        is_outside.then_some(target)
    }
}

/// The `val` of a child, which is how most properties are stated.
pub fn value<'a>(element: Element<'a>, child: &str) -> Option<&'a str> {
    element.child(child)?.attribute("val")
}

pub fn number_value<T: std::str::FromStr>(element: Element, child: &str) -> Option<T> {
    value(element, child)?.parse().ok()
}

/// Of content that is stored twice, for newer and older programs, the one copy to read.
pub fn alternative(element: Element) -> Option<Element> {
    let has_text = |choice: &Element| {
        choice.descendants().any(|own| matches!(own.name(), "t" | "graphicData" | "oleObj"))
    };
    element.children_named("Choice").find(has_text).or(element.child("Fallback"))
}
