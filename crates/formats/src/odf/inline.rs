//! What stands within a paragraph of an OpenDocument file.

use super::{
    forms,
    styles::Look,
    text::{Reader, is_unread, mark_of},
};
use crate::{inline::Inline, runs::links::office_address, tree::Element};

impl<'a> Reader<'a> {
    pub(super) fn inline(&mut self, parent: Element<'a>, look: Look, inline: &mut Inline<'a>) {
        for element in parent.children() {
            let runs = &mut inline.runs;
            match element.name() {
                "soft-page-break" => self.page = self.page.map(|page| page + 1),
                "span" => self.inline(element, self.styles.look(element, look), inline),
                _ if look.is_hidden || is_unread(element) => {}
                "" => {
                    inline.push_run(&element.own_text().replace('\n', " "), look.style(), self.page)
                }
                "s" => {
                    runs.push(&" ".repeat(element.number("c").unwrap_or(1).min(80)), look.style())
                }
                "tab" => runs.push_plain("\t"),
                "line-break" => runs.push_plain("\n"),
                "a" => {
                    let start = runs.start_link();
                    self.inline(element, look, inline);
                    let address = office_address(element.attribute("href").unwrap_or_default());
                    inline.runs.end_link(start, &address);
                }
                "note" => {
                    runs.push_plain(&format!(" {}", mark_of(element)));
                    self.pending_notes.push(element);
                }
                "annotation" => self.pending_notes.push(element),
                "control" => runs.push(&format!(" {} ", self.control_text(element)), look.style()),
                "fieldmark" => runs.push_plain(forms::field_text(element)),
                "frame" => match self.formula(element) {
                    Some(formula) => runs.push_formula(&formula),
                    None => inline.floating.push(element),
                },
                "title" | "desc" if is_shape(parent) => inline.floating.push(element),
                "p" | "h" | "list" | "table" => inline.floating.push(element),
                _ => self.inline(element, look, inline),
            }
        }
    }
}

/// In text, a `title` is a field that shows the document's. In a shape it is alternative text.
fn is_shape(element: Element) -> bool {
    element.attribute("anchor-type").is_some() || element.attribute("width").is_some()
}
