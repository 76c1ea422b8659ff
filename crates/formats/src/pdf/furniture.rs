//! Drops what belongs to the page and not to the text: running headers and footers, page and line
//! numbers, and watermarks.

use super::{
    page::{Layer, Rect, Span, is_same_size},
    prose,
};
use crate::clean::is_one_of;
use std::collections::HashMap;

/// How far from the top or bottom, as a share of the page, furniture may stand.
const MARGIN: f32 = 0.2;
/// Nearer the edge than this, weaker evidence will do.
const OUTER_MARGIN: f32 = 0.1;
const MOST_ROWS: usize = 5;
/// Left and right pages differ, and a chapter's first page has no header.
const NEARBY_PAGES: usize = 4;

/// The spans on one line near the top or bottom of a page.
struct Row {
    spans: Vec<usize>,
    /// Its text without digits, and the numbers in it.
    words: String,
    numbers: Vec<i64>,
    /// Its distance from the edge, as a share of the page.
    depth: f32,
    size: f32,
    /// Whether clear space parts it from the next row inward.
    is_set_off: bool,
    is_page_number: bool,
    /// Whether it ends as a sentence does, which is rare in a header.
    is_sentence: bool,
    /// A number that stands alone at either end of it.
    folio: Option<i64>,
}

/// The outermost rows at the top and at the bottom, and how many spans the page has.
struct Edges([Vec<Row>; 2], usize);

pub fn drop_repeated(pages: &mut [Vec<Layer>], body_size: f32) {
    let edges: Vec<_> = pages.iter().map(|layers| layers.first().map(edges_of)).collect();
    for (number, layers) in pages.iter_mut().enumerate() {
        let Some(own) = &edges[number] else { continue };
        let mut dropped: Vec<usize> = Vec::new();
        for (side, rows) in own.0.iter().enumerate() {
            let support = |row: &Row| support(&edges, number, side, row);
            let is_furniture = |(position, row): &(usize, &Row)| {
                let is_lone_number =
                    *position == 0 && row.is_page_number && own.1 > row.spans.len();
                let is_inward = row.depth > OUTER_MARGIN;
                let could_be =
                    row.size < 1.4 * body_size && !(is_inward && row.is_sentence && side == 0);
                is_lone_number
                    || (could_be && support(row) > usize::from(edges.len() > 8 && is_inward))
            };
            let count = rows.iter().enumerate().take_while(is_furniture).count();
            // A table's header also repeats, but lies close to its rows.
            let ends_furniture = |row: &Row| {
                row.is_set_off
                    || (row.spans.len() == 1
                        && row.depth < OUTER_MARGIN
                        && (row.is_page_number || support(row) >= 2))
            };
            let count = rows[..count].iter().rposition(ends_furniture).map_or(0, |last| last + 1);
            // A letterhead may be all that names the customer or the account, so it is read once.
            if !(number == 0 && side == 0 && count >= 3) {
                dropped.extend(rows[..count].iter().flat_map(|row| &row.spans));
            }
        }
        let mut index = 0..;
        layers[0].spans.retain(|_| index.next().is_some_and(|index| !dropped.contains(&index)));
    }
    drop_stamps(pages);
}

/// On how many pages nearby the row recurs, above or below other text.
fn support(edges: &[Option<Edges>], page: usize, side: usize, row: &Row) -> usize {
    let nearby = page.saturating_sub(NEARBY_PAGES)..edges.len().min(page + NEARBY_PAGES + 1);
    let recurs = |&other: &usize| {
        let Some(Edges(sides, total)) = &edges[other] else { return false };
        let mut outer = 0;
        sides[side].iter().any(|candidate| {
            outer += candidate.spans.len();
            outer < *total && is_repeat(row, candidate, other as i64 - page as i64)
        })
    };
    nearby.filter(|&other| other != page).filter(recurs).count()
}

fn is_repeat(row: &Row, other: &Row, pages_on: i64) -> bool {
    if (row.depth - other.depth).abs() > 0.012 || !is_same_size(row.size, other.size) {
        return false;
    }
    let counts_pages = |(own, theirs): (i64, i64)| theirs - own == pages_on;
    if row.is_set_off && other.is_set_off && row.folio.zip(other.folio).is_some_and(counts_pages) {
        return true;
    }
    if row.words != other.words || row.numbers.len() != other.numbers.len() {
        return false;
    }
    // Such a number may go up page by page too, but it is content.
    const LABELS: &str = "invoice order receipt ticket chapter section article part step question lesson slide exhibit rechnung facture";
    let words = row.words.to_lowercase();
    let is_label = is_one_of(
        words
            .trim_end_matches(['#', ':', '.', '-'])
            .trim_end_matches("no")
            .trim_end_matches("number"),
        LABELS,
    );
    let may_count = !is_label
        && (row.depth < OUTER_MARGIN
            || row.is_page_number
            || (words.starts_with("page") && words.len() < 12)
            || words.ends_with("pageof")
            || words.ends_with("page"));
    // At the very edge, pages may have been left out between the two.
    let skips_pages = |(own, theirs): (i64, i64)| {
        row.depth < 0.06 && theirs.max(own) < 2000 && (theirs > own) == (pages_on > 0)
    };
    let numbers = row.numbers.iter().copied().zip(other.numbers.iter().copied());
    numbers
        .filter(|(own, theirs)| own != theirs)
        .all(|pair| may_count && (counts_pages(pair) || skips_pages(pair)))
}

fn edges_of(layer: &Layer) -> Edges {
    let spans = &layer.spans;
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by(|&a, &b| spans[a].baseline.total_cmp(&spans[b].baseline));
    let lines: Vec<_> = order.chunk_by(|&a, &b| spans[a].is_level_with(&spans[b])).collect();
    let height = layer.page.bottom - layer.page.top;
    let side = |lines: Vec<&[usize]>, edge: f32| {
        let row = |at: usize| {
            let first = &spans[lines[at][0]];
            let is_set_off = lines.get(at + 1).is_none_or(|next| {
                (spans[next[0]].baseline - first.baseline).abs() > 1.9 * first.size
            });
            row_of(spans, lines[at].to_vec(), (first.baseline - edge).abs() / height, is_set_off)
        };
        (0..lines.len().min(MOST_ROWS))
            .map(row)
            .take_while(|row| row.depth < MARGIN && (row.spans.len() <= 4 || row.depth < 0.04))
            .collect()
    };
    let upward = lines.iter().rev().copied().collect();
    Edges([side(lines, layer.page.top), side(upward, layer.page.bottom)], spans.len())
}

fn row_of(spans: &[Span], mut members: Vec<usize>, depth: f32, is_set_off: bool) -> Row {
    members.sort_by(|&a, &b| spans[a].rect.left.total_cmp(&spans[b].rect.left));
    let texts: Vec<_> = members.iter().map(|&index| spans[index].text.as_str()).collect();
    let ends = [texts[0], texts[texts.len() - 1]];
    let folio = ends
        .iter()
        .find_map(|end| end.parse::<u16>().ok())
        .filter(|_| texts.len() <= 3 && depth < 0.13);
    let is_folio = |text: &str| {
        texts.len() > 1 && depth < OUTER_MARGIN && ends.contains(&text) && is_page_number(text)
    };
    let text = texts.iter().copied().filter(|text| !is_folio(text)).collect::<Vec<_>>().join(" ");
    Row {
        words: text.replace(|c: char| c.is_ascii_digit() || c == ' ', ""),
        numbers: text.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect(),
        depth,
        size: spans[members[0]].size,
        is_set_off,
        is_page_number: texts.len() == 1 && is_page_number(&text),
        is_sentence: text.ends_with(['.', '?', '!', '。']),
        folio: folio.map(i64::from),
        spans: members,
    }
}

/// Such as `12`, `- iv -`, `3 / 10` or `Page 3 of 10`.
fn is_page_number(text: &str) -> bool {
    const WORDS: &str =
        "page p. pg. of seite von página pagina de di sur sida av van strona z стр. из 第 页 共 頁";
    let lower = text.to_lowercase();
    let parts = lower.split(|c: char| " -–—/|[]".contains(c)).filter(|part| !part.is_empty());
    let numbers: Vec<_> = parts.filter(|part| !is_one_of(part, WORDS)).collect();
    let is_number =
        |part: &&str| part.parse().is_ok_and(|number: u32| number < 1900) || prose::is_roman(part);
    (1..=2).contains(&numbers.len()) && numbers.iter().all(is_number)
}

/// Drops text that runs across or beside the main text of several pages, such as DRAFT.
fn drop_stamps(pages: &mut [Vec<Layer>]) {
    let key = |span: &Span| {
        (span.text.clone(), (span.shown.left * 50.0) as u8, (span.shown.top * 50.0) as u8)
    };
    let is_aside = |layer: &Layer, span: &Span| {
        layer.is_slanted || span.shown.right < 0.12 || span.shown.left > 0.88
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
    let number = |line: &[Span]| {
        line[0]
            .text
            .parse::<u32>()
            .ok()
            .filter(|_| line[0].rect.right < page.left + 0.25 * page.width())
    };
    let numbered: Vec<_> = lines.iter().filter_map(|line| Some((number(line)?, line))).collect();
    let counts_up =
        numbered.windows(2).filter(|pair| pair[0].0.checked_add(1) == Some(pair[1].0)).count();
    if counts_up < 14 || counts_up + 3 < numbered.len() {
        return;
    }
    // A table may number its rows too, but each of those is filled, and stands by itself.
    let is_loose = |line: &[Span]| {
        line.get(1).is_none_or(|text| {
            line.len() == 2 && text.words() > 3 && text.text.starts_with(char::is_lowercase)
        })
    };
    if numbered.iter().filter(|(_, line)| is_loose(line)).count() * 5 >= numbered.len() {
        lines
            .iter_mut()
            .filter(|line| number(line).is_some())
            .for_each(|line| drop(line.remove(0)));
        lines.retain(|line| !line.is_empty());
    }
}
