//! XML of no known kind: each element's attributes and text, labelled by its name.

use crate::{
    blobs, clean,
    errors::ReadWarning,
    html::{self, Scope},
    mathml,
    runs::{Runs, Script, Style},
    tree::Element,
    writer::Writer,
    xml,
};
use citelet_document::Result;

pub fn write(source: &str, out: &mut Writer) -> Result<()> {
    let tree = xml::parse(source).map_err(|error| match &*error.code {
        "damaged-file" => ReadWarning::InvalidXml.into(),
        _ => error,
    })?;
    tree.root().children().try_for_each(|child| write_element(child, out))
}

fn write_element(element: Element, out: &mut Writer) -> Result<()> {
    let has_text = element.children().any(|child| !child.own_text().trim().is_empty());
    let is_schema = |key: &str| key.starts_with("xmlns") || key.starts_with("xsi:");
    let attributes = element.attributes().filter(|(key, _)| !is_schema(key));
    let mut parts: Vec<_> = attributes.map(|(key, value)| format!("{key}={value}")).collect();
    if has_text {
        let mut runs = Runs::default();
        element.children().for_each(|child| push(child, Style::default(), &mut runs));
        let text = runs.finish();
        parts.push(match is_page(&text) {
            true => out.line_of(|out| html::write(&html::parse(&text), Scope::Everything, out))?,
            false => blobs::shortened(&text).into(),
        });
    }
    if !parts.is_empty() {
        out.paragraph(&format!("{}: {}", element.name(), clean::line(&parts.join(" "))));
    }
    element.children().filter(|_| !has_text).try_for_each(|child| write_element(child, out))
}

/// Feeds and exports hold their articles as escaped HTML.
fn is_page(text: &str) -> bool {
    ["</p>", "</div>", "</li>", "</a>", "</table>"].iter().any(|tag| text.contains(tag))
}

/// The names are those of JATS, DocBook and DITA, in which papers and manuals are kept.
fn push(element: Element, mut style: Style, runs: &mut Runs) {
    match element.name() {
        "" => return runs.push(element.own_text(), style),
        "math" => return runs.push_formula(&mathml::text(element)),
        "sup" | "superscript" => style.script = Script::Raised,
        "sub" | "subscript" => style.script = Script::Lowered,
        "del" | "strike" | "line-through" => style.is_struck = true,
        "br" | "lb" | "break" | "p" | "para" | "li" | "td" | "th" | "entry" | "xref" => {
            runs.push_plain(" ")
        }
        _ => style.is_struck |= element.attribute("role") == Some("strikethrough"),
    }
    let start = runs.start_link();
    element.children().for_each(|child| push(child, style, runs));
    runs.end_link(
        start,
        element.attribute("href").or(element.attribute("url")).unwrap_or_default(),
    );
}
