//! Drops page numbers, line numbers, watermarks and printers' marks, wherever they stand.

use super::{
    page::{Layer, PROSE_WORDS, Rect, Span},
    prose,
};
use crate::clean::is_one_of;
use std::{collections::HashMap, ops::Range};

/// From this on, a number that stands alone is likelier a year than a page.
const LONE_NUMBER_LIMIT: u32 = 1900;
/// In shares of the page. Printers' marks lie outside.
const PRINTED_AREA: Rect = Rect { left: 0.08, top: 0.08, right: 0.92, bottom: 0.92 };
/// In ems from baseline to baseline: nearly an empty line.
pub const SET_OFF_STEP: f32 = 1.9;
/// Turned text within these sides is content, such as a chart's axis.
const STAMP_FREE_WIDTH: Range<f32> = 0.12..0.88;
/// Stamps are in one place if they share a cell of a grid so fine.
const STAMP_GRID: f32 = 50.0;
/// Line numbers stand in this left part of the page, and count up more often than a list's items.
const LINE_NUMBER_MARGIN: f32 = 0.25;
const LINE_NUMBER_STEPS: usize = 14;

/// Such as `12`, `- iv -`, `3 / 10` or `Page 3 of 10`.
pub fn is_page_number(text: &str) -> bool {
    const WORDS: &str =
        "page p. pg. of seite von página pagina de di sur sida av van strona z стр. из 第 页 共 頁";
    let lower = text.to_lowercase();
    let parts = lower.split(|c: char| " -–—/|[]".contains(c)).filter(|part| !part.is_empty());
    let numbers: Vec<_> = parts.filter(|part| !is_one_of(part, WORDS)).collect();
    let is_number = |part: &str| part.parse().is_ok_and(|number: u32| number < LONE_NUMBER_LIMIT);
    (1..=2).contains(&numbers.len()) && numbers.iter().all(|n| is_number(n) || prose::is_roman(n))
}

/// Drops text that runs across or beside the main text of several pages, such as DRAFT.
pub fn drop_stamps(pages: &mut [Vec<Layer>]) {
    let key = |span: &Span| {
        (span.text.clone(), [span.shown.left, span.shown.top].map(|at| (at * STAMP_GRID) as u8))
    };
    let is_aside = |layer: &Layer, span: &Span| {
        let Rect { left, right, .. } = span.shown;
        layer.is_slanted || right < STAMP_FREE_WIDTH.start || left > STAMP_FREE_WIDTH.end
    };
    let mut counts = HashMap::new();
    for layer in pages.iter().flat_map(|layers| layers.iter().skip(1)) {
        for span in layer.spans.iter().filter(|span| is_aside(layer, span)) {
            *counts.entry(key(span)).or_insert(0) += 1;
        }
    }
    let least = (pages.len() / 2).max(2);
    for layer in pages.iter_mut().flat_map(|layers| layers.iter_mut().skip(1)) {
        layer.spans.retain(|span| counts.get(&key(span)).is_none_or(|&count| count < least));
    }
}

/// Transcripts, bills and manuscripts number their lines in the margin.
pub fn drop_line_numbers(lines: &mut Vec<Vec<Span>>, page: Rect) {
    let edge = page.left + LINE_NUMBER_MARGIN * page.width();
    let number =
        |line: &[Span]| line[0].text.parse::<u32>().ok().filter(|_| line[0].rect.right < edge);
    let numbered: Vec<_> = lines.iter().filter_map(|line| Some((number(line)?, line))).collect();
    let counts_up =
        numbered.windows(2).filter(|pair| pair[0].0.checked_add(1) == Some(pair[1].0)).count();
    // Two numbers may be out of turn, such as the page's own.
    if counts_up < LINE_NUMBER_STEPS || counts_up + 3 < numbered.len() {
        return;
    }
    // A table may number its rows too, but each of those is filled, and stands by itself.
    let is_loose = |line: &[Span]| {
        line.get(1).is_none_or(|text| {
            line.len() == 2
                && text.words() >= PROSE_WORDS
                && text.text.starts_with(char::is_lowercase)
        })
    };
    if numbered.iter().filter(|(_, line)| is_loose(line)).count() * 5 >= numbered.len() {
        for line in lines.iter_mut().filter(|line| number(line).is_some()) {
            line.remove(0);
        }
        lines.retain(|line| !line.is_empty());
    }
}

/// Drops the white text that typesetters leave at the edge of every page.
pub fn drop_hidden_slugs(pages: &mut [Vec<Layer>]) {
    let is_slug = |span: &Span| span.shown.lies_outside(PRINTED_AREA);
    let key = |span: &Span| span.text.replace(|c: char| c.is_ascii_digit(), "");
    let mut counts = HashMap::new();
    for layer in pages.iter().flatten().filter(|layer| layer.is_hidden) {
        layer
            .spans
            .iter()
            .filter(|span| is_slug(span))
            .for_each(|span| *counts.entry(key(span)).or_insert(0) += 1);
    }
    let least = (pages.len() / 2).max(2);
    for layer in pages.iter_mut().flatten().filter(|layer| layer.is_hidden) {
        layer.spans.retain(|span| !is_slug(span) || counts[&key(span)] < least);
    }
}

/// A web page that is printed may have its footer right under the text, however short that is.
/// Returns each page's number, if it was dropped.
pub fn drop_floating_folios(pages: &mut [Vec<Layer>]) -> Vec<Option<String>> {
    /// So many pages in a row must count up.
    const IN_A_ROW: usize = 4;
    // The last line's baseline, its words, and the number that ends it.
    let last_line = |layers: &Vec<Layer>| {
        let spans = &layers.first()?.spans;
        let lowest = spans.iter().max_by(|a, b| a.baseline.total_cmp(&b.baseline))?;
        let (mut line, others): (Vec<_>, Vec<_>) =
            spans.iter().partition(|span| span.is_level_with(lowest));
        line.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
        let last = line.pop().filter(|last| last.slot.is_none())?;
        let is_set_off =
            others.iter().all(|span| lowest.baseline - span.baseline > SET_OFF_STEP * lowest.size);
        let number: u32 = last
            .text
            .parse()
            .ok()
            .filter(|&own| own < LONE_NUMBER_LIMIT && is_set_off && !others.is_empty())?;
        Some((
            lowest.clone(),
            line.iter().map(|span| span.text.as_str()).collect::<String>(),
            number,
        ))
    };
    let lines: Vec<_> = pages.iter().map(last_line).collect();
    let counts_up = |a: &Option<(Span, String, u32)>, b: &Option<(Span, String, u32)>| {
        a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a.1 == b.1 && a.2 + 1 == b.2)
    };
    let mut pages = pages.iter_mut();
    let mut dropped = Vec::new();
    for run in lines.chunk_by(counts_up) {
        for (line, layers) in run.iter().zip(&mut pages) {
            let line = line.as_ref().filter(|_| run.len() >= IN_A_ROW);
            if let Some((lowest, ..)) = line {
                layers[0].spans.retain(|span| !span.is_level_with(lowest));
            }
            dropped.push(line.map(|(.., number)| number.to_string()));
        }
    }
    dropped
}
