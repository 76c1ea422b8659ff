//! The parts of an Office Open XML file, and the links between them.

use crate::{
    archive::{Archive, resolve},
    tree::{Element, Tree},
};
use citelet_document::Result;

struct Link {
    id: String,
    /// The last word of the relationship's type, which is the same in strict and transitional files.
    kind: String,
    target: String,
}

pub struct Part<'a> {
    pub archive: &'a Archive<'a>,
    links: Vec<Link>,
}

impl<'a> Part<'a> {
    /// The empty path names the package itself.
    pub fn open(archive: &'a Archive<'a>, path: &str) -> Result<Self> {
        let name = path.rsplit('/').next().unwrap_or_default();
        let tree = archive.tree_if_any(&resolve(path, &format!("_rels/{name}.rels")))?;
        let link = |element: Element| {
            let is_inside = element.attribute("TargetMode") != Some("External");
            Some(Link {
                id: element.attribute("Id").filter(|_| is_inside)?.into(),
                kind: element.attribute("Type")?.rsplit('/').next()?.into(),
                target: resolve(path, element.attribute("Target")?),
            })
        };
        Ok(Self { archive, links: tree.root().find_all("Relationship").filter_map(link).collect() })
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
        let id = element.prefixed_attribute(attribute)?;
        self.links.iter().find(|link| link.id == id).map(|link| link.target.as_str())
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
    let has_text =
        |choice: &Element| choice.find("t").is_some() || choice.find("graphicData").is_some();
    element.children_named("Choice").find(has_text).or(element.child("Fallback"))
}
