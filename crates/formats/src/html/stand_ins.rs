//! The words that stand for what is no text: a picture, an icon or a control.

use super::{
    controls, icons, images,
    looks::Flow,
    markup::{ancestors, attribute, has, role},
    page::Page,
};
use crate::tree::Element;

/// A shorter description of a linked picture names a logo or a badge.
const LEAST_WORDS: usize = 4;
/// More text than this is no mere twin of a label for screen readers.
const TWIN_BYTES: u32 = 60;

/// `None` if the element is read by its children. `in_cell` is for the cells of a table of data.
pub fn text(page: &Page, element: Element, in_cell: bool) -> Option<String> {
    let view = page.view;
    let (name, look) = (element.name(), view.look(element));
    let has_label = |levels| ancestors(element).take(levels).any(|own| view.look(own).has_label);
    let is_decoration = || attribute(element, "aria-hidden") == Some("true");
    if look.size <= TWIN_BYTES && look.flow != Flow::Block && has_label(1) && is_decoration() {
        return Some(String::new());
    }
    if let Some(shown) = controls::shown(element) {
        // A task list's boxes are disabled.
        let is_content = !page.is_for_site() || has(element, "disabled") || in_cell;
        return Some(if is_content { shown } else { String::new() });
    }
    let is_empty = || look.size == 0 && element.first_element().is_none();
    let is_icon = match name {
        "img" | "svg" => true,
        "i" | "span" | "mat-icon" | "md-icon" if look.size > 0 => icons::is_ligature(element),
        _ if role(element) == "img" => look.size == 0,
        "i" | "span" | "em" | "b" => is_empty(),
        _ => (in_cell || name.ends_with("-icon")) && is_empty(),
    };
    if !is_icon {
        return None;
    }
    let is_control = |own: Element| matches!(own.name(), "a" | "button" | "summary");
    let in_control = !in_cell && ancestors(element).take(3).any(is_control);
    let described = match name {
        "img" => images::description(element).filter(|text| {
            !(page.is_for_site() && in_control && text.split(' ').count() < LEAST_WORDS)
        }),
        _ if in_control || is_decoration() => None,
        _ => icons::label(element).filter(|_| in_cell || role(element) == "img"),
    };
    let is_named_beside = has_label(2);
    let shown = described.filter(|text| !text.is_empty()).or_else(|| {
        let sign = (!in_control && !is_named_beside).then(|| icons::sign(element))?;
        let sign = sign.filter(|&sign| in_cell || sign != "–").map(String::from);
        sign.or_else(|| icons::label(element).filter(|_| in_cell && !has(element, "alt")))
    });
    // Otherwise a cell with a drawing would read as an empty one.
    let is_all_of_cell = || {
        let mut holders = ancestors(element).take(3).map(|own| view.look(own));
        holders.any(|own| own.flow == Flow::Cell && own.size == 0)
    };
    match shown {
        None if name == "svg" && in_cell && is_all_of_cell() => Some("[icon]".into()),
        None if look.size > 0 => Some(String::new()),
        shown => shown,
    }
}
