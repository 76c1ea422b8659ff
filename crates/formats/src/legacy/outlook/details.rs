//! Outlook saves meetings, tasks and contacts as messages too. What they say is in their properties.

use super::properties::Properties;
use crate::{clean, mail::timestamp};
use citelet_document::Result;

/// Each label with its property. Those from 0x8000 on are names.
const MEETING: &[(&str, u16)] =
    &[("Start", 0x820d), ("End", 0x820e), ("Repeats", 0x8232), ("Location", 0x8208)];
const TASK: &[(&str, u16)] =
    &[("Start", 0x8104), ("Due", 0x8105), ("Done", 0x810f), ("Owner", 0x811f)];
const CONTACT: &[(&str, u16)] = &[
    ("Name", 0x3001),
    ("Company", 0x3a16),
    ("Department", 0x3a18),
    ("Job title", 0x3a17),
    ("Email", 0x8083),
    ("Email", 0x8093),
    ("Email", 0x80a3),
    ("Business phone", 0x3a08),
    ("Mobile phone", 0x3a1c),
    ("Home phone", 0x3a09),
    ("Fax", 0x3a24),
    ("Business address", 0x801b),
    ("Home address", 0x801a),
    ("Web page", 0x3a51),
];

/// A line for each. `class` is the message's, in lower case.
pub fn lines(message: &Properties, class: &str) -> Result<String> {
    let labels = match class.split('.').nth(1) {
        Some("appointment" | "schedule") => MEETING,
        Some("task") => TASK,
        Some("contact") => CONTACT,
        _ => &[],
    };
    let mut lines = String::new();
    for &(label, property) in labels {
        let id = if property < 0x8000 { Some(property) } else { message.named(property)? };
        let Some(id) = id else { continue };
        let value = match message.time(id) {
            // A task has days, and no times.
            Some(time) if labels == TASK => clean::iso_date(&time.to_rfc3339()).unwrap_or_default(),
            Some(time) => timestamp(&time),
            None => clean::lines(&message.text(id)?).replace('\n', ", "),
        };
        if !value.is_empty() {
            lines += &format!("{label}: {value}\n");
        }
    }
    Ok(lines)
}
