//! How far a table of amounts reaches to the sides, and whether it has the shape of a table at all.

use super::columns::Columns;
use crate::pdf::page::{PROSE_WORDS, Rect, Span};

/// Bounds the search down a paragraph.
const MOST_LINES: usize = 8;
/// The amounts of a column share an edge or their middle, but for a closing sign.
const ALIGNMENT: f32 = 1.2;
/// The cells of a table are of one size, give or take so much.
const SIZE_TOLERANCE: f32 = 0.25;
const FORMULA_SIGNS: &str = "=∈∂∑∏∫⋃⋂⇒⇔⊆⊇∀∃‖∣";

/// The amounts of one row, as indices of spans, from the left.
pub type Seed = Vec<usize>;

pub fn around(spans: &[&mut Span], indices: impl IntoIterator<Item = usize>) -> Rect {
    Rect::around(indices.into_iter().map(|at| spans[at].rect))
}

/// The labels of a chart and the parts of formulas line up too, but less well.
pub fn is_tabular(
    spans: &[&mut Span],
    seeds: &[Seed],
    rows: &[Vec<usize>],
    columns: &Columns,
) -> bool {
    let cells = || rows.iter().flatten().map(|&at| &*spans[at]);
    let (filled, size) = (cells().count(), spans[seeds[0][0]].size);
    let column = |at: usize| columns.nearest(spans[at].rect);
    let crowded = rows
        .iter()
        .flat_map(|row| row.windows(2))
        .filter(|pair| column(pair[0]) == column(pair[1]));
    let odd = cells().filter(|own| {
        (own.size / size - 1.0).abs() > SIZE_TOLERANCE
            || (own.text.contains(|c| FORMULA_SIGNS.contains(c)) && !own.text.contains("n="))
    });
    let mut last: Vec<Option<Rect>> = vec![None; columns.0.len()];
    let is_astray = |&&at: &&usize| {
        let own = spans[at].rect;
        last[column(at)].replace(own).is_some_and(|above| {
            [above.left - own.left, above.right - own.right, above.centre() - own.centre()]
                .iter()
                .all(|shift| shift.abs() > ALIGNMENT * size)
        })
    };
    let astray = seeds.iter().flatten().filter(is_astray).count();
    let has_word = |at: &usize| spans[*at].text.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let labelled = rows.iter().filter(|row| row.iter().any(has_word)).count();
    let places = rows.len() * columns.0.len();
    // Without words, only a full grid of different numbers is no axis.
    let is_grid = || {
        let differ = |row: &&Vec<usize>| {
            row.windows(2).any(|pair| spans[pair[0]].text != spans[pair[1]].text)
        };
        rows.len() > 2
            && filled * 10 >= places * 9
            && rows.iter().filter(differ).count() * 2 > rows.len()
    };
    // In a scan's text, wide spaces part the words of sentences that happen to end with numbers.
    let running = rows.iter().filter(|row| {
        spans[row[0]].text.starts_with(char::is_lowercase) && spans[row[0]].words() > 1
    });
    let is_prose = rows.len() <= 3 && running.count() * 2 >= rows.len();
    columns.0.len() > 1
        && !is_prose
        && filled * 3 >= places
        && filled * 2 >= rows.len() * 3
        && (crowded.count() + odd.count() + astray) * 4 <= filled
        && (labelled * 2 >= rows.len() || is_grid())
}

/// Narrows the area where paragraphs run down beside the rows, so that they are not cut into cells.
fn without_prose(mut area: Rect, spans: &[&mut Span], free: &[usize], seeds: &[Seed]) -> Rect {
    let amounts = around(spans, seeds.iter().flatten().copied());
    for pair in seeds.windows(2) {
        let below = &*spans[pair[1][0]];
        let level: Vec<_> = level_with(spans, free, spans[pair[0][0]]).collect();
        for &at in &level {
            let own = &*spans[at];
            let rest = spans[at..].windows(2).take(MOST_LINES).take_while(|lines| {
                lines[0].is_line_above(lines[1]) && lines[0].rect.shared_width(lines[1].rect) > 0.0
            });
            if own.words() < PROSE_WORDS
                || !rest
                    .map(|lines| lines[1].baseline)
                    .any(|y| y > below.baseline - 0.7 * below.size)
            {
                continue;
            }
            let is_label = |&other: &usize| {
                (own.rect.right..amounts.left - own.size).contains(&spans[other].rect.left)
            };
            if own.rect.left > amounts.right {
                area.right = area.right.min(amounts.right);
            } else if level.iter().any(is_label) {
                area.left = area.left.max(own.rect.right + own.size / 2.0);
            }
        }
    }
    area
}

/// `free` is in the order of the baselines.
pub fn level_with<'a>(
    spans: &'a [&mut Span],
    free: &'a [usize],
    own: &'a Span,
) -> impl Iterator<Item = usize> {
    let start = free.partition_point(|&at| spans[at].baseline < own.baseline - own.size);
    let near = free[start..]
        .iter()
        .copied()
        .take_while(|&at| spans[at].baseline < own.baseline + own.size);
    near.filter(|&at| spans[at].is_level_with(own))
}

/// From side to side: the amounts, what is drawn among them, and their labels. That leaves out the
/// text of another column of the page.
pub fn area(spans: &[&mut Span], free: &[usize], seeds: &[Seed]) -> Rect {
    let amounts = around(spans, seeds.iter().flatten().copied());
    let (first, last) = (seeds[0][0], seeds[seeds.len() - 1][0]);
    let mut area = amounts;
    for seed in seeds {
        let own = &spans[seed[0]];
        let level: Vec<_> = level_with(spans, free, own).collect();
        let is_among =
            |at: &usize| (first..last).contains(at) || at.abs_diff(seed[0]) <= level.len();
        area = Rect::around(
            [area]
                .into_iter()
                .chain(level.iter().copied().filter(is_among).map(|at| spans[at].rect)),
        );
    }
    // Labels may be drawn apart from their amounts, as when they are in another font.
    let labels = seeds.iter().filter_map(|seed| {
        let left = level_with(spans, free, spans[seed[0]])
            .map(|at| &*spans[at])
            .filter(|own| own.rect.right <= amounts.left);
        left.max_by(|a, b| a.rect.right.total_cmp(&b.rect.right))
    });
    let labels: Vec<&Span> = labels.collect();
    let running = labels
        .iter()
        .filter(|own| own.words() > PROSE_WORDS && own.text.starts_with(char::is_lowercase));
    if area.left >= amounts.left
        && labels.len() * 5 >= seeds.len() * 4
        && running.count() * 4 <= labels.len()
    {
        area = Rect::around(labels.iter().map(|own| own.rect).chain([area]));
    }
    without_prose(area, spans, free, seeds)
}
