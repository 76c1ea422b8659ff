//! Web pages, and the HTML inside books, mails and Markdown.

mod blocks;
mod boilerplate;
mod nesting;
mod parse;
mod tables;

use crate::{
    clean,
    errors::check_size,
    limits,
    tree::{Element, Tree},
    writer::Writer,
};
use blocks::Walker;
use boilerplate::Boilerplate;
use citelet_document::{Document, Result};
pub(crate) use parse::parse;

/// How much of a page is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The page's `<main>` if it has one, without navigation and other boilerplate.
    Main,
    /// All that a browser shows.
    Everything,
}

/// Reads a page with its title, language and date. Each block has the anchor of its heading. A
/// page without content, such as a redirect, gives a document without blocks.
pub fn read(name: &str, source: &str, scope: Scope) -> Result<Document> {
    check_size("The page", source.len() as u64, limits::TREE_BYTES)?;
    let tree = parse(source);
    let mut out = Writer::default();
    read_head(&tree, &mut out);
    write(&tree, scope, &mut out)?;
    out.finish("html", name)
}

pub(crate) fn write(tree: &Tree, scope: Scope, out: &mut Writer) -> Result<()> {
    let boilerplate = (scope == Scope::Main).then(|| Boilerplate::of(tree));
    let content = boilerplate.as_ref().map_or(tree.root(), |found| found.content);
    Walker::new(boilerplate.as_ref(), 0, out).write_children(content)
}

/// Writes the elements that the page itself marks as content.
pub(crate) fn write_marked(tree: &Tree, parts: &[Element], out: &mut Writer) -> Result<()> {
    let mut boilerplate = Boilerplate::of(tree);
    parts.iter().try_for_each(|&part| {
        boilerplate.mark(part);
        Walker::new(Some(&boilerplate), 0, out).write_whole(part)
    })
}

pub(crate) fn read_head(tree: &Tree, out: &mut Writer) {
    let Some(html) = tree.root().child("html") else { return };
    out.set_language(html.attribute("lang").unwrap_or_default());
    if let Some(title) = html.walk(|node| node.name() != "svg").find(|node| node.name() == "title")
    {
        out.set_title(&title.text());
    }
    out.set_authors(html.find_all("meta").filter_map(|meta| {
        let key = meta.attribute("name")?.to_ascii_lowercase();
        let is_author = clean::is_one_of(&key, "author citation_author dc.creator dcterms.creator");
        meta.attribute("content").filter(|_| is_author)
    }));
    out.document.date = html.find_all("meta").find_map(|meta| {
        let key = meta.attribute("property").or(meta.attribute("name"))?.to_ascii_lowercase();
        let is_date = clean::is_one_of(&key, "article:published_time date dc.date dcterms.created");
        clean::iso_date(meta.attribute("content").filter(|_| is_date)?)
    });
}
