//! RTF spells Office Math with a group for each element, so it is rebuilt as a tree and read as that.

use crate::{
    office_math,
    tree::{Node, NodeId, Tree},
};

pub struct Math(Tree);

impl Math {
    pub fn new() -> Self {
        Self(Tree::new())
    }

    pub fn open(&mut self, parent: NodeId, name: &str) -> NodeId {
        let is_property = self.0.nodes[parent].name.ends_with("Pr");
        let attributes = Vec::from_iter(is_property.then(|| ("val".into(), "".into())));
        let node = self.0.create(Node { name: name.into(), attributes, ..Node::default() });
        self.0.append(parent, node);
        node
    }

    pub fn add(&mut self, node: NodeId, text: &str) {
        if let Some((_, value)) = self.0.nodes[node].attributes.first_mut() {
            return value.push_slice(text.trim());
        }
        let run = self.open(node, "t");
        self.0.append_text(run, text);
    }

    pub fn text(&self) -> String {
        office_math::text(self.0.root())
    }
}
