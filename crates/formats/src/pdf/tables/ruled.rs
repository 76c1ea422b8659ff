//! Finds the boxes that ruled lines make, and the text in each.

use super::boxed::{self, Cell};
use crate::pdf::{
    page::{Slot, Span},
    rules::{Rule, Rules},
};
use std::collections::BTreeMap;

/// In points. Lines that are meant to meet may miss by so much, and a double line is no wider.
const SNAP: f32 = 3.0;
/// Bounds the work. More lines or cells are a chart's grid or a drawing.
const MOST_RULES: usize = 1500;
const MOST_CELLS: usize = 20_000;
const MOST_FRAMES: usize = 100;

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
        let cell = |(slot, members): (Slot, Vec<usize>)| Cell {
            slot,
            right: self.across[slot.columns.1 as usize + 1],
            lines: members.into_iter().map(|at| (at, &*spans[at])).collect(),
        };
        let extent = |borders: &[f32]| borders[borders.len() - 1] - borders[0];
        boxed::slots(
            cells.into_iter().map(cell).collect(),
            extent(&self.across) * extent(&self.down),
        )
    }
}
