use super::tables::{self, CellReader};
use crate::{counter::counter, inline::Inline, tree::Element, writer::Writer};
use citelet_document::{BlockKind, Result};
use std::collections::HashMap;

/// Deleted text lies in `tracked-changes`. A table of contents only repeats the headings.
const UNREAD: [&str; 6] =
    ["tracked-changes", "table-of-content", "forms", "binary-data", "ruby-text", "note-citation"];

#[derive(Default)]
pub struct Reader<'a> {
    /// Paragraph, text and list styles, by name.
    styles: HashMap<&'a str, Element<'a>>,
    pub page: Option<u32>,
    /// The style of the open lists, and the count of each.
    list_style: Option<Element<'a>>,
    counts: Vec<u32>,
    /// Where the last outermost list of each style stopped.
    last_counts: HashMap<usize, u32>,
    /// The number of a list item whose text has not begun.
    label: String,
    pending_notes: Vec<Element<'a>>,
    /// Set in cells too, whose notes wait for the table's end.
    in_note: bool,
}

fn mark_of(note: Element) -> String {
    format!("[^{}]", note.child("note-citation").map(Element::text).unwrap_or_default())
}

impl<'a> Reader<'a> {
    pub fn new(roots: [Element<'a>; 2]) -> Self {
        let all = roots.into_iter().flat_map(|root| root.walk(|node| node.name() != "body"));
        let styles = all.filter(|node| matches!(node.name(), "style" | "list-style"));
        let named = styles.filter_map(|style| Some((style.attribute("name")?, style)));
        Self { styles: named.collect(), ..Self::default() }
    }

    pub fn style_of(&self, element: Element) -> Option<Element<'a>> {
        self.styles.get(element.attribute("style-name")?).copied()
    }

    fn is_bold(&self, element: Element) -> Option<bool> {
        Some(self.style_of(element)?.child("text-properties")?.attribute("font-weight")? == "bold")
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
                tables::write(self, element, out)?;
            }
            "annotation" => self.pending_notes.push(element),
            "soft-page-break" => self.turn_page(),
            name if UNREAD.contains(&name) => {}
            _ => self.blocks(element, out)?,
        }
        if self.in_note { Ok(()) } else { self.write_notes(out) }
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
        let outer = self.list_style;
        self.list_style = self.style_of(list).or(outer);
        let (depth, key) = (self.counts.len(), self.list_style.map_or(0, |style| style.id));
        let goes_on = depth == 0
            && (list.attribute("continue-numbering") == Some("true")
                || list.attribute("continue-list").is_some());
        self.counts.push(self.last_counts.get(&key).copied().filter(|_| goes_on).unwrap_or(0));
        for item in list.children().filter(|item| !item.name().is_empty()) {
            // An item that only holds a deeper list is no new item.
            if item.name() == "list-item"
                && (item.children().any(|child| matches!(child.name(), "p" | "h"))
                    || self.counts[depth] == 0)
            {
                let first =
                    self.level_rule(depth).and_then(|rule| rule.number("start-value")).unwrap_or(1);
                self.counts[depth] = item
                    .number("start-value")
                    .unwrap_or(self.counts[depth].saturating_add(1).max(first));
                self.label = self.current_label().unwrap_or_default();
            }
            self.blocks(item, out)?;
        }
        if let Some(count) = self.counts.pop().filter(|_| depth == 0) {
            self.last_counts.insert(key, count);
        }
        self.label.clear();
        self.list_style = outer;
        Ok(())
    }

    fn level_rule(&self, depth: usize) -> Option<Element<'a>> {
        self.list_style?
            .children_named("list-level-style-number")
            .find(|rule| rule.number("level") == Some(depth + 1))
    }

    fn current_label(&self) -> Option<String> {
        let rule = self.level_rule(self.counts.len() - 1)?;
        let first = self.counts.len().saturating_sub(rule.number("display-levels").unwrap_or(1));
        let number = |depth| {
            let format = self.level_rule(depth)?.attribute("num-format")?;
            (!format.is_empty()).then(|| counter(self.counts[depth], format))
        };
        let numbers: Vec<_> = (first..self.counts.len()).filter_map(number).collect();
        let affix = |name| rule.attribute(name).unwrap_or_default();
        Some(format!("{}{}{} ", affix("num-prefix"), numbers.join("."), affix("num-suffix")))
    }

    fn paragraph(&mut self, paragraph: Element<'a>, out: &mut Writer) -> Result<()> {
        let style = self.style_of(paragraph);
        let layout = style.and_then(|style| style.child("paragraph-properties"));
        let break_before = layout.and_then(|layout| layout.attribute("break-before"));
        if break_before == Some("page") && !out.document.blocks.is_empty() {
            self.turn_page();
        }
        let mut inline = Inline::default();
        self.inline(paragraph, self.is_bold(paragraph).unwrap_or(false), &mut inline);
        out.place.page = inline.page.or(self.page);
        let parent = style.and_then(|style| style.attribute("parent-style-name"));
        let named = [paragraph.attribute("style-name"), parent];
        let text = std::mem::take(&mut self.label) + &inline.text;
        match paragraph.name() {
            _ if inline.text.trim().is_empty() => {}
            "h" => out.heading(paragraph.number("outline-level").unwrap_or(1).clamp(1, 9), &text),
            _ if named.contains(&Some("Title")) => out.title(&text),
            _ if named.contains(&Some("Preformatted_20_Text")) => {
                out.push(BlockKind::Code, 0, &text)
            }
            _ if !self.counts.is_empty() => {
                out.push(BlockKind::ListItem, self.counts.len().min(9) as u8, &text)
            }
            _ if !inline.has_plain_text => out.emphasis(&text),
            _ => out.paragraph(&text),
        }
        inline.floating.into_iter().try_for_each(|element| self.block(element, out))
    }

    fn inline(&mut self, parent: Element<'a>, is_bold: bool, inline: &mut Inline<'a>) {
        for element in parent.children() {
            match element.name() {
                "" => inline.push_run(&element.own_text().replace('\n', " "), is_bold, self.page),
                "s" => inline.text.push_str(&" ".repeat(element.number("c").unwrap_or(1).min(80))),
                "tab" => inline.text.push('\t'),
                "line-break" => inline.text.push('\n'),
                "soft-page-break" => self.turn_page(),
                "note" => {
                    inline.text.extend([" ", &mark_of(element)]);
                    self.pending_notes.push(element);
                }
                "annotation" => self.pending_notes.push(element),
                "p" | "h" | "list" | "table" | "frame" => inline.floating.push(element),
                name if UNREAD.contains(&name) => {}
                _ => self.inline(element, self.is_bold(element).unwrap_or(is_bold), inline),
            }
        }
    }
}

impl<'a> CellReader<'a> for Reader<'a> {
    fn line_of(&mut self, element: Element<'a>, out: &mut Writer) -> Result<String> {
        let was_in_note = std::mem::replace(&mut self.in_note, true);
        let line = out.line_of(|out| self.blocks(element, out));
        self.in_note = was_in_note;
        line
    }

    fn turn_page(&mut self) {
        self.page = self.page.map(|page| page + 1);
    }
}
