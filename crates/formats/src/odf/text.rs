use super::{
    forms,
    lists::Numbers,
    styles::{Look, Styles},
    tables::{self, CellReader},
};
use crate::{archive::Archive, inline::Inline, pictures, tree::Element, writer::Writer};
use citelet_document::{BlockKind, Result};
use std::collections::HashMap;

#[derive(Default)]
pub struct Reader<'a> {
    pub archive: Option<&'a Archive<'a>>,
    /// That of the embedded object being read, and how many objects lie around it.
    pub folder: String,
    pub depth: u32,
    pub styles: Styles<'a>,
    /// That of the cell or shape around the paragraphs being read.
    pub look: Look,
    pub page: Option<u32>,
    /// By their ids.
    controls: HashMap<&'a str, Element<'a>>,
    /// By a cell's style, and whether its sheet is white.
    cell_looks: HashMap<(&'a str, bool), Look>,
    list: Numbers<'a>,
    outline: Numbers<'a>,
    /// Where the last outermost list of each style stopped.
    last_counts: HashMap<usize, u32>,
    /// The number of a list item whose text has not begun.
    label: String,
    pub pending_notes: Vec<Element<'a>>,
    /// Set in cells too, whose notes wait for the table's end.
    in_note: bool,
}

pub fn mark_of(note: Element) -> String {
    format!("[^{}]", note.child("note-citation").map(Element::text).unwrap_or_default())
}

/// Deleted text lies in `tracked-changes`. A table of contents only repeats the headings.
pub fn is_unread(element: Element) -> bool {
    match element.name() {
        "tracked-changes" | "table-of-content" | "forms" | "binary-data" | "ruby-text"
        | "note-citation" => true,
        // Some programs store a list's number too.
        "number" => true,
        "section" => {
            element.attribute("display") == Some("none")
                || element.attribute("is-hidden") == Some("true")
        }
        "hidden-text" | "hidden-paragraph" => element.attribute("is-hidden") == Some("true"),
        _ => false,
    }
}

impl<'a> Reader<'a> {
    pub fn new(roots: [Element<'a>; 2]) -> Self {
        let styles = Styles::new(roots);
        let outline = Numbers { style: styles.outline, counts: Vec::new() };
        Self { styles, outline, ..Self::default() }
    }

    pub fn style_of(&self, element: Element) -> Option<Element<'a>> {
        self.styles.of(element)
    }

    pub fn control_text(&self, shape: Element) -> String {
        let control = shape.attribute("control").and_then(|id| self.controls.get(id));
        control.copied().map(forms::control_text).unwrap_or_default()
    }

    pub fn blocks(&mut self, parent: Element<'a>, out: &mut Writer) -> Result<()> {
        parent.children().try_for_each(|child| self.block(child, out))
    }

    pub fn block(&mut self, element: Element<'a>, out: &mut Writer) -> Result<()> {
        match element.name() {
            "p" | "h" => self.paragraph(element, out)?,
            "list" => self.list(element, out)?,
            "table" => {
                out.place.page = self.page;
                self.off_paper(|reader| tables::write(reader, element, out))?;
            }
            "frame" => self.off_paper(|reader| reader.frame(element, out))?,
            "title" | "desc" => {
                out.paragraph(&pictures::description(&element.text()).unwrap_or_default())
            }
            "control" => out.paragraph(&self.control_text(element)),
            "forms" => {
                let controls = element.descendants();
                self.controls.extend(controls.filter_map(|own| Some((own.attribute("id")?, own))));
            }
            "annotation" => self.pending_notes.push(element),
            "soft-page-break" => self.turn_page(),
            _ if is_unread(element) => {}
            _ => self.blocks(element, out)?,
        }
        if self.in_note { Ok(()) } else { self.write_notes(out) }
    }

    /// A cell or a frame may have any colour.
    fn off_paper(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let around = std::mem::take(&mut self.look);
        let outcome = read(self);
        self.look = around;
        outcome
    }

    pub fn write_notes(&mut self, out: &mut Writer) -> Result<()> {
        for note in std::mem::take(&mut self.pending_notes) {
            let text = self.line_of(note, out)?;
            let author = note.child("creator").map(Element::text).unwrap_or_default();
            match note.name() {
                "note" => out.note(&format!("{} {text}", mark_of(note))),
                _ => out.comment(&author, &text),
            }
        }
        Ok(())
    }

    fn list(&mut self, list: Element<'a>, out: &mut Writer) -> Result<()> {
        let outer = self.list.style;
        self.list.style = self.style_of(list).or(outer);
        let (depth, key) = (self.list.counts.len(), self.list.style.map_or(0, |style| style.id));
        let goes_on = depth == 0
            && (list.attribute("continue-numbering") == Some("true")
                || list.attribute("continue-list").is_some());
        self.list.counts.push(self.last_counts.get(&key).copied().filter(|_| goes_on).unwrap_or(0));
        for item in list.children().filter(|item| !item.name().is_empty()) {
            // An item that only holds a deeper list is no new item.
            if item.name() == "list-item"
                && (item.children().any(|child| matches!(child.name(), "p" | "h"))
                    || self.list.counts[depth] == 0)
            {
                self.label = self.list.next(item);
            }
            self.blocks(item, out)?;
        }
        if let Some(count) = self.list.counts.pop().filter(|_| depth == 0) {
            self.last_counts.insert(key, count);
        }
        self.label.clear();
        self.list.style = outer;
        Ok(())
    }

    /// Counts a heading that is in no list, and returns its number.
    fn heading_label(&mut self, heading: Element, level: u8) -> String {
        let own_list =
            self.styles.lineage(heading).find_map(|own| own.attribute("list-style-name"));
        if heading.attribute("is-list-header") == Some("true") || own_list == Some("") {
            return String::new();
        }
        self.outline.counts.resize(level.into(), 0);
        self.outline.next(heading)
    }

    fn paragraph(&mut self, paragraph: Element<'a>, out: &mut Writer) -> Result<()> {
        let style = self.style_of(paragraph);
        let layout = style.and_then(|style| style.child("paragraph-properties"));
        let break_before = layout.and_then(|layout| layout.attribute("break-before"));
        if break_before == Some("page") && !out.document.blocks.is_empty() {
            self.turn_page();
        }
        let mut inline = Inline::default();
        self.inline(paragraph, self.styles.look(paragraph, self.look), &mut inline);
        out.place.page = inline.page.or(self.page);
        let parent = style.and_then(|style| style.attribute("parent-style-name"));
        let named = [paragraph.attribute("style-name"), parent];
        let level = paragraph.number("outline-level").unwrap_or(1).clamp(1, 9);
        if paragraph.name() == "h" && self.list.counts.is_empty() {
            self.label = self.heading_label(paragraph, level);
        }
        let is_shown =
            !inline.runs.is_blank() && !paragraph.children_named("hidden-paragraph").any(is_unread);
        let is_all_bold = inline.runs.is_all_bold();
        let text = std::mem::take(&mut self.label) + &inline.runs.finish();
        match paragraph.name() {
            _ if !is_shown => {}
            "h" => out.heading(level, &text),
            _ if named.contains(&Some("Title")) => out.title(&text),
            _ if named.contains(&Some("Preformatted_20_Text")) => {
                out.push(BlockKind::Code, 0, &text)
            }
            _ if !self.list.counts.is_empty() => {
                out.push(BlockKind::ListItem, self.list.counts.len().min(9) as u8, &text)
            }
            _ if ["Table", "Caption", "caption"].iter().any(|&own| named.contains(&Some(own))) => {
                out.caption(&text)
            }
            _ if is_all_bold => out.emphasis(&text),
            _ => out.paragraph(&text),
        }
        let mut floating = inline.floating.into_iter();
        self.off_paper(|reader| floating.try_for_each(|element| reader.block(element, out)))
    }
}

impl<'a> CellReader<'a> for Reader<'a> {
    fn line_of(&mut self, element: Element<'a>, out: &mut Writer) -> Result<String> {
        let was_in_note = std::mem::replace(&mut self.in_note, true);
        let around = self.look;
        self.look = self.styles.look(element, Look::default());
        let line = out.line_of(|out| self.blocks(element, out));
        self.look = around;
        self.in_note = was_in_note;
        line
    }

    fn line_in_style(
        &mut self,
        parts: &[Element<'a>],
        style: &'a str,
        out: &mut Writer,
    ) -> Result<String> {
        let around = (self.look, self.in_note);
        let look = self.cell_looks.entry((style, self.look.is_on_paper));
        (self.look, self.in_note) =
            (*look.or_insert_with(|| self.styles.look_of(style, around.0)), true);
        let line = out.line_of(|out| parts.iter().try_for_each(|part| self.block(*part, out)));
        (self.look, self.in_note) = around;
        line
    }

    fn turn_page(&mut self) {
        self.page = self.page.map(|page| page + 1);
    }
}
