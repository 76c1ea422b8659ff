use super::{
    boilerplate::{Boilerplate, is_hidden},
    tables,
};
use crate::{
    clean::{is_one_of, is_unspaced},
    counter::counter,
    limits,
    tree::Element,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};

const BLOCK_ELEMENTS: &str = "address article aside blockquote body caption center dd details div dl dt \
    fieldset figcaption figure footer form header hgroup hr legend main nav p section summary table \
    tbody td tfoot th thead tr";

pub fn is_block(name: &str) -> bool {
    is_one_of(name, BLOCK_ELEMENTS)
}

/// Writes the blocks in an element.
pub struct Walker<'a> {
    out: &'a mut Writer,
    boilerplate: Option<&'a Boilerplate<'a>>,
    depth: usize,
    /// The block so far, and its kind and level.
    text: String,
    style: (BlockKind, u8),
    /// The number of a list item whose text has not begun.
    marker: String,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u32>>,
}

impl<'a> Walker<'a> {
    pub fn new(
        boilerplate: Option<&'a Boilerplate<'a>>,
        depth: usize,
        out: &'a mut Writer,
    ) -> Self {
        let (text, marker, lists) = Default::default();
        Self { out, boilerplate, depth, text, style: (BlockKind::Paragraph, 0), marker, lists }
    }

    pub fn write_children(mut self, element: Element) -> Result<()> {
        self.children(element).map(|()| self.flush())
    }

    /// For an element that may itself be a heading, a list or a table.
    pub fn write_whole(mut self, element: Element) -> Result<()> {
        self.visit(element).map(|()| self.flush())
    }

    fn flush(&mut self) {
        if !self.text.trim().is_empty() {
            let text = std::mem::take(&mut self.marker) + &self.text;
            self.out.push(self.style.0, self.style.1, &text);
        }
        self.text.clear();
    }

    fn children(&mut self, element: Element) -> Result<()> {
        if self.depth >= limits::NESTING {
            // Tags that are never closed pile up in old pages. The text counts, not their shape.
            for node in element.walk(|node| !is_hidden(node)) {
                self.add_text(if node.name().is_empty() { node.own_text() } else { " " });
            }
            return Ok(());
        }
        self.depth += 1;
        element.children().try_for_each(|child| self.visit(child))?;
        self.depth -= 1;
        Ok(())
    }

    fn block(&mut self, element: Element, style: (BlockKind, u8)) -> Result<()> {
        self.flush();
        let outer = std::mem::replace(&mut self.style, style);
        self.children(element)?;
        self.flush();
        self.style = outer;
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if self.style.0 == BlockKind::Code {
            return self.text.push_str(text);
        }
        for (index, line) in text.split('\n').enumerate() {
            let joins =
                self.text.ends_with(is_unspaced) && line.trim_start().starts_with(is_unspaced);
            if index > 0 && !joins {
                self.text.push(' ');
            }
            self.text.push_str(if index > 0 { line.trim_start() } else { line });
        }
    }

    fn visit(&mut self, element: Element) -> Result<()> {
        let name = element.name();
        if name.is_empty() {
            self.add_text(element.own_text());
            return Ok(());
        }
        if is_hidden(element) || self.boilerplate.is_some_and(|found| found.covers(element)) {
            return Ok(());
        }
        match (name, self.style.0) {
            ("br", BlockKind::Paragraph) if self.text.trim_end_matches(' ').ends_with('\n') => {
                self.flush()
            }
            ("br", _) => self.text.push('\n'),
            ("img", _) => self.image(element),
            ("div" | "p" | "tr", BlockKind::Code | BlockKind::Heading) => {
                self.children(element)?;
                if !self.text.ends_with('\n') {
                    self.text.push('\n');
                }
            }
            ("a", BlockKind::Heading) if is_permalink(element) => {}
            (_, BlockKind::Code) => self.children(element)?,
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => {
                self.flush();
                if let Some(anchor) = anchor_of(element) {
                    self.out.place.anchor = Some(anchor.into());
                }
                self.block(element, (BlockKind::Heading, name.as_bytes()[1] - b'0'))?;
            }
            ("pre" | "xmp" | "listing", _) => self.block(element, (BlockKind::Code, 0))?,
            ("ul" | "ol" | "menu", _) => {
                self.lists.push((name == "ol").then(|| element.number("start").unwrap_or(1)));
                self.block(element, self.style)?;
                self.lists.pop();
            }
            ("li", _) => self.list_item(element)?,
            ("table", _) if tables::holds_data(element) => {
                self.flush();
                let depth = self.depth + 1;
                tables::write(element, self.out, |cell, out| {
                    Walker::new(None, depth, out).write_children(cell)
                })?;
            }
            _ if is_note(element) => self.block(element, (BlockKind::Note, 0))?,
            _ if is_block(name) => self.block(element, self.style)?,
            ("sup", _) if element.find("a").is_some() => {
                // A footnote's number is no part of the word before it.
                self.text.push(' ');
                self.children(element)?;
            }
            _ => self.children(element)?,
        }
        Ok(())
    }

    /// A short description names a logo or an icon; a longer one says what the picture shows.
    fn image(&mut self, element: Element) {
        let description = element.attribute("alt").unwrap_or_default();
        if description.split_whitespace().count() >= 4 {
            self.add_text(&format!(" {description} "));
        }
    }

    fn list_item(&mut self, element: Element) -> Result<()> {
        self.flush();
        if let Some(Some(next)) = self.lists.last_mut() {
            let number = element.number("value").unwrap_or(*next);
            *next = number.saturating_add(1);
            let style =
                element.parent().and_then(|list| list.attribute("type")).unwrap_or_default();
            self.marker = format!("{}. ", counter(number, style));
        }
        self.block(element, (BlockKind::ListItem, self.lists.len().clamp(1, 9) as u8))?;
        self.marker.clear();
        Ok(())
    }
}

/// The `¶` or `#` that site generators put beside a heading.
fn is_permalink(link: Element) -> bool {
    link.attribute("href").is_some_and(|target| target.starts_with('#'))
        && !link.text().contains(char::is_alphanumeric)
}

fn is_note(element: Element) -> bool {
    const KINDS: &str = "footnote endnote rearnote note doc-footnote doc-endnote";
    let kind = element.prefixed_attribute("type").or(element.attribute("role"));
    kind.is_some_and(|kind| is_one_of(kind, KINDS))
}

/// The id of a heading, of something in it, of an empty anchor before it, or of its section.
fn anchor_of(heading: Element<'_>) -> Option<&str> {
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
