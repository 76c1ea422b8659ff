//! What a component shows of its attributes. Its code is elsewhere, so all count that are not
//! known to be about looks or wiring.

use super::jsx::{self, Tag, Value};
use crate::{
    clean::{self, is_one_of},
    pictures,
    runs::links,
    xml,
};
use std::collections::HashMap;

/// Shown as they are. Any other value is named by its attribute, as in `default: 20`.
const PROSE: &str = "title label heading header subtitle description desc summary caption text content message children \
    question answer tip quote body code";
const ADDRESSES: &str = "href to url link";
const UNSHOWN: &str = "align arrow as autoplay background border class classname client color colour cols columns component \
    controls defaultopen defaultvalue direction frameborder gap groupid height highlight horizontal icon icontype id image img \
    justify key lang language layout loading logo loop margin mode muted open padding poster querystring ref rel \
    showlinenumbers size slot sources src srcset style sx synckey tabindex target theme titlesize variant width";
/// An exported value is repeated wherever it is used, so a longer one is shown only once.
const REPEATED_BYTES: usize = 200;

/// The code of each value that the file exports, by its name.
#[derive(Default)]
pub struct Exports<'a>(pub HashMap<&'a str, &'a str>);

impl<'a> Exports<'a> {
    /// The code that an expression stands for.
    pub fn resolve(&mut self, code: &'a str) -> &'a str {
        match self.0.get(code.trim()) {
            Some(long) if long.len() > REPEATED_BYTES => self.0.remove(code.trim()).unwrap_or(code),
            known => known.copied().unwrap_or(code),
        }
    }
}

fn is_unshown(key: &str) -> bool {
    let name = key.split([':', '-']).next().unwrap_or_default().to_ascii_lowercase();
    let is_handler =
        key.strip_prefix("on").is_some_and(|event| event.starts_with(char::is_uppercase));
    is_handler || is_one_of(&name, UNSHOWN) || key.starts_with("data-") || key.starts_with("aria-")
}

fn labelled(key: &str, text: &str) -> Option<String> {
    let (name, text) = (key.to_ascii_lowercase(), clean::line(text));
    match &*name {
        _ if text.is_empty() || is_unshown(key) => None,
        "alt" => pictures::description(&text),
        "type"
            if is_one_of(
                &text,
                "note info tip warning warn caution danger error success important default primary secondary button",
            ) =>
        {
            None
        }
        _ if name.is_empty() || is_one_of(&name, PROSE) => Some(text),
        _ if is_one_of(&name, ADDRESSES) => links::address_after("…", &text),
        _ => Some(format!("{key}: {text}")),
    }
}

/// The texts in code such as `[{ title: "Pro", price: 25 }]`, a line for each object.
fn literals(attribute: &str, code: &str) -> Vec<String> {
    let (mut lines, mut parts) = (Vec::new(), Vec::new());
    let mut tokens = jsx::tokens(code).filter(|(_, token)| !token.trim().is_empty()).peekable();
    let (mut key, mut previous) = (attribute.to_owned(), "");
    while let Some((at, token)) = tokens.next() {
        let text = jsx::string(token);
        let is_value = ["", ":", "[", ",", "-"].contains(&previous);
        if tokens.peek().is_some_and(|next| next.1 == ":") && ["{", ","].contains(&previous) {
            key = text.unwrap_or(token.into());
        } else if token == ">" && previous != "=" {
            // The text of an element, up to the next tag or expression.
            let end = code[at..].find(['<', '{', '}']).map_or(code.len(), |end| at + end);
            parts.extend(
                labelled("", &code[at + 1..end])
                    .filter(|text| text.contains(char::is_alphanumeric)),
            );
            while tokens.next_if(|next| next.0 < end).is_some() {}
        } else if token == "}" {
            lines.push(joined(std::mem::take(&mut parts)));
        } else if is_value
            && (text.is_some() || token.parse::<f64>().is_ok() || token.parse::<bool>().is_ok())
        {
            let sign = if previous == "-" { "-" } else { "" };
            // The items of a list are named once.
            let key =
                if previous == "," && !parts.is_empty() && !is_unshown(&key) { "" } else { &key };
            parts.extend(labelled(key, &text.unwrap_or(format!("{sign}{token}"))));
        }
        previous = token;
    }
    lines.push(joined(parts));
    lines
}

fn joined(mut parts: Vec<String>) -> String {
    let addresses: String = parts.extract_if(.., |part| part.starts_with(" <")).collect();
    let text = clean::on_one_line(parts.into_iter().map(|part| (part, true)));
    if text.is_empty() { addresses.replace(['<', '>'], "") } else { text + &addresses }
}

/// The lines that a component shows by itself.
pub fn shown<'a>(tag: &Tag<'a>, exports: &mut Exports<'a>) -> Vec<String> {
    let has_label = tag.attributes.iter().any(|(key, _)| *key == "label");
    let (mut parts, mut lines) = (Vec::new(), Vec::new());
    for &(key, value) in &tag.attributes {
        match value {
            _ if key.is_empty() || (key == "value" && has_label) || is_unshown(key) => {}
            Value::Flag => {
                parts.extend(is_one_of(key, "required optional deprecated").then(|| key.into()))
            }
            Value::Text(text) => parts.extend(labelled(key, &xml::unescaped(text))),
            Value::Expression(code) => match exports.resolve(code).trim() {
                code if code.starts_with(['[', '{']) => lines.extend(literals(key, code)),
                code => {
                    parts.extend(literals(key, code).into_iter().filter(|text| !text.is_empty()))
                }
            },
        }
    }
    lines.insert(0, joined(parts));
    lines.retain(|line| !line.is_empty());
    lines
}

/// The tag on one line, and without the attributes that are code.
pub fn as_html(tag: &Tag) -> String {
    let attributes =
        tag.attributes.iter().filter(|(key, _)| !key.is_empty()).filter_map(|&(key, value)| {
            let text = match value {
                Value::Flag => String::new(),
                Value::Text(text) => xml::unescaped(text),
                Value::Expression(code) => jsx::string(code)
                    .or_else(|| code.trim().parse::<u32>().ok().map(|number| number.to_string()))?,
            };
            let key = if key == "className" { "class" } else { key };
            Some(format!(" {key}=\"{}\"", quick_xml::escape::escape(text.replace('\n', " "))))
        });
    let (name, attributes) = (tag.name, attributes.collect::<String>());
    match (tag.closes, tag.is_empty && name != "br") {
        (true, _) => format!("</{name}>"),
        (_, true) => format!("<{name}{attributes}></{name}>"),
        _ => format!("<{name}{attributes}>"),
    }
}

/// What a line such as `:::tip[Take care]` shows. One that only closes the box shows nothing.
pub fn admonition(line: &str) -> Option<String> {
    let rest = line.trim().strip_prefix(":::")?.trim_start_matches([':', ' ']);
    if rest.starts_with('{') {
        return Some(
            rest.split_once("title=\"")
                .and_then(|(_, title)| title.split('"').next())
                .unwrap_or_default()
                .into(),
        );
    }
    let (kind, title) = rest.split_at(rest.find([' ', '[', '{']).unwrap_or(rest.len()));
    let title = title
        .trim()
        .strip_prefix('[')
        .and_then(|title| title.rsplit_once(']'))
        .map_or(title.trim(), |(title, _)| title);
    let kind: String =
        kind.chars().take(1).flat_map(char::to_uppercase).chain(kind.chars().skip(1)).collect();
    Some(if title.is_empty() { kind } else { format!("{kind}: {title}") })
}
