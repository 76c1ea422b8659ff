//! What stands within a paragraph of a Word file.

use super::{
    formatting::{Formatting, is_on},
    reader::Reader,
};
use crate::{
    inline::Inline,
    office::package::{alternative, number_value},
    office_math,
    ole::equations,
    runs::{Font, fields::Field},
    tree::Element,
};

impl<'a> Reader<'a> {
    pub(super) fn inline(
        &mut self,
        parent: Element<'a>,
        formatting: Formatting,
        inline: &mut Inline<'a>,
    ) {
        for element in parent.children() {
            let runs = &mut inline.runs;
            match element.name() {
                "r" => {
                    let own = self.styles.run_formatting(element).over(formatting);
                    if !own.is_hidden() {
                        self.inline(element, own, inline);
                    }
                }
                "t" => {
                    let text = element.text();
                    inline.push_run(&text, formatting.style(&text), self.page);
                }
                "sym" => {
                    let code = element
                        .attribute("char")
                        .and_then(|code| u32::from_str_radix(code, 16).ok());
                    let text = String::from_iter(code.and_then(char::from_u32));
                    let mut style = formatting.style(&text);
                    style.font = Font::named(element.attribute("font").unwrap_or_default());
                    inline.push_run(&text, style, self.page);
                }
                "oMath" | "oMathPara" => runs.push_formula(&office_math::text(element)),
                "tab" | "ptab" => runs.push_plain("\t"),
                "br" | "cr" => runs.push_plain("\n"),
                "noBreakHyphen" => runs.push("-", formatting.style("-")),
                "lastRenderedPageBreak" => self.page = self.page.map(|page| page + 1),
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    self.refer(element, inline)
                }
                "hyperlink" | "fldSimple" => {
                    let start = runs.start_link();
                    self.inline(element, formatting, inline);
                    let part = element
                        .attribute("anchor")
                        .map_or(String::new(), |part| format!("#{part}"));
                    if let Some(address) = self.part.address(element) {
                        inline.runs.end_link(start, &(address.to_owned() + &part));
                    }
                    let instruction = element.attribute("instr").unwrap_or_default().into();
                    Field { instruction, result: Some(start), ..Field::default() }
                        .end(&mut inline.runs);
                }
                "instrText" => inline
                    .fields
                    .last_mut()
                    .into_iter()
                    .for_each(|field| field.instruction += &element.text()),
                "fldChar" => match element.attribute("fldCharType") {
                    Some("begin") => inline.fields.push(form_field(element)),
                    Some("separate") => inline
                        .fields
                        .last_mut()
                        .into_iter()
                        .for_each(|field| field.result = Some(runs.start_link())),
                    _ => inline.fields.pop().into_iter().for_each(|field| field.end(runs)),
                },
                "object" if element.child("OLEObject").is_some_and(is_old_equation) => {
                    let path =
                        element.child("OLEObject").and_then(|own| self.part.target(own, "id"));
                    let object = path.and_then(|path| self.part.archive.bytes(path).ok());
                    let formula = object.as_deref().and_then(equations::text);
                    self.unread_formulas += usize::from(formula.is_none());
                    runs.push_formula(formula.as_deref().unwrap_or("[formula]"));
                }
                // The picture in an object is only its icon or a view of it.
                "object"
                    if element
                        .child("OLEObject")
                        .is_some_and(|own| self.part.target(own, "id").is_some()) =>
                {
                    inline.floating.extend(element.child("OLEObject"))
                }
                "txbxContent" | "chart" | "relIds" | "docPr" | "pic" | "imagedata" => {
                    inline.floating.push(element)
                }
                "AlternateContent" => alternative(element)
                    .into_iter()
                    .for_each(|chosen| self.inline(chosen, formatting, inline)),
                "del" | "moveFrom" | "pPr" | "rPr" | "sdtPr" | "rt" => {}
                _ => self.inline(element, formatting, inline),
            }
        }
    }

    fn refer(&mut self, reference: Element<'a>, inline: &mut Inline) {
        let kind = reference.name().trim_end_matches("Reference");
        let id = reference.attribute("id").unwrap_or_default();
        let Some(note) = self.notes.remove(&(kind, id)) else { return };
        self.note_count += u32::from(kind != "comment");
        let mark = format!("[^{}]", self.note_count);
        if kind != "comment" {
            inline.runs.push_plain(&format!(" {mark}"));
        }
        self.pending_notes.push((mark, note));
    }
}

/// One of Equation Editor or MathType, which are stored in a format of their own.
fn is_old_equation(object: Element) -> bool {
    object.attribute("ProgID").is_some_and(|program| program.starts_with("Equation."))
}

/// A field that starts, with the state of its tick box or drop-down list if it is one.
fn form_field(start: Element) -> Field {
    let mut field = Field::default();
    if let Some(tick_box) = start.find("checkBox") {
        field.choice =
            tick_box.child("checked").or(tick_box.child("default")).is_some_and(is_on).into();
    } else if let Some(list) = start.find("ddList") {
        field.choice = number_value(list, "result").or(number_value(list, "default")).unwrap_or(0);
        let entries = list.children_named("listEntry");
        field.entries =
            entries.map(|entry| entry.attribute("val").unwrap_or_default().into()).collect();
    }
    field
}
