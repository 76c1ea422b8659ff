//! What an element's tag and attributes say about it. Each look-up is bounded, since an element is
//! also asked on behalf of its many children.

use crate::{clean::is_one_of, tree::Element};

const MOST_ATTRIBUTES: usize = 64;
const NAMES_BYTES: usize = 1024;

pub fn attribute<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.attributes().take(MOST_ATTRIBUTES).find(|(key, _)| *key == name).map(|(_, value)| value)
}

pub fn has(element: Element, name: &str) -> bool {
    attribute(element, name).is_some()
}

/// The start of an attribute that holds names. Empty if there is none.
pub fn names<'a>(element: Element<'a>, key: &str) -> &'a str {
    attribute(element, key).map_or("", |all| &all[..all.floor_char_boundary(NAMES_BYTES)])
}

pub fn role(element: Element<'_>) -> &str {
    names(element, "role")
}

pub fn classes(element: Element<'_>) -> impl Iterator<Item = &str> {
    names(element, "class").split_ascii_whitespace()
}

/// The words of a name such as `faq-item_2` or `faqItem`.
pub fn words_of(name: &str) -> impl Iterator<Item = &str> {
    let is_joined = |&left: &u8, &right: &u8| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let words = name.as_bytes().chunk_by(is_joined).filter(|word| word[0].is_ascii_alphabetic());
    words.filter_map(|word| str::from_utf8(word).ok())
}

/// Whether its class or id has one of these words.
pub fn is_named(element: Element, list: &str) -> bool {
    let mut words = ["class", "id"].into_iter().flat_map(|key| words_of(names(element, key)));
    words.any(|word| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}

pub fn ancestors(element: Element) -> impl Iterator<Item = Element> {
    std::iter::successors(element.parent(), |above| above.parent())
}

pub fn is_within(element: Element, container: Element) -> bool {
    ancestors(element).any(|above| above.id == container.id)
}

/// The element before it, past a few comments.
pub fn previous(element: Element) -> Option<Element> {
    let is_filled = |node: &Element| !node.name().is_empty() || !node.own_text().trim().is_empty();
    element.earlier_siblings().take(6).find(is_filled).filter(|node| !node.name().is_empty())
}

/// The start of its text, enough to tell a label by.
pub fn opening_text(element: Element) -> String {
    const MOST_NODES: usize = 32;
    const MOST_BYTES: usize = 300;
    let pieces = element.walk(|node| !holds_no_text(node.name())).take(MOST_NODES);
    let pieces = pieces.map(Element::own_text);
    let text: String = pieces.map(|text| &text[..text.floor_char_boundary(MOST_BYTES)]).collect();
    crate::clean::line(&text)
}

pub fn is_heading(element: Element) -> bool {
    matches!(element.name().as_bytes(), [b'h', b'1'..=b'6'])
}

pub fn is_note(element: Element) -> bool {
    const KINDS: &str = "footnote endnote rearnote note doc-footnote doc-endnote";
    let is_kind = |key: &str| key == "role" || key.ends_with(":type");
    element.attributes().any(|(key, kind)| is_kind(key) && is_one_of(kind, KINDS))
}

#[rustfmt::skip]
pub fn is_block(name: &str) -> bool {
    matches!(
        name,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
            | "details" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer"
            | "form" | "header" | "hgroup" | "hr" | "legend" | "main" | "nav" | "p" | "section"
            | "summary" | "table" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr"
    )
}

/// Whether what is within an element of this name is no text of the page.
#[rustfmt::skip]
pub fn holds_no_text(name: &str) -> bool {
    matches!(
        name,
        "head" | "title" | "script" | "style" | "template" | "svg" | "canvas" | "iframe" | "object"
            | "select" | "datalist" | "textarea" | "audio" | "video" | "map" | "rp" | "rt"
            | "annotation" | "annotation-xml" | "progress" | "meter"
    )
}
