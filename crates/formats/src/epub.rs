use crate::{
    archive::{Archive, resolve},
    clean,
    errors::{ReadError, ReadWarning, damaged},
    html::{self, Scope, Sheet},
    tree::{Element, Tree},
    writer::{Source, Writer},
    xml,
};
use citelet_document::{BlockKind, Result};
use std::{collections::HashMap, rc::Rc};

/// An entry of the table of contents.
struct Chapter {
    path: String,
    anchor: Option<String>,
    title: String,
}

pub fn write(archive: &Archive, out: &mut Writer) -> Result<()> {
    let container = archive.tree("META-INF/container.xml")?;
    let path = container.root().find("rootfile").and_then(|file| file.attribute("full-path"));
    let path = resolve("", path.ok_or_else(|| damaged("it names no package"))?);
    let package = archive.tree(&path)?;
    out.set_properties(&package, &["date"]);

    let items: Vec<_> = package.root().find_all("item").collect();
    let by_id: HashMap<_, _> =
        items.iter().filter_map(|item| Some((item.attribute("id")?, *item))).collect();
    let path_of = |item: Element| resolve(&path, item.attribute("href").unwrap_or_default());
    let is_contents = |item: &Element| {
        item.attribute("properties").is_some_and(|all| clean::is_one_of("nav", all))
    };
    let is_older_contents =
        |item: &Element| item.attribute("media-type") == Some("application/x-dtbncx+xml");
    let contents =
        items.iter().copied().find(is_contents).or(items.iter().copied().find(is_older_contents));
    let chapters = contents.map(|item| chapters(archive, &path_of(item))).unwrap_or_default();
    let encryption = archive.tree_if_any("META-INF/encryption.xml")?;
    let locked = encryption.root().find_all("CipherReference");
    let locked = Vec::from_iter(locked.filter_map(|own| Some(resolve("", own.attribute("URI")?))));

    let references = package.root().find_all("itemref");
    let spine = references.filter_map(|entry| by_id.get(entry.attribute("idref")?).copied());
    let cover = cover(&package, &items).map(path_of);
    let mut sheets = Sheets { archive, read: HashMap::new() };
    let mut current = None;
    for path in spine.filter(|item| !is_contents(item)).map(path_of) {
        if locked.contains(&path) {
            return Err(ReadError::Encrypted.into());
        }
        let tree = match page(archive, &path) {
            Err(error) if error.code == "damaged-file" => {
                out.warn(ReadWarning::UnreadChapter { path: &path });
                continue;
            }
            outcome => outcome?,
        };
        let first = out.document.blocks.len();
        out.place.anchor = None;
        // The cover says only what the title does.
        let picture = |link: &str| {
            let part = resolve(&path, link);
            (archive.has(&part) && Some(&part) != cover.as_ref()).then_some(Source::Part(part))
        };
        let linked = &mut |link: &str| sheets.with_imports(&resolve(&path, link));
        html::write_linked(&tree, Scope::Everything, linked, &picture, out)?;
        let own: Vec<_> = chapters.iter().filter(|chapter| chapter.path == path).collect();
        // A chapter that starts at a heading further down does not name what comes before it.
        let anchors: Vec<_> =
            out.document.blocks[first..].iter().map(|block| &block.place.anchor).collect();
        let starts_later = |chapter: &Chapter| {
            let start = anchors.iter().position(|anchor| **anchor == chapter.anchor);
            chapter.anchor.is_some() && start.is_some_and(|at| at > 2)
        };
        let opening = own.first().filter(|chapter| !starts_later(chapter));
        current = opening.map(|chapter| chapter.title.clone()).or(current);
        for (index, block) in out.document.blocks[first..].iter_mut().enumerate() {
            if block.kind == BlockKind::Heading {
                let is_listed = |chapter: &&&Chapter| {
                    (chapter.anchor.is_some() && chapter.anchor == block.place.anchor)
                        || chapter.title == block.text
                };
                let unlisted = (own.is_empty() && index == 0) || current.is_none();
                let listed = own.iter().find(is_listed).map(|chapter| chapter.title.clone());
                current = listed.or(unlisted.then(|| block.text.clone())).or(current);
            }
            block.place.chapter = current.clone();
        }
    }
    Ok(())
}

fn cover<'a>(package: &Tree, items: &[Element<'a>]) -> Option<Element<'a>> {
    let older =
        package.root().find_all("meta").find(|meta| meta.attribute("name") == Some("cover"));
    let id = older.and_then(|meta| meta.attribute("content"));
    items.iter().copied().find(|item| {
        item.attribute("properties").is_some_and(|all| clean::is_one_of("cover-image", all))
            || (id.is_some() && item.attribute("id") == id)
    })
}

/// The book's style sheets, each read once.
struct Sheets<'a> {
    archive: &'a Archive<'a>,
    read: HashMap<String, Option<Rc<Sheet>>>,
}

impl Sheets<'_> {
    fn at(&mut self, path: &str) -> Option<Rc<Sheet>> {
        let read = || self.archive.text(path).ok().map(|source| Sheet::parse(&source).into());
        self.read.entry(path.into()).or_insert_with(read).clone()
    }

    fn with_imports(&mut self, path: &str) -> Vec<Rc<Sheet>> {
        const MOST_IMPORTS: usize = 16;
        let Some(own) = self.at(path) else { return Vec::new() };
        let imports = own.imports.iter().take(MOST_IMPORTS);
        imports.filter_map(|link| self.at(&resolve(path, link))).chain([own.clone()]).collect()
    }
}

/// Read as HTML, `<title/>` would swallow the page; but many books are not well-formed XML.
fn page(archive: &Archive, path: &str) -> Result<Tree> {
    let source = archive.text(path)?;
    xml::parse(&source).or_else(|error| match &*error.code {
        "too-large" => Err(error),
        _ => Ok(html::parse(&source.replace("<title/>", ""))),
    })
}

fn chapters(archive: &Archive, contents: &str) -> Vec<Chapter> {
    let Ok(tree) = page(archive, contents) else { return Vec::new() };
    let list = tree.root().find("nav").or(tree.root().find("navMap")).unwrap_or(tree.root());
    let chapter = |entry: Element| {
        let (link, label) = match entry.name() {
            "a" => (entry.attribute("href")?, entry),
            "navPoint" => (entry.child("content")?.attribute("src")?, entry.child("navLabel")?),
            _ => return None,
        };
        let anchor = link.split_once('#').map(|(_, anchor)| anchor.to_owned());
        let title = crate::writer::label(&clean::line(&label.text())).to_owned();
        Some(Chapter { path: resolve(contents, link), anchor, title })
    };
    list.descendants().filter_map(chapter).collect()
}
