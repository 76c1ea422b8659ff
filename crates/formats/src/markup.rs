//! Text whose caller says what it is, so that nothing is detected or decoded.

use crate::{
    errors::check_size,
    html::{self, Scope},
    limits, markdown,
    writer::Writer,
};
use citelet_document::{Document, Result};

/// With neither a title nor an opening heading in the text, the document's title is empty.
pub fn read_markdown(text: &str) -> Result<Document> {
    check_size("The text", text.len() as u64, limits::FILE_BYTES)?;
    let mut out = Writer::default();
    markdown::write(text, &mut out)?;
    out.finish("markdown", "")
}

/// A fragment is all content, unless it marks a part as that. A whole page is read as its file is.
pub fn read_html(text: &str) -> Result<Document> {
    check_size("The text", text.len() as u64, limits::TREE_BYTES)?;
    let scope = if is_page(text) || marks_content(text) { Scope::Main } else { Scope::Everything };
    html::read("", text, scope)
}

fn is_page(text: &str) -> bool {
    const DOCTYPE: &str = "<!doctype";
    text.trim_start().get(..DOCTYPE.len()).is_some_and(|start| start.eq_ignore_ascii_case(DOCTYPE))
}

fn marks_content(text: &str) -> bool {
    let tree = html::parse(text);
    let mut elements = tree.root().walk(|_| true);
    elements.any(|element| element.name() == "main" || element.attribute("role") == Some("main"))
}
