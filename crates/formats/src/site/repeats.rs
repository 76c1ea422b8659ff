//! Finds what a site says more than once: copies of pages, template text, and print pages.

use super::{Page, Skip};
use citelet_document::{Block, BlockKind};
use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

/// Text on this many pages, and on most of the site, is its template.
const TEMPLATE_PAGES: usize = 10;
/// A short page is a stub if each of its paragraphs is on this many pages.
const STUB_PAGES: usize = 5;
const STUB_BYTES: usize = 600;
/// A compilation holds at least this many pages.
const COMPILED_PAGES: usize = 3;
/// Bounds the work for a heading that very many pages have.
const MAX_CANDIDATES: usize = 50;

fn key(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn size<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> usize {
    blocks.into_iter().map(|block| block.text.len()).sum()
}

/// Of equal pages, the one with the shortest address stays.
pub fn skip_copies(pages: &mut [&mut Page]) {
    pages.sort_by_cached_key(|page| page.url().len());
    let mut seen = HashSet::new();
    for page in pages {
        let texts: Vec<&str> = page.document.blocks.iter().map(|block| &*block.text).collect();
        if !seen.insert(key((texts, &page.document.title, &page.document.language, &page.filters)))
        {
            page.skip = Some(Skip::Copy);
        }
    }
}

/// Pages count by title, so that the versions of one page do not make its text a template.
pub fn drop_template(pages: &mut [&mut Page]) {
    let is_prose = |block: &&Block| block.kind != BlockKind::Heading;
    let mut pairs = HashSet::new();
    let mut titles = HashSet::new();
    for page in pages.iter() {
        let title = key(&page.document.title);
        titles.insert(title);
        pairs.extend(
            page.document.blocks.iter().filter(is_prose).map(|block| (key(&block.text), title)),
        );
    }
    let mut counts = HashMap::<u64, usize>::new();
    pairs.into_iter().for_each(|(text, _)| *counts.entry(text).or_default() += 1);
    let count = |block: &Block| counts.get(&key(&block.text)).copied().unwrap_or(0);
    let everywhere = TEMPLATE_PAGES.max(titles.len() * 4 / 5);

    // Whoever marks the content has said what is to be found.
    for page in pages.iter_mut().filter(|page| !page.is_marked) {
        let blocks = &mut page.document.blocks;
        let prose = || blocks.iter().filter(is_prose);
        if (1..STUB_BYTES).contains(&size(prose()))
            && prose().all(|block| count(block) >= STUB_PAGES)
        {
            page.skip = Some(Skip::Stub);
        }
        blocks.retain(|block| block.kind != BlockKind::Paragraph || count(block) < everywhere);
        if blocks.is_empty() {
            page.skip = Some(Skip::Stub);
        }
    }
}

/// A compilation has the first heading and nearly all the text of several smaller pages, and
/// little else. Pages that merely share much text, as reference pages do, differ in that heading.
pub fn skip_compilations(pages: &mut [&mut Page]) {
    let is_heading = |block: &&Block| block.kind == BlockKind::Heading;
    let sizes: Vec<usize> = pages.iter().map(|page| size(&page.document.blocks)).collect();
    let mut by_first_heading = HashMap::<u64, Vec<usize>>::new();
    for (number, page) in pages.iter().enumerate() {
        if let Some(heading) = page.document.blocks.iter().find(is_heading) {
            by_first_heading.entry(key(&heading.text)).or_default().push(number);
        }
    }
    let is_compilation = |number: usize| {
        let blocks = &pages[number].document.blocks;
        let headings: HashSet<u64> =
            blocks.iter().filter(is_heading).map(|block| key(&block.text)).collect();
        let named = headings.iter().filter_map(|heading| by_first_heading.get(heading));
        let smaller = named
            .flat_map(|pages| pages.iter().take(MAX_CANDIDATES))
            .filter(|&&other| sizes[other] < sizes[number]);
        let candidates: Vec<&[Block]> =
            smaller.map(|&other| &pages[other].document.blocks[..]).collect();
        if candidates.len() < COMPILED_PAGES {
            return false;
        }
        let own: HashSet<&str> = blocks.iter().map(|block| &*block.text).collect();
        let is_held = |other: &&[Block]| {
            size(other.iter().filter(|block| own.contains(&*block.text))) * 10 >= size(*other) * 8
        };
        let held: Vec<&[Block]> = candidates.into_iter().filter(is_held).collect();
        let theirs: HashSet<&str> =
            held.iter().copied().flatten().map(|block| &*block.text).collect();
        let borrowed = size(blocks.iter().filter(|block| theirs.contains(&*block.text)));
        held.len() >= COMPILED_PAGES && borrowed * 10 >= sizes[number] * 8
    };
    for number in (0..pages.len()).filter(|&number| is_compilation(number)).collect::<Vec<_>>() {
        pages[number].skip = Some(Skip::Compilation);
    }
}
