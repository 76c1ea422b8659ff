//! What the controls of a form show: their ticks, typed values and chosen entries.

use super::markup::{attribute, has, is_named, role};
use crate::{clean::is_one_of, runs::tick_box, tree::Element};

/// Pages open menus and tabs with a tick box that their style sheet hides.
const SWITCH_NAMES: &str =
    "toggle toggler tab tabs tabbed menu nav accordion collapse drawer sidebar theme";

/// `None` if it is no control.
pub fn shown(element: Element) -> Option<String> {
    let value = || attribute(element, "value").unwrap_or_default().to_owned();
    Some(match element.name() {
        "input" => match &*attribute(element, "type").unwrap_or_default().to_ascii_lowercase() {
            "checkbox" | "radio" if is_named(element, SWITCH_NAMES) => String::new(),
            "checkbox" | "radio" => tick_box(has(element, "checked")).into(),
            kind if is_one_of(kind, "hidden password submit reset button image file search") => {
                String::new()
            }
            _ => value(),
        },
        "textarea" => element.text(),
        "select" => chosen(element),
        "progress" | "meter" => match (element.text(), attribute(element, "max")) {
            (text, _) if !text.trim().is_empty() => text,
            (_, Some(most)) if has(element, "value") => format!("{} of {most}", value()),
            _ => value(),
        },
        _ => return None,
    })
}

fn chosen(select: Element) -> String {
    let label =
        |option: Element| attribute(option, "label").map_or_else(|| option.text(), String::from);
    let mut chosen: Vec<_> =
        select.find_all("option").filter(|own| has(*own, "selected")).collect();
    if !has(select, "multiple") {
        chosen = Vec::from_iter(chosen.pop().or_else(|| select.find("option")));
    }
    // An entry without a value only asks for a choice.
    chosen.retain(|option| attribute(*option, "value") != Some(""));
    chosen.into_iter().map(label).collect::<Vec<_>>().join(", ")
}

/// The state of a tick box or a switch that is drawn with other elements.
pub fn drawn_tick(element: Element) -> Option<&'static str> {
    let is_box =
        matches!(role(element), "checkbox" | "radio" | "switch") && element.name() != "input";
    is_box.then(|| tick_box(attribute(element, "aria-checked") == Some("true")))
}
