//! The notes and threads of comments on the cells of an XLSX or XLSB sheet.

use super::xlsx_text;
use crate::{
    office::package::Part,
    spreadsheet::{Sheet, address},
    tree::Element,
    xml,
};
use citelet_document::Result;
use std::collections::HashMap;

/// The names of those who wrote in threads, by their ids.
pub type People = HashMap<String, String>;

pub fn people(workbook: &Part) -> Result<People> {
    let person =
        |own: Element| Some((own.attribute("id")?.into(), own.attribute("displayName")?.into()));
    Ok(workbook.related_tree("person")?.root().find_all("person").filter_map(person).collect())
}

/// For older programs, Excel repeats a thread as a note under such a name, with a text of its own.
pub fn repeats_thread(part: &Part, author: &str) -> bool {
    author.starts_with("tc=") && part.related("threadedComment").next().is_some()
}

fn row(comment: Element) -> u32 {
    comment.attribute("ref").and_then(address).map_or(1, |(row, _)| row)
}

pub fn read_threads(part: &Part, people: &People, sheet: &mut Sheet) -> Result<()> {
    for comment in part.related_tree("threadedComment")?.root().find_all("threadedComment") {
        let author = comment.attribute("personId").and_then(|id| people.get(id));
        let text = comment.child("text").map(Element::text).unwrap_or_default();
        sheet.comment(row(comment), author.map_or("", String::as_str), &text);
    }
    Ok(())
}

pub fn read(part: &Part, people: &People, sheet: &mut Sheet) -> Result<()> {
    if let Some(path) = part.related("comments").find(|path| part.archive.has(path)) {
        let source = part.archive.text(path)?;
        let (tree, texts) = (xml::parse(&source)?, xlsx_text::strings(&source, "comment")?);
        let authors: Vec<_> = tree.root().find_all("author").map(Element::text).collect();
        for (comment, text) in tree.root().find_all("comment").zip(texts) {
            let author = comment.number("authorId").and_then(|id: usize| authors.get(id));
            let author = author.map_or("", String::as_str);
            if !repeats_thread(part, author) {
                sheet.comment(row(comment), author, &text.shown());
            }
        }
    }
    read_threads(part, people, sheet)
}
