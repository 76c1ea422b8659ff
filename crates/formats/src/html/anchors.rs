//! The ids by which a citation leads to a heading.

use crate::tree::Element;

/// The `¶` or `#` that site generators put beside a heading.
pub fn is_permalink(link: Element) -> bool {
    link.attribute("href").is_some_and(|target| target.starts_with('#'))
        && !link.text().contains(char::is_alphanumeric)
}

/// The id of a heading, of something in it, of an empty anchor before it, or of its section.
pub fn anchor_of(heading: Element<'_>) -> Option<&str> {
    fn id(element: Element<'_>) -> Option<&str> {
        let name = || element.attribute("name").filter(|_| element.name() == "a");
        element.attribute("id").or_else(name).filter(|id| !id.is_empty())
    }
    heading.walk(|_| true).filter(|node| node.name() != "button").find_map(id).or_else(|| {
        let parent = heading.parent()?;
        let is_blank = |node: &Element| node.name().is_empty() && node.own_text().trim().is_empty();
        match heading.earlier_siblings().find(|node| !is_blank(node)) {
            Some(previous) if previous.children().next().is_none() => id(previous),
            Some(_) => None,
            None if parent.name() == "header" => id(parent).or_else(|| id(parent.parent()?)),
            None => id(parent),
        }
    })
}

/// The `[source]` beside a signature.
pub fn is_source_link(link: Element) -> bool {
    link.text().trim() == "[source]"
}

/// The full name of what a signature defines, as `shapes.Circle.area` for `area(unit="cm")`.
pub fn defined_name(term: Element<'_>) -> Option<&str> {
    let id = term.attribute("id")?;
    let (own, text) = (id.rsplit('.').next()?, term.text());
    let is_signature = id.contains('.') || text.contains('(');
    (is_signature && !own.is_empty() && text.contains(own)).then_some(id)
}
