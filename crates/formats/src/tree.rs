//! One tree for XML and HTML. It lives in a flat list, so no depth can overflow the stack.

use html5ever::{LocalName, tendril::StrTendril};

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

#[derive(Default)]
pub struct Node {
    /// Without its namespace prefix. Empty for text.
    pub name: LocalName,
    /// The copies of an element that HTML's rules make share their values.
    pub attributes: Vec<(LocalName, StrTendril)>,
    pub text: String,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
}

pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    pub fn new() -> Self {
        Self { nodes: vec![Node { name: "#root".into(), ..Node::default() }] }
    }

    pub fn root(&self) -> Element<'_> {
        Element { tree: self, id: ROOT }
    }

    pub fn create(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn append(&mut self, parent: NodeId, child: NodeId) {
        self.nodes[child].parent = Some(parent);
        self.nodes[parent].children.push(child);
    }

    pub fn append_text(&mut self, parent: NodeId, text: &str) {
        match self.nodes[parent].children.last() {
            Some(&last) if self.nodes[last].name.is_empty() => self.nodes[last].text.push_str(text),
            _ => {
                let child = self.create(Node { text: text.into(), ..Node::default() });
                self.append(parent, child);
            }
        }
    }
}

/// An element, or a piece of text, whose name is empty.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree,
    pub id: NodeId,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.id]
    }

    pub fn name(self) -> &'a str {
        &self.node().name
    }

    pub fn own_text(self) -> &'a str {
        &self.node().text
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.node().attributes.iter().map(|(key, value)| (&**key, &**value))
    }

    /// The attribute of that name, with or without a prefix.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let exact = self.attributes().find(|&(key, _)| key == name);
        exact.map(|(_, value)| value).or_else(|| self.prefixed_attribute(name))
    }

    pub fn prefixed_attribute(self, name: &str) -> Option<&'a str> {
        let matches = |key: &str| key.strip_suffix(name).is_some_and(|rest| rest.ends_with(':'));
        self.attributes().find(|(key, _)| matches(key)).map(|(_, value)| value)
    }

    pub fn number<T: std::str::FromStr>(self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    pub fn parent(self) -> Option<Self> {
        self.node().parent.map(|id| Self { id, ..self })
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.node().children.iter().map(move |&id| Self { id, ..self })
    }

    /// Nearest first.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Self> {
        let all = self.parent().map_or(&[][..], |parent| &parent.node().children);
        // Siblings are in the order of their making, unless the parser has moved one.
        let own =
            all.binary_search(&self.id).ok().or_else(|| all.iter().position(|&id| id == self.id));
        all[..own.unwrap_or(0)].iter().rev().map(move |&id| Self { id, ..self })
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn first_element(self) -> Option<Self> {
        self.children().find(|child| !child.name().is_empty())
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// This node and all below it in document order, without what is below those not `entered`.
    pub fn walk(self, entered: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            if next.id == self.id || entered(next) {
                pending.extend(next.children().rev());
            }
            Some(next)
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk(|_| true).skip(1)
    }

    /// The elements of that name below this one, but not those within each other.
    pub fn find_all(self, name: &str) -> impl Iterator<Item = Self> {
        self.walk(move |node| node.name() != name).skip(1).filter(move |node| node.name() == name)
    }

    pub fn find(self, name: &str) -> Option<Self> {
        self.find_all(name).next()
    }

    pub fn text(self) -> String {
        self.walk(|_| true).map(Self::own_text).collect()
    }
}
