//! What is settled about a page before its text is written.

use super::{boilerplate::Boilerplate, images::Parts, links, view::View};
use crate::tree::{Element, NodeId};
use std::collections::HashMap;

pub struct Page<'a> {
    pub view: &'a View<'a>,
    pub boilerplate: Option<&'a Boilerplate<'a>>,
    /// By link.
    pub addresses: HashMap<NodeId, String>,
    /// `None` for a site's search, whose results lead to the page itself. They have no use for
    /// pictures, addresses or the entries of an empty form.
    pub parts: Option<Parts<'a>>,
}

impl<'a> Page<'a> {
    pub fn of_document(
        view: &'a View,
        boilerplate: Option<&'a Boilerplate>,
        parts: Parts<'a>,
    ) -> Self {
        let mut page = Self { parts: Some(parts), ..Self::of_site(view, boilerplate) };
        let is_read = |node: Element| view.is_open(node) && !page.is_boilerplate(node);
        let is_entered = |node: Element| node.first_element().is_some() && is_read(node);
        let links =
            page.content().walk(is_entered).filter(|&node| node.name() == "a" && is_read(node));
        page.addresses = links::chosen(view, &Vec::from_iter(links));
        page
    }

    pub fn of_site(view: &'a View, boilerplate: Option<&'a Boilerplate>) -> Self {
        Self { view, boilerplate, addresses: HashMap::new(), parts: None }
    }

    pub fn is_for_site(&self) -> bool {
        self.parts.is_none()
    }

    pub fn content(&self) -> Element<'a> {
        self.boilerplate.map_or(self.view.root, |found| found.content)
    }

    pub fn is_boilerplate(&self, element: Element) -> bool {
        self.boilerplate.is_some_and(|found| found.covers(element))
    }
}
