//! An event or a task, as a calendar shows it when it is opened.

use super::{
    recurrence,
    syntax::{Component, Property},
    times::{self, Moment},
};
use crate::{
    clean::is_one_of,
    errors::ReadWarning,
    html::{self, Scope},
    writer::{Source, Writer},
};
use citelet_document::{BlockKind, Result};

pub fn write_calendar(calendar: &Component, out: &mut Writer) -> Result<()> {
    let text =
        |names: [&str; 2]| names.iter().find_map(|name| calendar.get(name)).map(Property::text);
    out.place.lines = Some((
        calendar.lines.0,
        calendar.children.first().map_or(calendar.lines.1, |first| first.lines.0 - 1),
    ));
    if let Some(name) = text(["X-WR-CALNAME", "NAME"]) {
        out.set_title(&name);
        out.heading(1, &name);
    }
    out.paragraph(&text(["X-WR-CALDESC", "DESCRIPTION"]).unwrap_or_default());
    let is_withdrawn = calendar.text("METHOD").eq_ignore_ascii_case("CANCEL");
    calendar.children.iter().try_for_each(|entry| write(entry, is_withdrawn, out))
}

pub fn write(entry: &Component, is_withdrawn: bool, out: &mut Writer) -> Result<()> {
    if is_one_of(&entry.name, "VTIMEZONE VALARM") {
        return Ok(());
    }
    out.place.lines = Some(entry.lines);
    let status = if is_withdrawn { "cancelled".into() } else { in_words(&entry.text("STATUS")) };
    let summary = entry
        .get("SUMMARY")
        .or(entry.get("NAME"))
        .map(Property::text)
        .filter(|text| !text.is_empty());
    // In the heading, it reaches each passage of a long description.
    let mark = if status == "cancelled" { " (cancelled)" } else { "" };
    out.heading(2, &format!("{}{mark}", summary.as_deref().unwrap_or("(No title)")));

    let all = |name, text: fn(&Property) -> String| {
        entry.all(name).map(text).collect::<Vec<_>>().join("; ")
    };
    let rule = |rule: &Property| recurrence::in_words(&rule.value);
    let details = [
        (if entry.name == "VTODO" { "Start" } else { "When" }, when(entry)),
        ("Due", all("DUE", times::list)),
        ("Completed", all("COMPLETED", times::list)),
        ("Repeats", all("RRULE", rule)),
        ("Also on", all("RDATE", times::list)),
        ("Except", all("EXDATE", times::list)),
        ("Except", all("EXRULE", rule)),
        ("In place of the one on", all("RECURRENCE-ID", times::list)),
        ("Free or busy", all("FREEBUSY", period)),
        ("Where", all("LOCATION", Property::text)),
        ("Status", if status == "confirmed" { String::new() } else { status }),
        ("Percent complete", all("PERCENT-COMPLETE", Property::text)),
        ("Organiser", all("ORGANIZER", person)),
        ("Attendees", all("ATTENDEE", person)),
        ("Contact", all("CONTACT", Property::text)),
        ("Categories", all("CATEGORIES", |names| names.text().replace(',', ", "))),
        ("Resources", all("RESOURCES", Property::text)),
        ("Link", all("URL", Property::text)),
        ("Call", all("CONFERENCE", Property::text)),
        ("Comment", all("COMMENT", Property::text)),
    ];
    let lines = details
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| format!("{label}: {text}\n"));
    out.paragraph(&lines.collect::<String>());
    write_description(entry, out)?;
    entry.all("ATTACH").for_each(|attachment| attach(attachment, out));
    entry.children.iter().try_for_each(|part| write(part, is_withdrawn, out))
}

fn in_words(code: &str) -> String {
    code.to_lowercase().replace('-', " ")
}

fn when(entry: &Component) -> String {
    let Some(start) = entry.get("DTSTART").and_then(Moment::of) else {
        return entry.text("DTSTART");
    };
    let end = entry.get("DTEND").and_then(Moment::of);
    let end = end.or_else(|| Some(start.later(times::duration(&entry.text("DURATION"))?)));
    if entry.name == "VEVENT" || end.is_some() { start.until(end) } else { start.text() }
}

fn period(period: &Property) -> String {
    format!("{} {}", in_words(period.parameter("FBTYPE").unwrap_or("busy")), times::list(period))
}

fn person(person: &Property) -> String {
    let value = person.text();
    let address =
        value.get(..7).filter(|scheme| scheme.eq_ignore_ascii_case("mailto:")).map(|_| &value[7..]);
    let address = address.or(person.parameter("EMAIL"));
    let name = person.parameter("CN").or(address).unwrap_or(&value);
    let answer =
        person.parameter("PARTSTAT").map(in_words).filter(|answer| answer != "needs action");
    let role =
        person.parameter("ROLE").filter(|&role| role == "OPT-PARTICIPANT").map(|_| "optional");
    let notes: Vec<_> = [address.filter(|&address| address != name), role, answer.as_deref()]
        .into_iter()
        .flatten()
        .collect();
    if notes.is_empty() { name.into() } else { format!("{name} ({})", notes.join(", ")) }
}

/// Outlook adds the description as a web page, which keeps tables and struck text. Google puts tags in the plain one.
fn write_description(entry: &Component, out: &mut Writer) -> Result<()> {
    let before = out.document.blocks.len();
    let mut page = entry.text("X-ALT-DESC");
    let plain = entry.all("DESCRIPTION").map(Property::text).collect::<Vec<_>>().join("\n\n");
    if page.is_empty()
        && ["<br", "</a>", "</b>", "</p>", "</li>", "</span>"].iter().any(|tag| plain.contains(tag))
    {
        page = plain.replace('\n', "<br>");
    }
    if !page.is_empty() {
        html::write(&html::parse(&page), Scope::Everything, out)?;
        out.place.anchor = None;
    }
    if out.document.blocks.len() == before {
        plain.split("\n\n").for_each(|paragraph| out.paragraph(paragraph));
    }
    // A description's own headings stand below the event's.
    let headings =
        out.document.blocks[before..].iter_mut().filter(|block| block.kind == BlockKind::Heading);
    headings.for_each(|heading| heading.level += 2);
    Ok(())
}

fn attach(attachment: &Property, out: &mut Writer) {
    let name = ["FILENAME", "X-FILENAME", "X-APPLE-FILENAME"]
        .iter()
        .find_map(|key| attachment.parameter(key));
    if !attachment.is_binary() {
        return out.paragraph(&format!(
            "Attachment: {} {}",
            name.unwrap_or_default(),
            attachment.text()
        ));
    }
    let name = name.unwrap_or("attachment");
    match attachment.bytes() {
        Some(bytes) => out.embed(name, Source::Bytes(bytes)),
        None => out.warn(ReadWarning::UnreadObject { name }),
    }
}
