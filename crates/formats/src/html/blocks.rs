use super::{
    anchors::{anchor_of, defined_name, is_permalink, is_source_link},
    controls,
    css::Target,
    formulas, images,
    line::{Gap, Line},
    looks::{Flow, Look, Presence},
    markup::{has, holds_no_text, is_heading, is_note, names, previous},
    page::Page,
    stand_ins, tables,
};
use crate::{
    limits,
    runs::{Script, Style},
    tree::Element,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};

/// Writes the blocks in an element.
pub struct Walker<'a> {
    page: &'a Page<'a>,
    out: &'a mut Writer,
    depth: usize,
    in_cell: bool,
    /// The block so far, and its kind and level.
    line: Line,
    style: (BlockKind, u8),
    /// How many lines have been ended.
    ended: usize,
    /// The number of a list item whose text has not begun.
    marker: &'a str,
    lists: usize,
    /// Of the last heading, and one more for each definition list that has been entered since.
    level: u8,
    is_in_term: bool,
    /// The descriptions of the pictures in a heading, which are no part of its name.
    after_heading: Vec<String>,
}

impl<'a> Walker<'a> {
    pub fn new(page: &'a Page<'a>, out: &'a mut Writer) -> Self {
        let (depth, in_cell, line, ended, marker, lists, after_heading) = Default::default();
        let (style, level, is_in_term) = ((BlockKind::Paragraph, 0), 1, false);
        Self {
            page,
            out,
            depth,
            in_cell,
            line,
            style,
            ended,
            marker,
            lists,
            level,
            is_in_term,
            after_heading,
        }
    }

    /// For an element that may itself be a heading, a list or a table.
    pub fn write(mut self, element: Element) -> Result<()> {
        self.element(element).map(|()| self.flush())
    }

    fn flush(&mut self) {
        self.ended += 1;
        if let Some(text) = std::mem::take(&mut self.line).finish() {
            let (kind, level) = self.style;
            match std::mem::take(&mut self.marker) {
                "" => self.out.push(kind, level, &text),
                marker if marker.ends_with('、') => {
                    self.out.push(kind, level, &[marker, text.trim_start()].concat())
                }
                marker => self.out.push(kind, level, &[marker, " ", text.trim_start()].concat()),
            }
        }
        self.after_heading.drain(..).for_each(|text| self.out.paragraph(&text));
    }

    fn add_text(&mut self, text: &str, look: &Look) {
        match self.style.0 == BlockKind::Code || look.keeps_lines {
            true => self.line.push(text, look.style),
            false => self.line.push_wrapped(text, look.style),
        }
    }

    fn children(&mut self, element: Element) -> Result<()> {
        let view = self.page.view;
        let look = view.look(element);
        if self.depth >= limits::NESTING {
            // Tags that are never closed pile up in old pages. The text counts, not their shape.
            for node in element.walk(|node| view.is_open(node)) {
                self.add_text(if node.name().is_empty() { node.own_text() } else { " " }, look);
            }
            return Ok(());
        }
        if let Some(tick) = controls::drawn_tick(element) {
            self.line.push_apart(tick, look.style);
            if look.size == 0 {
                return Ok(());
            }
        }
        if element.name() != "li" {
            self.add_generated(element, Target::Before);
        }
        self.depth += 1;
        for child in element.children() {
            match child.name() {
                "" => self.add_text(child.own_text(), look),
                _ => self.visit(child)?,
            }
        }
        self.depth -= 1;
        self.add_generated(element, Target::After);
        Ok(())
    }

    /// In code, it numbers the lines.
    fn add_generated(&mut self, element: Element, target: Target) {
        let view = self.page.view;
        if let Some(text) =
            view.generated(element, target).filter(|_| self.style.0 != BlockKind::Code)
        {
            self.line.push_apart(text, view.look(element).style);
        }
    }

    fn block(&mut self, element: Element, style: (BlockKind, u8)) -> Result<()> {
        self.flush();
        let outer = std::mem::replace(&mut self.style, style);
        self.children(element)?;
        self.flush();
        self.style = outer;
        Ok(())
    }

    fn visit(&mut self, element: Element) -> Result<()> {
        let view = self.page.view;
        if view.look(element).presence == Presence::Blank {
            self.line.leave(Gap::Space);
        }
        let is_read_with_panel = |panel| view.panels.tab_of(panel).is_some();
        if !view.is_shown(element)
            || (!self.in_cell && self.page.is_boilerplate(element))
            || view.panels.opened_by(element).is_some_and(is_read_with_panel)
        {
            return Ok(());
        }
        if let Some(tab) = view.panels.tab_of(element).filter(|&tab| view.is_shown(tab)) {
            self.flush();
            self.element(tab)?;
            self.flush();
        }
        self.element(element)
    }

    fn element(&mut self, element: Element) -> Result<()> {
        let (name, look) = (element.name(), self.page.view.look(element));
        if self.stand_in(element, look) || holds_no_text(name) {
            return Ok(());
        }
        let is_block = !matches!(look.flow, Flow::Inline | Flow::Apart | Flow::Lines);
        match (name, self.style.0) {
            ("br", BlockKind::Paragraph) if self.line.is_after_break => self.flush(),
            ("br", _) => self.line.push_break(),
            ("a", BlockKind::Heading) if is_permalink(element) => {}
            ("div" | "p" | "tr", BlockKind::Code | BlockKind::Heading) if is_block => {
                self.spaced(element, Gap::Line)?
            }
            (_, BlockKind::Code) if look.flow == Flow::Lines => self.spaced(element, Gap::Line)?,
            (_, BlockKind::Code) => self.children(element)?,
            _ if is_heading(element) => {
                self.flush();
                let anchor = anchor_of(element);
                if anchor.is_some() || self.page.is_for_site() {
                    self.out.place.anchor = anchor.map(String::from);
                }
                self.level = name.as_bytes()[1] - b'0';
                self.block(element, (BlockKind::Heading, self.level))?;
            }
            ("dl", _)
                if self.page.is_for_site() && look.flow == Flow::Block && !is_note(element) =>
            {
                self.level = self.level.saturating_add(1);
                self.block(element, self.style)?;
                self.level = self.level.saturating_sub(1);
            }
            ("dt", _) if self.page.is_for_site() && !self.in_cell && has(element, "id") => {
                self.definition(element)?
            }
            ("a", _) if self.is_in_term && (is_permalink(element) || is_source_link(element)) => {}
            ("pre" | "xmp" | "listing", _) => self.block(element, (BlockKind::Code, 0))?,
            ("ul" | "ol" | "menu", _) => {
                self.lists += 1;
                self.block(element, self.style)?;
                self.lists -= 1;
            }
            ("li", _) => {
                self.flush();
                self.marker = self.page.view.generated(element, Target::Before).unwrap_or_default();
                self.block(element, (BlockKind::ListItem, self.lists.clamp(1, 9) as u8))?;
                self.marker = "";
            }
            _ if look.flow == Flow::Table && tables::holds_data(self.page.view, element) => {
                self.flush();
                let (page, depth) = (self.page, self.depth + 1);
                tables::write(page.view, element, self.out, &|cell, out| {
                    Walker { depth, in_cell: true, ..Walker::new(page, out) }.write(cell)
                })?;
            }
            ("figcaption", _) if !self.in_cell && tables::is_caption(self.page.view, element) => {}
            _ if is_note(element) => self.block(element, (BlockKind::Note, 0))?,
            ("a", _) if self.page.addresses.contains_key(&element.id) => {
                self.link(element, look)?
            }
            _ if is_block => self.block(element, self.style)?,
            _ => self.inline(element, look)?,
        }
        Ok(())
    }

    /// A term that can be linked to, such as a function on a reference page, begins a section.
    fn definition(&mut self, term: Element) -> Result<()> {
        self.flush();
        self.out.place.anchor = term.attribute("id").map(String::from);
        let mut style = (BlockKind::Heading, self.level.max(2));
        if let Some(name) = defined_name(term) {
            self.out.heading(style.1, name);
            style = (BlockKind::Paragraph, 0);
        }
        self.is_in_term = true;
        self.block(term, style).map(|()| self.is_in_term = false)
    }

    fn inline(&mut self, element: Element, look: &Look) -> Result<()> {
        let view = self.page.view;
        let around = element.parent().map_or(Script::Normal, |own| view.look(own).style.script);
        if around != Script::Normal && matches!(element.name(), "sup" | "sub") && look.size > 0 {
            let is_alone = element.parent().is_some_and(|own| view.look(own).size == look.size);
            // A power of a power, since nothing can be raised twice.
            let sign = if look.style.script == Script::Raised { "^" } else { "_" };
            self.line.push(if is_alone { "" } else { sign }, look.style);
        }
        let class = names(element, "class");
        let is_other_kind = |before: Element| names(before, "class") != class;
        let gap = match look.flow {
            Flow::Lines => Gap::Line,
            _ if look.style.script != Script::Normal => Gap::None,
            // One letter is a drop cap, or part of an animated word.
            Flow::Apart if look.size <= 1 && element.name() != "label" => Gap::Possible,
            Flow::Apart => Gap::Space,
            _ if look.presence == Presence::Label => Gap::Space,
            _ if view.is_styled_elsewhere && previous(element).is_some_and(is_other_kind) => {
                self.line.leave(Gap::Possible);
                Gap::None
            }
            _ => Gap::None,
        };
        self.spaced(element, gap)
    }

    fn spaced(&mut self, element: Element, gap: Gap) -> Result<()> {
        self.line.leave(gap);
        self.children(element)?;
        self.line.leave(gap);
        Ok(())
    }

    fn link(&mut self, link: Element, look: &Look) -> Result<()> {
        let (mut start, ended) = (self.line.start_link(), self.ended);
        self.inline(link, look)?;
        // Its label was blocks of their own.
        if self.ended != ended {
            start = self.line.start_link();
            self.line.push_apart("Link", Style::default());
        }
        self.line.end_link(start, &self.page.addresses[&link.id]);
        Ok(())
    }

    /// Writes the element if it is a formula, a picture, an icon or a control.
    fn stand_in(&mut self, element: Element, look: &Look) -> bool {
        if let Some(formula) = formulas::shown(element) {
            self.line.leave(Gap::Possible);
            self.line.push(&formula, Style { font: Default::default(), ..look.style });
            self.line.leave(Gap::Space);
            return true;
        }
        if let Some(parts) = self.page.parts {
            let found = images::within(element).filter_map(|image| images::pixels(image, parts));
            found.for_each(|(source, size)| self.out.picture(source, size));
        }
        let has_content = self.page.view.generated(element, Target::Before).is_some();
        let text = stand_ins::text(self.page, element, self.in_cell);
        let Some(text) = text.filter(|_| !has_content || look.size > 0) else { return false };
        let is_description = element.name() == "img" && text.chars().count() > 1;
        if is_description
            && self.style.0 == BlockKind::Heading
            && images::is_beside_name(self.page.view, element)
        {
            self.after_heading.push(text);
        } else if element.name() == "img"
            && !is_description
            && text.starts_with(char::is_alphabetic)
        {
            // A drawn initial.
            self.line.push(&text, look.style);
        } else if !text.is_empty() {
            self.line.push_apart(&text, look.style);
        }
        true
    }
}
