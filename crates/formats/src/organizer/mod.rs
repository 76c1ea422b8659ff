//! Calendars (iCalendar) and contacts (vCard), which share one syntax.

mod contacts;
mod events;
mod recurrence;
mod syntax;
mod times;

use crate::{errors::ReadWarning, writer::Writer};
use citelet_document::Result;
use syntax::Component;
pub use syntax::with_whole_characters;

/// Returns the name of the format.
pub fn write(source: &str, out: &mut Writer) -> Result<&'static str> {
    let (components, is_whole) = syntax::parse(source)?;
    if !is_whole {
        out.warn(ReadWarning::UnclosedEntry);
    }
    components.iter().try_for_each(|component| write_component(component, out))?;
    let has_contacts = components.first().is_some_and(|first| first.name == "VCARD");
    Ok(if has_contacts { "vcard" } else { "calendar" })
}

fn write_component(component: &Component, out: &mut Writer) -> Result<()> {
    match &*component.name {
        "VCARD" => contacts::write(component, out),
        "VCALENDAR" => events::write_calendar(component, out)?,
        _ => events::write(component, false, out)?,
    }
    Ok(())
}
