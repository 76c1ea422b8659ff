//! Works out which number is printed on each page.

use citelet_document::{PageLabel, PageRun};
use std::{cmp::Reverse, collections::BTreeMap};

/// So many pages in a row may lack their number: plates, blanks and a chapter's opening.
const UNNUMBERED_PAGES: usize = 8;
/// In a longer document, two numbers may be in step by chance.
const SHORT_DOCUMENT_PAGES: usize = 8;

/// A page's label, and how many printed pages it holds.
type Printed = Option<(PageLabel, u32)>;

/// By the file's own `labels`, else by each page's `furniture`: the text of its headers and footers.
pub fn runs(labels: &[String], furniture: &[Vec<String>]) -> Vec<PageRun> {
    let read = |label: &String| Some((PageLabel::parse(label.split_whitespace().last()?)?, 1));
    let stated = joined(labels.iter().take(furniture.len()).map(read));
    // Many programs label the pages 1, 2, 3, whatever is printed on them.
    if stated.is_empty() { joined(counted(furniture)) } else { stated }
}

/// Leaves out pages whose number is their position.
fn joined(pages: impl IntoIterator<Item = Printed>) -> Vec<PageRun> {
    let mut runs: Vec<PageRun> = Vec::new();
    for (page, printed) in (1..).zip(pages) {
        let Some((first, step)) = printed else { continue };
        let goes_on = |run: &PageRun| {
            let next =
                PageLabel { number: run.first.number + run.count * step, ..run.first.clone() };
            run.page + run.count == page && run.step == step && next == first
        };
        match runs.last_mut() {
            Some(run) if goes_on(run) => run.count += 1,
            _ => runs.push(PageRun { page, count: 1, first, step }),
        }
    }
    runs.retain(|run| run.step > 1 || run.first != PageLabel::plain(run.page));
    runs
}

/// A way of numbering: the page at index `i` bears `origin + i * step`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Series {
    step: u32,
    prefix: String,
    roman: bool,
    origin: i64,
}

impl Series {
    fn at(&self, index: usize) -> Printed {
        let number = u32::try_from(self.origin + index as i64 * i64::from(self.step)).ok()?;
        let label = PageLabel { prefix: self.prefix.clone(), number, roman: self.roman };
        (number + self.step > 1).then_some((label, self.step))
    }
}

/// Finds the numbers that go up with the pages. Where series compete, the commonest wins.
fn counted(furniture: &[Vec<String>]) -> Vec<Printed> {
    let mut sightings: BTreeMap<Series, Vec<usize>> = BTreeMap::new();
    for (index, texts) in furniture.iter().enumerate() {
        let words = texts.iter().flat_map(|text| text.split([' ', '/', '|', '[', ']', '(', ')']));
        let labels =
            words.filter_map(|word| PageLabel::parse(word.trim_matches(['-', '–', '—', '.'])));
        for PageLabel { prefix, number, roman } in labels {
            // A spread starts with its even page.
            for (step, number) in [(1, number), (2, number & !1)] {
                let origin = i64::from(number) - index as i64 * i64::from(step);
                let series = Series { step, prefix: prefix.clone(), roman, origin };
                let pages = sightings.entry(series).or_default();
                pages.extend((pages.last() != Some(&index)).then_some(index));
            }
        }
    }
    let least = 2 + usize::from(furniture.len() > SHORT_DOCUMENT_PAGES);
    let mut stretches = Vec::new();
    for (series, pages) in &sightings {
        let near = pages.chunk_by(|a, b| b - a <= UNNUMBERED_PAGES + 1);
        // Any odd page and the next look like two spreads.
        let is_enough = |pages: &&[usize]| pages.len() >= least.max(series.step as usize + 1);
        stretches.extend(near.filter(is_enough).map(|pages| (series, pages)));
    }
    stretches.sort_by_key(|(series, pages)| (Reverse(pages.len()), series.origin.abs()));

    let mut printed: Vec<Printed> = vec![None; furniture.len()];
    stretches.retain(|(series, pages)| {
        let indices = pages[0]..=pages[pages.len() - 1];
        let is_free = printed[indices.clone()].iter().all(Option::is_none);
        indices.filter(|_| is_free).for_each(|index| printed[index] = series.at(index));
        is_free
    });
    // The first pages of a series are counted, but seldom numbered.
    for (series, pages) in stretches {
        for index in (pages[0].saturating_sub(UNNUMBERED_PAGES)..pages[0]).rev() {
            if printed[index].is_some() {
                break;
            }
            printed[index] = series.at(index);
        }
    }
    printed
}
