//! Drops running headers and footers, which belong to the page and not to the text.

use super::{
    body,
    margins::{self, SET_OFF_STEP, is_page_number},
    page::{Layer, PROSE_WORDS, Span, is_same_size},
};
use crate::clean::is_one_of;

// Distances from an edge are shares of the page's height or width.

/// A deep letterhead reaches so far from the top, and has so many rows.
const MARGIN: f32 = 0.2;
const MOST_ROWS: usize = 5;
/// About an inch, the usual margin. Nearer the edge than this, weaker evidence will do.
const OUTER_MARGIN: f32 = 0.1;
/// Books set a bare page number a little further in than that.
const FOLIO_MARGIN: f32 = 0.13;
/// No body text is so near the edge, so a number there counts pages even if it skips some.
const SKIPPING_MARGIN: f32 = 0.06;
/// A row of more spans is a table's, unless it is at the very edge, as a printer's slug is.
const MOST_SPANS: usize = 4;
const SLUG_MARGIN: f32 = 0.04;
/// Most of a line's height: scans put the same header a little higher or lower on each page.
const DEPTH_TOLERANCE: f32 = 0.012;
/// Left and right pages differ, and a chapter's first page has no header.
const NEARBY_PAGES: usize = 4;
/// In a longer document, a row further in may recur once by chance.
const SHORT_DOCUMENT_PAGES: usize = 8;
/// A running header has a row or two. So many are a letterhead.
const LETTERHEAD_ROWS: usize = 3;
/// From this on, a number that skips is likelier a year than a page.
const SKIPPING_NUMBER_LIMIT: i64 = 2000;
/// A longer text beside a number is a running title, and not that number's label.
const LABEL_BYTES: usize = 24;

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
    /// What comes before its colon, if it has the form `Result: Passed`.
    label: Option<String>,
    /// Whether it gives a sum, an amount or a table's numbers.
    has_figures: bool,
}

/// The outermost rows at the top and at the bottom, and how many spans the page has.
struct Edges([Vec<Row>; 2], usize);

/// Returns the text of each page's headers and footers.
pub fn drop_repeated(pages: &mut [Vec<Layer>], body_size: f32) -> Vec<Vec<String>> {
    let mut texts = vec![Vec::new(); pages.len()];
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
                let could_be = row.size < body::DISPLAY * body_size
                    && !(is_inward && row.is_sentence && side == 0);
                let by_chance = usize::from(edges.len() > SHORT_DOCUMENT_PAGES && is_inward);
                // So far in, a line in the body's type that stands apart from the margin's is the page's own.
                let is_own = is_inward
                    && row.size >= body::SMALL * body_size
                    && (row.label.is_some() || edges.len() <= SHORT_DOCUMENT_PAGES)
                    && !(row.is_page_number
                        || row.folio.is_some()
                        || row.words.to_lowercase().contains("page"))
                    && position
                        .checked_sub(1)
                        .is_none_or(|outer| rows[outer].is_set_off || rows[outer].is_page_number);
                let is_content = is_own || row.has_figures || varies(&edges, number, side, row);
                is_lone_number || (could_be && !is_content && support(row) > by_chance)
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
            if !(number == 0 && side == 0 && count >= LETTERHEAD_ROWS) {
                dropped.extend(rows[..count].iter().flat_map(|row| &row.spans));
            }
        }
        texts[number].extend(dropped.iter().map(|&index| layers[0].spans[index].text.clone()));
        let mut index = 0..;
        layers[0].spans.retain(|_| index.next().is_some_and(|index| !dropped.contains(&index)));
    }
    margins::drop_stamps(pages);
    margins::drop_hidden_slugs(pages);
    for (texts, folio) in texts.iter_mut().zip(margins::drop_floating_folios(pages)) {
        texts.extend(folio);
    }
    texts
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

/// Whether the row is a field that has another value on a page nearby, as in a file of records.
fn varies(edges: &[Option<Edges>], page: usize, side: usize, row: &Row) -> bool {
    let nearby = page.saturating_sub(NEARBY_PAGES)..edges.len().min(page + NEARBY_PAGES + 1);
    let differs = |other: usize| {
        let mut rows = edges[other].iter().flat_map(|edges| &edges.0[side]);
        rows.any(|own| {
            own.label == row.label
                && (own.depth - row.depth).abs() <= DEPTH_TOLERANCE
                && !is_repeat(row, own, other as i64 - page as i64)
        })
    };
    row.label.is_some() && nearby.filter(|&other| other != page).any(differs)
}

fn is_repeat(row: &Row, other: &Row, pages_on: i64) -> bool {
    if (row.depth - other.depth).abs() > DEPTH_TOLERANCE || !is_same_size(row.size, other.size) {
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
    let label = words.trim_end_matches(['#', ':', '.', '-']);
    let is_label = is_one_of(label.trim_end_matches("no").trim_end_matches("number"), LABELS);
    let may_count = !is_label
        && (row.depth < OUTER_MARGIN
            || row.is_page_number
            || (words.starts_with("page") && words.len() < 12)
            || words.ends_with("pageof")
            || words.ends_with("page"));

    let skips_pages = |(own, theirs): (i64, i64)| {
        let is_in_order = (theirs > own) == (pages_on > 0);
        let is_folio = row.is_page_number || words.contains("page") || words.len() > LABEL_BYTES;
        is_in_order
            && is_folio
            && row.depth < SKIPPING_MARGIN
            && theirs.max(own) < SKIPPING_NUMBER_LIMIT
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
                (spans[next[0]].baseline - first.baseline).abs() > SET_OFF_STEP * first.size
            });
            row_of(spans, lines[at].to_vec(), (first.baseline - edge).abs() / height, is_set_off)
        };
        let is_sparse = |row: &Row| row.spans.len() <= MOST_SPANS || row.depth < SLUG_MARGIN;
        let rows = (0..lines.len().min(MOST_ROWS)).map(row);
        rows.take_while(|row| row.depth < MARGIN && is_sparse(row)).collect()
    };
    let upward = lines.iter().rev().copied().collect();
    Edges([side(lines, layer.page.top), side(upward, layer.page.bottom)], spans.len())
}

fn row_of(spans: &[Span], mut members: Vec<usize>, depth: f32, is_set_off: bool) -> Row {
    members.sort_by(|&a, &b| spans[a].rect.left.total_cmp(&spans[b].rect.left));
    let texts: Vec<_> = members.iter().map(|&index| spans[index].text.as_str()).collect();
    let ends = [texts[0], texts[texts.len() - 1]];
    let folio = ends.iter().find_map(|end| end.parse::<u16>().ok());
    let folio = folio.filter(|_| texts.len() < MOST_SPANS && depth < FOLIO_MARGIN);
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
        label: text
            .split_once(": ")
            .map(|(label, _)| label.to_owned())
            .filter(|label| label.len() <= LABEL_BYTES),
        has_figures: gives_sum(&text)
            || members.iter().any(|&index| spans[index].slot.is_some() && depth > SKIPPING_MARGIN),
        spans: members,
    }
}

/// Such as `Total 1,240` or `Carried forward: $80`.
fn gives_sum(text: &str) -> bool {
    const WORDS: &str = "total totals subtotal sum balance amount carried brought summe zwischensumme gesamt \
        übertrag saldo solde montant totale totaal importe suma итого 合计 小计 合計 小計";
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let last = text.rsplit(' ').take(2).any(|word| word.contains(|c: char| c.is_ascii_digit()));
    last && words.clone().count() <= PROSE_WORDS
        && !lower.contains("pages")
        && (words.any(|word| is_one_of(word, WORDS)) || text.contains(['$', '€', '£', '¥', '₹']))
}
