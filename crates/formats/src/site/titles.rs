//! Takes the site's name out of titles. Left in, it would match every page.

use super::page::{Page, first_heading};
use citelet_document::{Block, BlockKind};
use std::collections::{HashMap, HashSet};

const SEPARATORS: [&str; 9] = [" - ", " | ", " – ", " — ", " · ", " • ", " :: ", " » ", " / "];
/// An ending on this many titles names a part of the site, however large the rest is.
const SECTION_PAGES: usize = 5;

/// The title without its last part, and that part.
fn split_ending(title: &str) -> Option<(&str, &str)> {
    SEPARATORS.iter().filter_map(|mark| title.rsplit_once(mark)).min_by_key(|(_, name)| name.len())
}

fn split_beginning(title: &str) -> Option<(&str, &str)> {
    let parts = SEPARATORS.iter().chain(&[": "]).filter_map(|mark| title.split_once(mark));
    parts.min_by_key(|(name, _)| name.len()).map(|(name, rest)| (rest, name))
}

/// Strips the parts that at least `least` different titles have, and returns them.
fn strip(
    pages: &mut [&mut Page],
    split: fn(&str) -> Option<(&str, &str)>,
    least: usize,
) -> HashSet<String> {
    let mut rests = HashMap::<&str, HashSet<&str>>::new();
    for (rest, name) in pages.iter().filter_map(|page| split(&page.document.title)) {
        rests.entry(name).or_default().insert(rest);
    }
    rests.retain(|_, rests| rests.len() >= least);
    let names: HashSet<String> = rests.into_keys().map(String::from).collect();
    for page in pages.iter_mut().filter(|page| !page.has_given_title) {
        if let Some((rest, _)) =
            split(&page.document.title).filter(|(_, name)| names.contains(*name))
        {
            page.document.title = rest.to_owned();
        }
    }
    names
}

/// A title that most pages have is the site's name too.
fn shared_title(pages: &[&mut Page], least: usize) -> Option<String> {
    let mut counts = HashMap::<&str, usize>::new();
    pages.iter().for_each(|page| *counts.entry(&page.document.title).or_default() += 1);
    let most = counts.into_iter().max_by_key(|&(title, count)| (count, title));
    most.filter(|&(_, count)| count >= least).map(|(title, _)| title.to_owned())
}

pub fn shorten(pages: &mut [&mut Page]) {
    let half = pages.len().div_ceil(2).max(2);
    let mut names = strip(pages, split_ending, half.min(SECTION_PAGES));
    // A name may have a separator in it. "Tutorial - Part 1" must stay whole on a few pages.
    names.extend(strip(pages, split_ending, half));
    names.extend(strip(pages, split_beginning, half));
    names.extend(shared_title(pages, half));
    for page in pages.iter_mut().filter(|page| !page.has_given_title) {
        let document = &mut page.document;
        let is_name =
            |block: &Block| block.kind == BlockKind::Heading && names.contains(&block.text);
        // The home page has the name as its one main heading, and others have it as a banner.
        let is_main = |block: &&Block| block.kind == BlockKind::Heading && block.level == 1;
        let is_home =
            page.path == "index.html" && document.blocks.iter().filter(is_main).all(is_name);
        if !is_home && document.blocks.first().is_some_and(is_name) && document.blocks.len() > 1 {
            document.blocks.remove(0);
        }
        let is_better = |heading: &String| {
            (names.contains(&document.title) && !is_home)
                || heading.to_lowercase() == document.title.to_lowercase()
        };
        if let Some(heading) = first_heading(document).filter(is_better) {
            document.title = heading;
        }
    }
}
