use super::{attributes, fragments};
use crate::{
    clean, encoding,
    errors::{ReadError, check_size},
    html, limits,
    tree::{Element, Tree},
    writer::Writer,
};
use citelet_document::{BlockKind, Document, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Why a page is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    Redirect,
    Noindex,
    ErrorPage,
    /// Other pages mark their content, and this one does not.
    Unmarked,
    Empty,
    /// It has nothing but text that many pages have.
    Stub,
    Copy,
    /// It is other pages joined, as for printing.
    Compilation,
    /// A generator's index of names, or its copy of source code.
    Listing,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Page {
    /// From the site's root.
    pub path: String,
    pub document: Document,
    pub skip: Option<Skip>,
    /// Each as `name:value`.
    pub filters: Vec<String>,
    pub meta: BTreeMap<String, String>,
    pub sort_keys: BTreeMap<String, String>,
    pub word_weights: BTreeMap<String, f32>,
    /// Whether it has `data-pagefind-body`.
    pub(super) is_marked: bool,
    /// Whether the title comes from `data-pagefind-meta`, and so must stay as it is.
    pub(super) has_given_title: bool,
}

impl Page {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self> {
        check_size("The page", bytes.len() as u64, limits::TREE_BYTES)?;

        let mut tree = html::parse(&encoding::decode(bytes).ok_or(ReadError::PageNotText)?.text);
        let mut page =
            Self { path: path.to_owned(), skip: skip_reason(path, &tree), ..Self::default() };
        if page.skip.is_some() {
            return Ok(page);
        }
        let mut bodies = Vec::new();
        // Most sites have none, and each takes a walk of the tree.
        if attributes::has_any(&tree) {
            attributes::remove_ignored(&mut tree, |scope| scope == "all");
            (page.filters, page.meta) = (attributes::filters(&tree), attributes::meta(&tree));
            page.sort_keys = attributes::sort_keys(&tree);
            attributes::remove_ignored(&mut tree, |_| true);
            attributes::add_indexed_attributes(&mut tree);
            bodies = attributes::bodies(&tree);
            page.word_weights = attributes::word_weights(&tree, &bodies);
        }
        let mut out = Writer::default();
        html::read_head(&tree, &mut out);
        page.is_marked = !bodies.is_empty();
        html::write_for_site(&tree, &bodies, &mut out)?;
        if out.document.title.is_empty() {
            out.document.title = first_heading(&out.document).unwrap_or_default();
        }
        page.document = out.finish("html", path)?;
        fragments::add(&mut page.document.blocks);
        if let Some(title) = page.meta.remove("title") {
            (page.document.title, page.has_given_title) = (title, true);
        }
        let date = page.meta.get("date").and_then(|date| clean::iso_date(date));
        page.document.date = date.or(page.document.date.take());
        page.skip = page.document.blocks.is_empty().then_some(Skip::Empty);
        Ok(page)
    }

    /// The page's address from the site's root.
    pub fn url(&self) -> String {
        let is_index = self.path.rsplit('/').next() == Some("index.html");
        let path = if is_index { self.path.trim_end_matches("index.html") } else { &self.path };
        let escape = |byte: u8| match byte {
            b'/' | b'-' | b'_' | b'.' | b'~' | b'!' | b'@' | b'+' | b',' => char::from(byte).into(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
            _ => format!("%{byte:02X}"),
        };
        if path.is_empty() { "./".into() } else { path.bytes().map(escape).collect() }
    }

    /// The form in which a page travels between workers.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a page has no part that postcard refuses")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(|cause| ReadError::PageUndecodable { cause }.into())
    }
}

fn skip_reason(path: &str, tree: &Tree) -> Option<Skip> {
    // A refresh in <noscript> is a fallback for a page that is real.
    let nodes = tree.root().walk(|node| node.name() != "noscript");
    let metas: Vec<Element> = nodes.filter(|node| node.name() == "meta").collect();
    let content = |meta: Element, key: &str, name: &str| {
        let is_named = meta.attribute(key)?.trim().eq_ignore_ascii_case(name);
        Some(meta.attribute("content").filter(|_| is_named)?.to_ascii_lowercase())
    };
    // With only a number, the page reloads itself.
    let leads_away = |refresh: String| refresh.contains(|c: char| c.is_alphabetic() || c == '/');
    let forbids =
        |rules: String| rules.split([',', ' ']).any(|rule| clean::is_one_of(rule, "noindex none"));
    if metas.iter().filter_map(|&meta| content(meta, "http-equiv", "refresh")).any(leads_away) {
        Some(Skip::Redirect)
    } else if metas.iter().filter_map(|&meta| content(meta, "name", "robots")).any(forbids) {
        Some(Skip::Noindex)
    } else if is_listing(path, tree) {
        Some(Skip::Listing)
    } else {
        // Deeper down, a page of that name may well be about the status code.
        clean::is_one_of(path, "404.html 404/index.html 500.html").then_some(Skip::ErrorPage)
    }
}

/// Those of Sphinx, rustdoc and Doxygen. Each has every name of a project, and explains none.
fn is_listing(path: &str, tree: &Tree) -> bool {
    let name = path.trim_end_matches("/index.html").trim_end_matches(".html").rsplit('/').next();
    let name = name.unwrap_or_default();
    let has_class = |class: &str| {
        let mut all = tree.root().descendants().filter_map(|node| node.attribute("class"));
        all.any(|names| clean::is_one_of(class, names))
    };
    name == "genindex"
        || name.starts_with("genindex-")
        || name.ends_with("-modindex")
        || path.split('/').any(|folder| folder == "_modules")
        || (name == "search" && tree.root().find_all("script").any(loads_sphinx_index))
        || (name == "all" && has_class("all-items"))
        || (name.ends_with(".rs") && has_class("rustdoc"))
        || (name.ends_with("_source") && has_class("lineno"))
}

fn loads_sphinx_index(script: Element) -> bool {
    script.attribute("src").is_some_and(|source| source.ends_with("searchindex.js"))
}

pub fn first_heading(document: &Document) -> Option<String> {
    let heading = document.blocks.iter().find(|block| block.kind == BlockKind::Heading)?;
    Some(heading.text.clone())
}
