//! The zips that Notion, Confluence and Slack export. As files they make poor documents: names are
//! ids, dates are missing, and a Slack thread is spread over the JSON of several days.

mod confluence;
mod notion;
mod slack;

use crate::{Entry, archive::Archive, clean};
use citelet_document::Result;
use quick_xml::escape::escape;

/// The zip's files, or if it is an export, its pages or threads.
pub fn documents(archive: &Archive) -> Result<Vec<Entry>> {
    let files = archive.files()?;
    if let Some(root) = slack::root(&files) {
        slack::threads(archive, root, &files)
    } else if confluence::is_backup(archive) {
        confluence::pages_of_backup(archive)
    } else if confluence::is_site(&files) {
        Ok(confluence::pages_of_site(archive, files))
    } else if notion::is_export(&files) {
        Ok(notion::pages(archive, files))
    } else {
        Ok(files)
    }
}

/// A page that is put together. `body` is HTML.
fn page(path: &str, title: &str, date: Option<&str>, body: &str) -> Entry {
    let (title, date) = (escape(title), escape(date.unwrap_or_default()));
    let head = format!(
        r#"<meta charset="utf-8"><title>{title}</title><meta name="date" content="{date}">"#
    );
    Entry::made(path, format!("<!doctype html>\n{head}\n<main>\n{body}</main>\n"))
}

/// A title as part of a path.
fn file_name(title: &str) -> String {
    const MOST_BYTES: usize = 120;
    let name = clean::line(&title.replace(['/', '\\'], " "));
    name[..name.floor_char_boundary(MOST_BYTES)].trim_matches(['.', ' ']).to_owned()
}

/// The first date in the text that is written as `March 3, 2024`, `Mar 03, 2024` or `2024-03-03`.
fn date_in(text: &str) -> Option<String> {
    let words =
        Vec::from_iter(text.split([' ', ',', '@', '\n']).filter(|word| !word.is_empty()).take(64));
    (0..words.len()).find_map(|at| {
        let spelt = words.get(at..at + 3).map(|three| three.join(" ")).unwrap_or_default();
        let parsed = ["%B %d %Y", "%b %d %Y"]
            .iter()
            .find_map(|form| jiff::civil::Date::strptime(form, &spelt).ok());
        clean::iso_date(
            &parsed.map_or_else(|| words[at].replace('/', "-"), |date| date.to_string()),
        )
    })
}
