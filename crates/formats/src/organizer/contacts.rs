//! A contact, as an address book shows it.

use super::{
    syntax::{Component, Property},
    times::Moment,
};
use crate::{
    clean::{self, is_one_of},
    writer::{self, Writer},
};
use std::collections::HashMap;

/// What programs keep for themselves.
const UNSHOWN: &str = "VERSION PRODID UID REV FN N KIND CLASS PROFILE SOURCE CLIENTPIDMAP SORT-STRING XML PHOTO LOGO SOUND \
    X-ABLABEL X-ABADR X-ABUID X-ABSHOWAS X-IMAGETYPE X-IMAGEHASH";
const LABELS: [(&str, &str); 13] = [
    ("ORG", "Organisation"),
    ("TEL", "Phone"),
    ("ADR", "Address"),
    ("LABEL", "Address"),
    ("BDAY", "Birthday"),
    ("URL", "Website"),
    ("IMPP", "Chat"),
    ("TZ", "Time zone"),
    ("LANG", "Language"),
    ("GEO", "Position"),
    ("X-ABDATE", "Date"),
    ("X-ABRELATEDNAMES", "Related"),
    ("X-SOCIALPROFILE", "Profile"),
];

pub fn write(card: &Component, out: &mut Writer) {
    out.place.lines = Some(card.lines);
    let parts = card.get("N").map(Property::fields).unwrap_or_default();
    // Stored as family name, given name, further names, prefix and suffix.
    let ordered = [3, 1, 2, 0, 4].iter().filter_map(|&index| parts.get(index).cloned());
    let full_name = clean::line(&ordered.collect::<Vec<_>>().join(" "));
    let names =
        [card.text("FN"), full_name.clone(), card.get("ORG").map(value).unwrap_or_default()];
    let name = names.iter().find(|name| !name.is_empty()).map_or("(No name)", |name| name);
    out.heading(2, name);

    let labels: HashMap<_, _> = card
        .all("X-ABLABEL")
        .map(|label| (&label.group, writer::label(&label.text()).to_owned()))
        .collect();
    let mut lines = String::new();
    if !full_name.splitn(10, ' ').all(|part| name.contains(part)) {
        lines = format!("Name: {full_name}\n");
    }
    for property in &card.properties {
        let is_unshown =
            is_one_of(&property.name, UNSHOWN) || property.name.starts_with("X-MS-OL-");
        let text = if is_unshown || property.is_binary() { continue } else { value(property) };
        if !text.is_empty() {
            lines.extend([&label(property, labels.get(&property.group)), ": ", &text, "\n"]);
        }
    }
    out.paragraph(&lines);
}

fn label(property: &Property, own: Option<&String>) -> String {
    let known =
        LABELS.iter().find(|(name, _)| *name == property.name).map(|(_, label)| label.to_string());
    let label = known.unwrap_or_else(|| {
        let name = property.name.trim_start_matches("X-").replace('-', " ");
        name.chars().take(1).chain(name.to_lowercase().chars().skip(1)).collect()
    });
    let types =
        property.parameters("TYPE").flat_map(|types| types.split(',')).map(str::to_lowercase);
    let types = types.filter(|kind| !is_one_of(kind, "pref voice internet quoted-printable"));
    // Apple wraps the labels that it translates, as in `_$!<Spouse>!$_`.
    let own = own.map(|own| own.trim_start_matches("_$!<").trim_end_matches(">!$_").to_owned());
    let kinds: Vec<_> = types.chain(own).filter(|kind| !kind.is_empty()).collect();
    if kinds.is_empty() { label } else { format!("{label} ({})", kinds.join(", ")) }
}

fn value(property: &Property) -> String {
    let text = property.text();
    match &*property.name {
        "ADR" | "LABEL" | "ORG" => {
            let fields = property.fields();
            let parts: Vec<_> = fields
                .iter()
                .flat_map(|field| field.lines())
                .map(str::trim)
                .filter(|part| !part.is_empty())
                .collect();
            if parts.is_empty() {
                property.parameter("LABEL").unwrap_or_default().replace("\\n", ", ")
            } else {
                parts.join(", ")
            }
        }
        "BDAY" | "ANNIVERSARY" | "DEATHDATE" | "X-ANNIVERSARY" | "X-ABDATE" => {
            let date = Moment::parse(&text, None).map_or(text, |moment| moment.date());
            // Apple stores a date without a year under a year that it says to leave out.
            let year =
                property.parameter("X-APPLE-OMIT-YEAR").and_then(|year| date.strip_prefix(year));
            year.map(|rest| format!("-{rest}")).unwrap_or(date)
        }
        "TEL" => text.trim_start_matches("tel:").into(),
        _ => text,
    }
}
