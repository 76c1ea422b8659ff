//! Sorts the lines of a table of amounts into rows, with each wrapped cell whole.

use super::{amounts::is_amount, columns::Columns};
use crate::pdf::{
    page::{Slot, Span, ends_short},
    prose,
    rules::Rules,
};
use std::collections::{BTreeMap, HashSet};

/// A line so near a row's amounts is part of a cell that is centred beside them.
const CENTRED_REACH: f32 = 0.75;
/// The lines of a wrapped cell are no further apart.
const WRAP_STEP: f32 = 1.5;
/// The last row's cells may run on for so many lines.
const MOST_LINES_BELOW: f32 = 6.0;

pub struct Table<'a, 'b> {
    pub spans: &'a [&'b mut Span],
    pub columns: &'a Columns,
    pub rules: &'a Rules,
    /// The first column of amounts that is not the table's first.
    pub first_amounts: usize,
    pub size: f32,
}

impl Table<'_, '_> {
    pub fn column_of(&self, at: usize) -> usize {
        let span = &self.spans[at];
        // Words that stand between columns belong to the left, as a section's centred name does.
        let touched = self.columns.touched(span.rect);
        if is_amount(&span.text) {
            self.columns.nearest(span.rect)
        } else {
            touched.start.saturating_sub(usize::from(touched.is_empty()))
        }
    }

    /// Whether `below` could be the next line of the same cell.
    pub fn is_tight(&self, above: &Span, below: &Span) -> bool {
        let middle =
            (above.rect.left.max(below.rect.left) + above.rect.right.min(below.rect.right)) / 2.0;
        above.is_line_above(below)
            && below.baseline - above.baseline < WRAP_STEP * above.size
            && !self.rules.level.part(above.baseline, below.baseline - 0.5 * below.size, middle)
    }

    /// Whether a label goes on in the next line, rather than naming a section of the table.
    fn wraps(&self, above: &Span, below: &Span) -> bool {
        const OPEN_ENDS: &str = "and or of to for in on from by with the at per as";
        let edge = self
            .columns
            .0
            .get(1)
            .map_or(f32::MAX, |next| next.left.min(self.columns.0[0].right + 2.0 * self.size));
        let is_open = above.text.ends_with([',', '(', '&', '/'])
            || above
                .text
                .rsplit(' ')
                .next()
                .is_some_and(|word| crate::clean::is_one_of(word, OPEN_ENDS))
            || above.text.matches('(').count() > above.text.matches(')').count();
        self.is_tight(above, below)
            && !above.text.ends_with(':')
            && (is_open
                || prose::runs_on(&above.text, &below.text)
                || (above.bold == below.bold
                    && above.words() > 2
                    && !ends_short(above, below, edge - self.size)))
    }

    /// `rows` have the spans that are level with amounts, and `labels` those above the first of them.
    /// `free` has all that may belong to the table, from the top.
    pub fn body(
        &self,
        free: &[usize],
        rows: Vec<Vec<usize>>,
        labels: Vec<usize>,
        first_row: u32,
    ) -> Vec<(usize, Slot)> {
        let spans = self.spans;
        let baseline = |row: &Vec<usize>| spans[row[row.len() - 1]].baseline;
        // By span: the span that stands for its row, from the top.
        let mut anchors = BTreeMap::new();
        for row in &rows {
            for &at in row {
                anchors.entry(at).or_insert(row[row.len() - 1]);
            }
        }
        let (top, bottom) = (baseline(&rows[0]), baseline(&rows[rows.len() - 1]));
        let labels: HashSet<usize> = labels.into_iter().collect();
        let is_loose = |at: &usize| {
            let own = spans[*at].baseline;
            !anchors.contains_key(at)
                && (labels.contains(at)
                    || (top..bottom + MOST_LINES_BELOW * WRAP_STEP * self.size).contains(&own))
        };
        let loose: Vec<usize> = free.iter().copied().filter(is_loose).collect();
        for &at in &loose {
            let below = rows.partition_point(|row| baseline(row) < spans[at].baseline);
            let near = [below.wrapping_sub(1), below].map(|row| rows.get(row));
            if let Some(anchor) = self.row_by_place(at, near, &anchors) {
                anchors.insert(at, anchor);
            }
        }
        // From the bottom, so that each line of a label finds the row of the next.
        let mut next_label: Option<usize> = None;
        let is_inside = |at: &&usize| spans[**at].baseline < bottom + CENTRED_REACH * self.size;
        let members: HashSet<usize> =
            loose.iter().filter(is_inside).chain(anchors.keys()).copied().collect();
        let mut last: Option<usize> = None;
        for &at in free.iter().rev().filter(|at| members.contains(at)) {
            let is_label = self.column_of(at) == 0;
            if !anchors.contains_key(&at) {
                let level = last.filter(|&other| spans[other].is_level_with(spans[at]));
                let rest =
                    next_label.filter(|&next| is_label && self.wraps(spans[at], spans[next]));
                anchors.insert(at, level.or(rest).map_or(at, |other| anchors[&other]));
            }
            next_label = if is_label { Some(at) } else { next_label };
            last = Some(at);
        }
        let mut order: Vec<usize> = anchors.values().copied().collect();
        order.sort_by(|&a, &b| spans[a].baseline.total_cmp(&spans[b].baseline).then(a.cmp(&b)));
        order.dedup();
        let numbers: BTreeMap<usize, u32> = order.into_iter().zip(first_row..).collect();
        let slot = |(&at, anchor): (&usize, &usize)| {
            let (row, column) = (numbers[anchor], self.column_of(at) as u32);
            (at, Slot { rows: (row, row), columns: (column, column), ..Slot::default() })
        };
        anchors.iter().map(slot).collect()
    }

    /// Where lines part the rows into groups, a label that is alone in its group names all of it.
    pub fn spread_labels(&self, cells: &mut [(usize, Slot)]) {
        if self.first_amounts < 2 {
            return;
        }
        cells.sort_by_key(|(_, slot)| (slot.rows, slot.columns));
        let is_unparted = |(above, upper): &(usize, Slot), (below, lower): &(usize, Slot)| {
            let [top, bottom] = [above, below].map(|&at| self.spans[at].baseline);
            upper.rows == lower.rows
                || !self.rules.level.part(top, bottom, self.columns.0[0].centre())
        };
        let count = cells.len();
        for group in cells.chunk_by_mut(is_unparted).filter(|group| group.len() < count) {
            let rows = (group[0].1.rows.0, group[group.len() - 1].1.rows.1);
            let labels =
                || group.iter().filter(|(_, slot)| slot.columns.0 == 0).map(|(_, slot)| slot.rows);
            // A label on a line of its own at the top names a section.
            let is_beside = |own: (u32, u32)| {
                group.iter().any(|(_, slot)| slot.rows == own && slot.columns.0 > 0)
            };
            if labels().min() == labels().max()
                && labels().all(|own| own.0 > rows.0 || is_beside(own))
            {
                group
                    .iter_mut()
                    .filter(|(_, slot)| slot.columns.0 == 0)
                    .for_each(|(_, slot)| slot.rows = rows);
            }
        }
    }

    /// The row, of those above and below, that a line belongs to by where and when it is drawn.
    fn row_by_place(
        &self,
        at: usize,
        [above, below]: [Option<&Vec<usize>>; 2],
        anchors: &BTreeMap<usize, usize>,
    ) -> Option<usize> {
        let (spans, own) = (self.spans, &*self.spans[at]);
        let anchor = |row: &Vec<usize>| row[row.len() - 1];
        let is_centred = |row: &&Vec<usize>| {
            (spans[anchor(row)].baseline - own.baseline).abs() < CENTRED_REACH * self.size
        };
        if let Some(row) = above.into_iter().chain(below).find(is_centred) {
            return Some(anchor(row));
        }
        let column = self.column_of(at);
        let goes_on = |row: &&Vec<usize>| {
            let before = at.wrapping_sub(1);
            let follows = anchors.get(&before) == Some(&anchor(row));
            let is_cell = |&other: &usize| {
                self.column_of(other) == column && self.is_tight(spans[other], own)
            };
            // Drawn before the row's later cells, it is surely the row's. Else its words must show it.
            let is_within = row.iter().any(|&other| other > at);
            let upper = row.iter().copied().chain(follows.then_some(before)).rfind(is_cell);
            own.rect.right < self.columns.0.get(column + 1).map_or(f32::MAX, |next| next.right)
                && upper.is_some_and(|upper| {
                    (upper == before && (is_within || column > 0))
                        || (prose::runs_on(&spans[upper].text, &own.text)
                            && spans[upper].words() > 2)
                })
        };
        // Drawn after the row's first cell, it is the top of a cell that is set at the bottom.
        let leads_in =
            |row: &&Vec<usize>| column > 0 && row[0] < at && at < anchor(row).max(row[0] + 1);
        above.filter(goes_on).or(below.filter(leads_in)).map(anchor)
    }
}
