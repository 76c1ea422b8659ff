//! Builds our tree as a browser would, through html5ever.

use super::nesting::Shallow;
use crate::tree::{Node, NodeId, ROOT, Tree};
use html5ever::{
    Attribute, QualName, TokenizerResult, local_name, ns,
    tendril::StrTendril,
    tokenizer::{BufferQueue, Tokenizer},
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeBuilder, TreeBuilderOpts, TreeSink},
};
use std::{borrow::Cow, cell::RefCell};

pub fn parse(source: &str) -> Tree {
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let builder = TreeBuilder::new(Sink(RefCell::new(Tree::new())), options);
    let builder = Shallow::new(builder, |handle: &Handle| &handle.name.local);
    let (tokenizer, input) = (Tokenizer::new(builder, Default::default()), BufferQueue::default());
    input.push_back(source.into());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink.builder.sink.finish()
}

struct Sink(RefCell<Tree>);

#[derive(Clone)]
struct Handle {
    id: NodeId,
    name: QualName,
}

fn unnamed(id: NodeId) -> Handle {
    Handle { id, name: QualName::new(None, ns!(), local_name!("")) }
}

fn pair(attribute: Attribute) -> (html5ever::LocalName, StrTendril) {
    (attribute.name.local, attribute.value)
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = Tree;
    type ElemName<'a> = &'a QualName;

    fn finish(self) -> Tree {
        self.0.into_inner()
    }

    fn get_document(&self) -> Handle {
        unnamed(ROOT)
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> &'a QualName {
        &target.name
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        _: ElementFlags,
    ) -> Handle {
        let attributes = attributes.into_iter().map(pair).collect();
        let node = Node { name: name.local.clone(), attributes, ..Node::default() };
        Handle { id: self.0.borrow_mut().create(node), name }
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        unnamed(self.0.borrow_mut().create(Node::default()))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        match child {
            NodeOrText::AppendNode(node) => self.0.borrow_mut().append(parent.id, node.id),
            NodeOrText::AppendText(text) => self.0.borrow_mut().append_text(parent.id, &text),
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let has_parent = self.0.borrow().nodes[element.id].parent.is_some();
        if has_parent {
            self.append_before_sibling(element, child)
        } else {
            self.append(previous, child)
        }
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let id = match child {
            NodeOrText::AppendNode(node) => {
                self.remove_from_parent(&node);
                node.id
            }
            NodeOrText::AppendText(text) => {
                self.0.borrow_mut().create(Node { text: text.into(), ..Node::default() })
            }
        };
        let nodes = &mut self.0.borrow_mut().nodes;
        let Some(parent) = nodes[sibling.id].parent else { return };
        let position = nodes[parent].children.iter().rposition(|&child| child == sibling.id);
        nodes[parent].children.insert(position.unwrap_or(0), id);
        nodes[id].parent = Some(parent);
    }

    fn add_attrs_if_missing(&self, target: &Handle, attributes: Vec<Attribute>) {
        self.0.borrow_mut().nodes[target.id].attributes.extend(attributes.into_iter().map(pair));
    }

    fn remove_from_parent(&self, target: &Handle) {
        let nodes = &mut self.0.borrow_mut().nodes;
        if let Some(parent) = nodes[target.id].parent.take() {
            let siblings = &mut nodes[parent].children;
            // From the end, where the parser works.
            if let Some(position) = siblings.iter().rposition(|&child| child == target.id) {
                siblings.remove(position);
            }
        }
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut tree = self.0.borrow_mut();
        for child in std::mem::take(&mut tree.nodes[node.id].children) {
            tree.append(new_parent.id, child);
        }
    }

    fn get_template_contents(&self, target: &Handle) -> Handle {
        target.clone()
    }

    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        a.id == b.id
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
}
