//! Web pages, and the HTML inside books, mails and Markdown.

mod anchors;
mod blocks;
mod boilerplate;
mod controls;
mod css;
mod formulas;
mod generated;
mod icons;
mod images;
mod line;
mod links;
mod looks;
mod markup;
mod nesting;
mod notices;
mod page;
mod panels;
mod parse;
mod stand_ins;
mod tables;
mod view;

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
pub(crate) use css::Sheet;
use images::Parts;
use page::Page;
pub(crate) use parse::parse;
use view::{Sheets, View};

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
    write_linked(tree, scope, &mut |_| Vec::new(), &|_| None, out)
}

/// Writes a page whose style sheets and pictures are at hand, as a book's are.
pub(crate) fn write_linked(
    tree: &Tree,
    scope: Scope,
    sheets: Sheets,
    parts: Parts,
    out: &mut Writer,
) -> Result<()> {
    let view = View::of(tree, sheets);
    let boilerplate = (scope == Scope::Main).then(|| Boilerplate::of(&view));
    let page = Page::of_document(&view, boilerplate.as_ref(), parts);
    Walker::new(&page, out).write(page.content())
}

/// Writes a page for its site's search: the elements that it marks as content, or else its main part.
pub(crate) fn write_for_site(tree: &Tree, marked: &[Element], out: &mut Writer) -> Result<()> {
    let view = View::of(tree, &mut |_| Vec::new());
    let mut boilerplate = Boilerplate::of(&view);
    let mut write = |boilerplate: &Boilerplate| {
        Walker::new(&Page::of_site(&view, Some(boilerplate)), out).write(boilerplate.content)
    };
    if marked.is_empty() {
        return write(&boilerplate);
    }
    marked.iter().try_for_each(|&part| {
        boilerplate.mark(part);
        write(&boilerplate)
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
