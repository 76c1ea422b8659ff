//! Tables whose cells are boxed in by lines.

use super::amounts::{is_amount, is_period};
use crate::pdf::{
    page::{Rect, Slot, Span},
    rules::{Rule, Rules},
};
use std::collections::BTreeMap;

/// In points. Lines that are meant to meet may miss by so much, and a double line is no wider.
const SNAP: f32 = 3.0;
/// Bounds the work. More lines or cells are a chart's grid or a drawing.
const MOST_RULES: usize = 1500;
const MOST_CELLS: usize = 20_000;
const MOST_FRAMES: usize = 100;
const MOST_HEADER_ROWS: u32 = 4;
/// A box with more lines holds a column of the page, or rows that have no lines between them.
const MOST_LINES: usize = 30;

/// Lines that touch each other, as the places of the borders between columns and between rows.
pub struct Frame {
    across: Vec<f32>,
    down: Vec<f32>,
}

fn borders(mut places: Vec<f32>) -> Vec<f32> {
    places.sort_by(f32::total_cmp);
    places.dedup_by(|next, kept| *next - *kept < SNAP + 1.0);
    places
}

pub fn frames(rules: &Rules) -> Vec<Frame> {
    let (level, upright) = (&rules.level.0, &rules.upright.0);
    if upright.is_empty() || level.len().max(upright.len()) > MOST_RULES {
        return Vec::new();
    }
    let reaches = |rule: &Rule, at: f32| (rule.start - SNAP..=rule.end + SNAP).contains(&at);
    // By level rule: the first of those that upright ones join it to.
    let mut groups: Vec<usize> = (0..level.len()).collect();
    let root = |groups: &[usize], mut at: usize| {
        while groups[at] != at {
            at = groups[at];
        }
        at
    };
    let mut held = Vec::new();
    for post in upright {
        let met = (0..level.len())
            .filter(|&at| reaches(post, level[at].at) && reaches(&level[at], post.at));
        let roots: Vec<usize> = met.map(|at| root(&groups, at)).collect();
        if let Some(&first) = roots.iter().min() {
            roots.iter().for_each(|&at| groups[at] = first);
            held.push((first, post));
        }
    }
    let mut places = BTreeMap::<usize, [Vec<f32>; 2]>::new();
    for (at, post) in held {
        let [across, down] = places.entry(root(&groups, at)).or_default();
        across.push(post.at);
        down.extend([post.start, post.end]);
    }
    for (at, rule) in level.iter().enumerate() {
        if let Some([across, down]) = places.get_mut(&root(&groups, at)) {
            across.extend([rule.start, rule.end]);
            down.push(rule.at);
        }
    }
    let frames = places
        .into_values()
        .map(|[across, down]| Frame { across: borders(across), down: borders(down) });
    let is_table = |frame: &Frame| {
        frame.across.len() > 2
            && frame.down.len() > 2
            && frame.across.len() * frame.down.len() <= MOST_CELLS
    };
    frames.filter(is_table).take(MOST_FRAMES).collect()
}

impl Frame {
    /// The slot of each box, row by row. One with no line on its left or its top is part of its neighbour.
    fn boxes(&self, rules: &Rules) -> Vec<Slot> {
        let (width, height) = (self.across.len() - 1, self.down.len() - 1);
        let middle = |borders: &[f32], at: usize| (borders[at] + borders[at + 1]) / 2.0;
        let has_left = |row, column: usize| {
            let x = self.across[column];
            rules.upright.part(x - 1.0, x + SNAP + 1.0, middle(&self.down, row))
        };
        let has_top = |row: usize, column| {
            let y = self.down[row];
            rules.level.part(y - 1.0, y + SNAP + 1.0, middle(&self.across, column))
        };
        let mut boxes: Vec<Option<Slot>> = vec![None; width * height];
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            if boxes[row * width + column].is_some() {
                continue;
            }
            let ends = |&next: &usize| has_left(row, next) || boxes[row * width + next].is_some();
            let right = (column + 1..width).find(ends).unwrap_or(width);
            let ends = |&next: &usize| {
                (column..right)
                    .any(|own| has_top(next, own) || (own > column && has_left(next, own)))
            };
            let bottom = (row + 1..height).find(ends).unwrap_or(height);
            let (rows, columns) =
                ((row as u32, bottom as u32 - 1), (column as u32, right as u32 - 1));
            for own in row..bottom {
                boxes[own * width..][column..right].fill(Some(Slot {
                    rows,
                    columns,
                    ..Slot::default()
                }));
            }
        }
        boxes.into_iter().flatten().collect()
    }

    /// The slots of the spans within it, unless its lines leave cells unparted or frame no table.
    pub fn cells(&self, spans: &[&mut Span], rules: &Rules) -> Option<Vec<(usize, Slot)>> {
        let boxes = self.boxes(rules);
        let index = |borders: &[f32], at: f32| {
            borders
                .partition_point(|&border| border < at)
                .checked_sub(1)
                .filter(|&own| own + 1 < borders.len())
        };
        let mut cells = BTreeMap::<Slot, Vec<usize>>::new();
        for (at, span) in spans.iter().enumerate().filter(|(_, span)| span.slot.is_none()) {
            let x = span.rect.centre().min(span.rect.left + span.size);
            if let Some((row, column)) =
                index(&self.down, span.rect.middle()).zip(index(&self.across, x))
            {
                cells.entry(boxes[row * (self.across.len() - 1) + column]).or_default().push(at);
            }
        }
        let mut rows: Vec<Vec<(Slot, Vec<&Span>)>> = Vec::new();
        for (slot, members) in &cells {
            let cell = (*slot, members.iter().map(|&at| &*spans[at]).collect());
            match rows.last_mut().filter(|row| row[0].0.rows.0 == slot.rows.0) {
                Some(row) => row.push(cell),
                None => rows.push(vec![cell]),
            }
        }
        if !self.parts_all(&rows) {
            return None;
        }
        let body = header_end(&rows);
        let slots = cells.iter().flat_map(|(slot, members)| {
            members.iter().map(|&at| (at, Slot { is_header: slot.rows.0 < body, ..*slot }))
        });
        Some(slots.collect())
    }

    fn parts_all(&self, rows: &[Vec<(Slot, Vec<&Span>)>]) -> bool {
        let cells = || rows.iter().flatten();
        let is_unparted = |(slot, lines): &&(Slot, Vec<&Span>)| {
            let right = self.across[slot.columns.1 as usize + 1];
            let is_beside = |pair: &[&Span]| {
                pair[0].is_level_with(pair[1])
                    && pair[1].rect.left - pair[0].rect.right > pair[1].size
                    && is_amount(&pair[1].text)
            };
            lines.windows(2).any(is_beside)
                || lines.iter().any(|line| line.rect.right > right + 2.0 * line.size)
        };
        // Several cells with amounts above each other are so many rows.
        let has_rows = |row: &Vec<(Slot, Vec<&Span>)>| {
            let stacks = |lines: &Vec<&Span>| {
                lines.len() > 1
                    && lines.iter().all(|line| is_amount(&line.text) && !line.text.starts_with('('))
            };
            let tallest =
                row.iter().filter(|(_, lines)| stacks(lines)).map(|(_, lines)| lines.len()).max();
            tallest.is_some_and(|count| {
                row.iter().filter(|(_, lines)| lines.len() >= count).count() > 1
                    && row[0].1.len() > 1
            })
        };
        let area = |rect: Rect| rect.width() * rect.height();
        let whole = Rect {
            left: self.across[0],
            top: self.down[0],
            right: self.across[self.across.len() - 1],
            bottom: self.down[self.down.len() - 1],
        };
        let inked: f32 = cells().flat_map(|(_, lines)| lines).map(|line| area(line.rect)).sum();
        let full = rows.iter().filter(|row| row.len() > 1).count();
        full >= 2
            && full * 3 >= rows.len()
            // A chart's grid is nearly empty.
            && inked > 0.025 * area(whole)
            && cells().filter(is_unparted).count() * 8 <= cells().count()
            && cells().all(|(_, lines)| lines.len() <= MOST_LINES || rows.len() > 3)
            && !rows.iter().any(has_rows)
    }
}

/// The number of the first row below the header, which may be the first of all.
fn header_end(rows: &[Vec<(Slot, Vec<&Span>)>]) -> u32 {
    const NAME_LINES: usize = 6;
    let lines = |at: usize| rows.get(at).into_iter().flatten().flat_map(|(_, lines)| lines);
    let has_amounts = |at: usize| {
        let is_number = |line: &Span| is_amount(&line.text) && !is_period(&line.text);
        rows.get(at).is_some_and(|row| {
            row.iter().any(|(_, lines)| lines.iter().all(|line| is_number(line)))
        })
    };
    let could_name = |at: usize| {
        at + 1 < rows.len()
            && !has_amounts(at)
            && rows[at].iter().all(|(_, lines)| {
                lines.len() <= NAME_LINES
                    && lines.iter().map(|line| line.text.len()).sum::<usize>() < 120
            })
    };
    let is_bold = |at: usize| lines(at).all(|line| line.bold);
    // A title may span the table above its header.
    let start = rows.iter().take(3).position(|row| row.len() > 1).unwrap_or(0);
    let is_plain =
        rows[start].len() > 2 && !lines(start).any(|line| line.text.ends_with([':', '.']));
    let stands_out = is_bold(start) && !is_bold(rows.len() - 1);
    if !(could_name(start) && (stands_out || is_plain || (start + 1..start + 3).any(has_amounts))) {
        return 0;
    }
    let mut end = start + 1;
    let is_grouped = |at: usize| {
        let below = |slot: &Slot| {
            rows[at]
                .iter()
                .filter(|(own, _)| (slot.columns.0..=slot.columns.1).contains(&own.columns.0))
                .count()
        };
        rows[at - 1].iter().any(|(slot, _)| below(slot) > 1)
    };
    while end < MOST_HEADER_ROWS as usize && could_name(end) && is_grouped(end) {
        end += 1;
    }
    rows[end][0].0.rows.0
}
