//! Notion exports each page as Markdown or HTML, and each database as CSV, with an id in every name.

use super::date_in;
use crate::{Entry, archive::Archive, clean, detect::extension, html};
use std::collections::{HashMap, HashSet};

const ID_DIGITS: usize = 32;
/// The properties that date a page, the most telling first.
const DATES: [&str; 6] =
    ["date", "last edited time", "last edited", "updated", "created time", "created"];
/// A page's properties stand under its title.
const OPENING_LINES: usize = 40;

/// `Roadmap 0f3c….md` without its id.
fn without_id(name: &str) -> Option<String> {
    let (title, rest) = name.rsplit_once(' ')?;
    let (id, ending) = rest.split_at_checked(ID_DIGITS)?;
    let is_id = id.bytes().all(|digit| digit.is_ascii_hexdigit());
    (is_id && (ending.is_empty() || ending.starts_with(['.', '_'])))
        .then(|| format!("{title}{}", ending.trim_start_matches("_all")))
}

fn is_page(file: &Entry) -> bool {
    clean::is_one_of(&extension(&file.path), "md html csv")
}

pub fn is_export(files: &[Entry]) -> bool {
    let pages = || files.iter().filter(|file| is_page(file));
    pages().filter(|file| without_id(&file.path).is_some()).count() * 2 > pages().count()
}

fn date_of(archive: &Archive, file: &Entry) -> Option<String> {
    let kind = extension(&file.path);
    let text = clean::is_one_of(&kind, "md html").then(|| archive.text(&file.path).ok())??;
    let properties: HashMap<String, String> = if kind == "md" {
        let pairs = text.lines().take(OPENING_LINES).filter_map(|line| line.split_once(": "));
        pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect()
    } else {
        let tree = html::parse(&text);
        let rows = tree.root().find("header")?.find_all("tr");
        rows.filter_map(|row| {
            Some((clean::line(&row.child("th")?.text()).to_lowercase(), row.child("td")?.text()))
        })
        .collect()
    };
    DATES.iter().find_map(|name| date_in(properties.get(*name)?))
}

pub fn pages(archive: &Archive, mut files: Vec<Entry>) -> Vec<Entry> {
    // A database comes twice: as its view shows it, and whole.
    let whole = files.iter().filter_map(|file| file.path.strip_suffix("_all.csv"));
    let views: HashSet<String> = whole.map(|stem| format!("{stem}.csv")).collect();
    files.retain(|file| {
        !views.contains(&file.path)
            && !file.path.ends_with("/index.html")
            && file.path != "index.html"
    });
    let short = |path: &str| {
        let names =
            path.split('/').filter(|name| !name.starts_with("Export-") || name.contains('.'));
        Vec::from_iter(names.map(|name| without_id(name).unwrap_or_else(|| name.to_owned())))
            .join("/")
    };
    let mut uses = HashMap::<String, usize>::new();
    files.iter().for_each(|file| *uses.entry(short(&file.path)).or_default() += 1);
    for file in &mut files {
        file.date = date_of(archive, file);
        // Pages of one name keep their ids.
        if uses[&short(&file.path)] == 1 {
            file.path = short(&file.path);
        }
    }
    files
}
