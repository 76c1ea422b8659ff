//! Bounds how many elements are open while a page is parsed. The standard's algorithm looks through
//! them all at each tag, and opens each unclosed `<font>` again in every later paragraph.

use super::markup::is_block;
use crate::clean::is_one_of;
use html5ever::{
    LocalName, local_name,
    tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::{Tracer, TreeBuilder, TreeSink},
};
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

/// Deeper than this, only the elements that shape the text are opened.
const MOST_WRAPPERS: usize = 160;
const MOST_OPEN: usize = 240;
/// The parser holds each twice, so this is a dozen within each other.
const MOST_FORMATTING: usize = 24;
/// A formatting element is copied with its attributes.
const MOST_ATTRIBUTES: usize = 16;
const MOST_ATTRIBUTE_BYTES: usize = 2048;

/// These hold no elements, and left out, their content would be read as markup.
const LEAVES: &str =
    "br hr img iframe meta noembed noframes plaintext script style textarea title xmp";
const SHAPING: &str = "h1 h2 h3 h4 h5 h6 li p pre table td th tr";

/// Stands between the tokenizer and the tree builder, and drops the tags that would go too deep.
pub struct Shallow<Sink: TreeSink> {
    pub builder: TreeBuilder<Sink::Handle, Sink>,
    name_of: fn(&Sink::Handle) -> &str,
    /// At most so many are open, and so many of those are formatting.
    bound: Cell<(usize, usize)>,
    /// How many end tags of each name belong to start tags that were dropped.
    dropped: RefCell<HashMap<LocalName, usize>>,
}

impl<Sink: TreeSink> Shallow<Sink> {
    pub fn new(
        builder: TreeBuilder<Sink::Handle, Sink>,
        name_of: fn(&Sink::Handle) -> &str,
    ) -> Self {
        Self { builder, name_of, bound: Cell::default(), dropped: RefCell::default() }
    }

    fn has_room_for(&self, name: &str) -> bool {
        let is_formatting = is_formatting(name);
        let fits = |(open, formatting)| {
            // A link closes the one before it.
            (!is_formatting || name == "a" || formatting < MOST_FORMATTING)
                && (open < MOST_WRAPPERS
                    || (open < MOST_OPEN && is_one_of(name, SHAPING))
                    || (is_one_of(name, LEAVES) && !self.is_in_svg_or_math()))
        };
        if !fits(self.bound.get()) {
            let counter = Counter { name_of: self.name_of, counts: Cell::default() };
            self.builder.trace_handles(&counter);
            self.bound.set(counter.counts.get());
        }
        let (open, formatting) = self.bound.get();
        let has_room = fits((open, formatting));
        if has_room {
            // A cell also opens its row and the table's body.
            self.bound.set((open + 3, formatting + 2 * usize::from(is_formatting)));
        }
        has_room
    }

    /// There, elements of any name may hold others.
    fn is_in_svg_or_math(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn passes(&self, tag: &Tag) -> bool {
        let mut dropped = self.dropped.borrow_mut();
        match tag.kind {
            TagKind::StartTag if self.has_room_for(&tag.name) => {
                // Its own end tag must not be taken for a dropped one's.
                dropped.remove(&tag.name);
                true
            }
            TagKind::StartTag => {
                *dropped.entry(tag.name.clone()).or_default() += 1;
                false
            }
            TagKind::EndTag => {
                let waiting = dropped.get_mut(&tag.name).filter(|count| **count > 0);
                waiting.map(|count| *count -= 1).is_none()
            }
        }
    }
}

impl<Sink: TreeSink> TokenSink for Shallow<Sink> {
    type Handle = Sink::Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Self::Handle> {
        let Token::TagToken(mut tag) = token else {
            return self.builder.process_token(token, line);
        };
        if !self.passes(&tag) {
            if !is_block(&tag.name) && !is_one_of(&tag.name, SHAPING) {
                return TokenSinkResult::Continue;
            }
            // An empty paragraph keeps the text on its two sides apart.
            tag = Tag { kind: TagKind::EndTag, name: local_name!("p"), attrs: Vec::new(), ..tag };
        } else if is_formatting(&tag.name) {
            tag.attrs.retain(|attribute| attribute.value.len() <= MOST_ATTRIBUTE_BYTES);
            tag.attrs.truncate(MOST_ATTRIBUTES);
        }
        self.builder.process_token(Token::TagToken(tag), line)
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.is_in_svg_or_math()
    }
}

fn is_formatting(name: &str) -> bool {
    matches!(
        name,
        "a" | "b"
            | "big"
            | "code"
            | "em"
            | "font"
            | "i"
            | "nobr"
            | "s"
            | "small"
            | "strike"
            | "strong"
            | "tt"
            | "u"
    )
}

struct Counter<Handle> {
    name_of: fn(&Handle) -> &str,
    counts: Cell<(usize, usize)>,
}

impl<Handle> Tracer for Counter<Handle> {
    type Handle = Handle;

    fn trace_handle(&self, handle: &Handle) {
        let (open, formatting) = self.counts.get();
        self.counts
            .set((open + 1, formatting + usize::from(is_formatting((self.name_of)(handle)))));
    }
}
