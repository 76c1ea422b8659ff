//! What the controls of an OpenDocument form show.

use crate::{runs::tick_box, tree::Element};

/// A control of the document's `forms`, with its label.
pub fn control_text(control: Element) -> String {
    let stated = |current, default| control.attribute(current).or(control.attribute(default));
    let label = control.attribute("label").unwrap_or_default();
    let is_selected = |own: &Element| {
        own.attribute("current-selected").or(own.attribute("selected")) == Some("true")
    };
    match control.name() {
        "checkbox" => {
            format!("{} {label}", tick_box(stated("current-state", "state") == Some("checked")))
        }
        "radio" => format!("{} {label}", tick_box(is_selected(&control))),
        "listbox" => {
            let chosen = control.children_named("option").filter(is_selected);
            chosen.filter_map(|option| option.attribute("label")).collect::<Vec<_>>().join(", ")
        }
        "password" | "hidden" => String::new(),
        _ => stated("current-value", "value").unwrap_or(label).into(),
    }
}

/// A form field that came from Word.
pub fn field_text(field: Element<'_>) -> &str {
    let values = |name| {
        let named = field.children().filter(move |own| own.attribute("name") == Some(name));
        named.filter_map(|parameter| parameter.attribute("value"))
    };
    match field.attribute("type").unwrap_or_default() {
        kind if kind.ends_with("FORMCHECKBOX") => {
            tick_box(values("Checkbox_Checked").any(|own| own == "true"))
        }
        kind if kind.ends_with("FORMDROPDOWN") => {
            let chosen = values("Dropdown_Selected").find_map(|index| index.parse().ok());
            values("Dropdown_ListEntry").nth(chosen.unwrap_or(0)).unwrap_or_default()
        }
        _ => "",
    }
}
