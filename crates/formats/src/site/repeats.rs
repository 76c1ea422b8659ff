//! Finds what a site says more than once: copies of pages, template text, and print pages.

use super::{
    fragments::starts_no_section,
    page::{Page, Skip},
};
use citelet_document::{Block, BlockKind, Document};
use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

/// Text on this many pages, and on most of the site, is its template.
const TEMPLATE_PAGES: usize = 10;
/// A short page is a stub if each of its paragraphs is on this many pages.
const STUB_PAGES: usize = 5;
const STUB_BYTES: usize = 600;
/// A section on this many pages, such as inherited methods or global options, is kept on one.
const SHARED_SECTION_PAGES: usize = 20;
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

/// On how many pages each key is. They count by title, so that a page's versions count once.
fn page_frequencies(
    pages: &[&mut Page],
    keys: impl Fn(&[Block]) -> Vec<u64>,
) -> HashMap<u64, usize> {
    let mut pairs = HashSet::new();
    for Document { title, blocks, .. } in pages.iter().map(|page| &page.document) {
        let title = key(title);
        pairs.extend(keys(blocks).into_iter().map(|own| (own, title)));
    }
    let mut counts = HashMap::new();
    pairs.into_iter().for_each(|(own, _)| *counts.entry(own).or_default() += 1);
    counts
}

pub fn drop_template(pages: &mut [&mut Page]) {
    let is_prose = |block: &&Block| block.kind != BlockKind::Heading;
    let counts = page_frequencies(pages, |blocks| {
        blocks.iter().filter(is_prose).map(|block| key(&block.text)).collect()
    });
    let count = |block: &Block| counts.get(&key(&block.text)).copied().unwrap_or(0);
    let titles: HashSet<u64> = pages.iter().map(|page| key(&page.document.title)).collect();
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

/// Each heading with the blocks up to the next.
fn sections(blocks: &[Block]) -> impl DoubleEndedIterator<Item = &[Block]> {
    blocks.chunk_by(starts_no_section)
}

fn section_key(section: &[Block]) -> u64 {
    key(section.iter().map(|block| &block.text).collect::<Vec<_>>())
}

/// Equal sections would fill a list of results. The page with the shortest address keeps its own.
pub fn drop_shared_sections(pages: &mut [&mut Page]) {
    let counts = page_frequencies(pages, |blocks| sections(blocks).map(section_key).collect());
    pages.sort_by_cached_key(|page| page.url().len());
    let mut seen = HashSet::new();
    for page in pages.iter_mut().filter(|page| !page.is_marked) {
        let Document { blocks, language, .. } = &mut page.document;
        let mut kept_backwards: Vec<bool> = Vec::new();
        let mut next_level = 0;
        for section in sections(blocks).rev() {
            let own = section_key(section);
            let is_opening = kept_backwards.len() + section.len() == blocks.len();
            let stays = is_opening
                || counts[&own] < SHARED_SECTION_PAGES
                || seen.insert(key((own, &language)));
            let heading_stays = stays || next_level > section[0].level;
            kept_backwards.extend(section[1..].iter().map(|_| stays).chain([heading_stays]));
            if heading_stays {
                next_level = section[0].level;
            }
        }
        blocks.retain(|_| kept_backwards.pop() == Some(true));
    }
}

/// A compilation has the first heading and nearly all the text of several smaller pages, and
/// little else. Reference pages share much text too, but are alike in size or in that heading.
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
            .filter(|&&other| sizes[other] * 4 < sizes[number] * 3);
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
        let names: HashSet<_> =
            held.iter().filter_map(|other| Some(&other.iter().find(is_heading)?.text)).collect();
        names.len() >= COMPILED_PAGES && borrowed * 10 >= sizes[number] * 8
    };
    for number in (0..pages.len()).filter(|&number| is_compilation(number)).collect::<Vec<_>>() {
        pages[number].skip = Some(Skip::Compilation);
    }
}
