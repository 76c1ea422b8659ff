//! Confluence exports a space as a site of HTML pages, or as a backup with all its versions in XML.

use super::{date_in, file_name, page};
use crate::{Entry, archive::Archive, clean, html, tree::Element};
use citelet_document::Result;
use quick_xml::escape::escape;
use std::collections::{HashMap, HashSet};

const ENTITIES: &str = "entities.xml";

pub fn is_site(files: &[Entry]) -> bool {
    let has = |ending: &str| files.iter().any(|file| file.path.ends_with(ending));
    has("styles/site.css") && has("images/icons/bullet_blue.gif")
}

/// A page's title without the space's name, and the day of its last change.
fn details(text: &str) -> (Option<String>, Option<String>) {
    let tree = html::parse(text);
    let title = tree.root().find("title").map(|title| clean::line(&title.text()));
    let title = title.and_then(|title| Some(title.split_once(" : ")?.1.to_owned()));
    let byline =
        tree.root().descendants().find(|node| node.attribute("class") == Some("page-metadata"));
    (title, byline.and_then(|line| date_in(&clean::line(&line.text()))))
}

pub fn pages_of_site(archive: &Archive, mut files: Vec<Entry>) -> Vec<Entry> {
    files.retain(|file| {
        let mut names = file.path.split('/');
        !names.any(|name| clean::is_one_of(name, "styles images thumbnails index.html"))
    });
    for file in files.iter_mut().filter(|file| file.path.ends_with(".html")) {
        (file.title, file.date) = details(&archive.text(&file.path).unwrap_or_default());
    }
    files
}

pub fn is_backup(archive: &Archive) -> bool {
    archive.has(ENTITIES) && archive.has("exportDescriptor.properties")
}

fn property<'a>(object: Element<'a>, name: &str) -> Option<Element<'a>> {
    object.children_named("property").find(|one| one.attribute("name") == Some(name))
}

fn id_of(element: Element) -> Option<String> {
    Some(element.child("id")?.text())
}

/// A page's storage format is XHTML, with macros whose text is in CDATA and whose settings are no text.
fn as_html(stored: &str) -> String {
    // Within the backup's own CDATA, that of a macro ends with a space in it.
    let (stored, mut html) = (stored.replace("]] >", "]]>"), String::new());
    let mut rest = &*stored;
    while let Some((before, inside)) = rest.split_once("<![CDATA[") {
        let (text, after) = inside.split_once("]]>").unwrap_or((inside, ""));
        html.extend([before, &escape(text)]);
        rest = after;
    }
    html.push_str(rest);
    [
        ("ac:plain-text-body", "pre"),
        ("ac:parameter", "template"),
        ("ac:task-id", "template"),
        ("ac:task-body", "p"),
    ]
    .iter()
    .fold(html, |html, (theirs, ours)| {
        html.replace(&format!("<{theirs}"), &format!("<{ours}"))
            .replace(&format!("</{theirs}"), &format!("</{ours}"))
    })
}

/// The current version of each page and blog post.
pub fn pages_of_backup(archive: &Archive) -> Result<Vec<Entry>> {
    let tree = archive.tree(ENTITIES)?;
    let of_class = |classes| {
        let is_wanted = move |object: &Element| {
            clean::is_one_of(object.attribute("class").unwrap_or_default(), classes)
        };
        tree.root().find_all("object").filter(is_wanted)
    };
    let body = |object| Some((id_of(property(object, "content")?)?, property(object, "body")?));
    let bodies: HashMap<_, _> = of_class("BodyContent").filter_map(body).collect();
    let (mut pages, mut names) = (Vec::new(), HashSet::new());
    for object in of_class("Page BlogPost") {
        let text = |name| property(object, name).map(Element::text).unwrap_or_default();
        let is_current = text("contentStatus") == "current"
            && text("originalVersion").trim().is_empty()
            && text("originalVersionId").trim().is_empty();
        let id = id_of(object).unwrap_or_default();
        let Some(body) = bodies.get(&id).filter(|_| is_current) else { continue };
        let (title, date) = (text("title"), clean::iso_date(&text("lastModificationDate")));
        let mut name = file_name(&title);
        if name.is_empty() || !names.insert(name.clone()) {
            name = file_name(&format!("{id} {name}"));
        }
        let html = format!("<h1>{}</h1>{}", escape(&title), as_html(&body.text()));
        pages.push(page(&format!("{name}.html"), &title, date.as_deref(), &html));
    }
    Ok(pages)
}
