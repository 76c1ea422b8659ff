//! Which columns each line of a header names, where no lines box its cells in.

use super::{amounts::is_period, columns::Columns, rows::Table};
use crate::pdf::{
    page::{Rect, Span},
    prose,
};
use std::collections::HashSet;

/// How far below its baseline the line lies that shows a cell's width.
const RULE_REACH: f32 = 1.0;
/// In shares of a column's width with its gap. Amounts keep to the right, so a centred name seems off.
const CENTRING: f32 = 0.4;

/// In columns. Bounds the search for a group's edges.
const FARTHEST: usize = 16;

/// The first and the last column.
type Reach = (usize, usize);

/// Whether it stands over the labels, and no further.
pub fn is_stub(table: &Table, span: &Span) -> bool {
    let columns = &table.columns.0;
    span.rect.left < columns[0].right.min(columns[0].left + 6.0 * table.size)
        && span.rect.right < columns[1].left + table.size
}

/// The columns above the line that is drawn under this cell alone.
pub fn ruled_columns(table: &Table, line: &[usize], position: usize) -> Option<Reach> {
    let own = &*table.spans[line[position]];
    let mut under =
        table.rules.level.between(own.baseline, own.baseline + RULE_REACH * own.size).iter();
    let rule = under.rfind(|rule| rule.covers(own.rect.centre()))?;
    if line.iter().filter(|&&at| rule.covers(table.spans[at].rect.centre())).count() > 1 {
        return None;
    }
    let columns = &table.columns.0;
    let first = columns.iter().position(|column| rule.covers(column.centre()))?;
    let last = columns.iter().rposition(|column| rule.covers(column.centre()))?;
    // An underline is as long as its text, and says nothing of columns.
    (first > 0 && rule.end - rule.start > own.rect.width() + own.size / 2.0)
        .then_some((first, last))
}

/// The reach of each span of each line.
pub fn reaches(table: &Table, lines: &[Vec<usize>]) -> Vec<Vec<Reach>> {
    let mut header = Lower { table, columns: Columns(table.columns.0.clone()), cells: Vec::new() };
    let mut found: Vec<_> = lines.iter().rev().map(|line| header.add(line)).collect();
    found.reverse();
    found
}

/// The lines of a header that are placed so far, from the bottom.
struct Lower<'a, 'b> {
    table: &'a Table<'a, 'b>,
    /// Each widened by its own name.
    columns: Columns,
    cells: Vec<(usize, Reach)>,
}

impl Lower<'_, '_> {
    fn add(&mut self, line: &[usize]) -> Vec<Reach> {
        let mut reaches: Vec<Reach> = line.iter().map(|&at| self.covered(at)).collect();
        if self.share_by_names(line, &mut reaches) {
            self.cells.extend(line.iter().copied().zip(reaches.iter().copied()));
            return reaches;
        }
        let mut open = Vec::new();
        for (position, &at) in line.iter().enumerate() {
            match ruled_columns(self.table, line, position).or_else(|| self.continued(at)) {
                _ if reaches[position] == (0, 0) => {}
                Some(known) => reaches[position] = known,
                None if self.could_be_group(at, line) => open.push(position),
                None => {}
            }
        }
        if !self.share_evenly(line, &open, &mut reaches) {
            // From the right, where a table's edge is sure.
            for &position in open.iter().rev() {
                reaches[position] = self.centred(line, position, &reaches);
            }
        }
        for (&at, &(first, last)) in line.iter().zip(&reaches) {
            let rect = self.table.spans[at].rect;
            if first == last && first > 0 && self.columns.touched(rect) == (first..first + 1) {
                self.columns.0[first] = Rect::around([self.columns.0[first], rect]);
            }
            self.cells.push((at, (first, last)));
        }
        reaches
    }

    /// The columns that the text itself stands over.
    fn covered(&self, at: usize) -> Reach {
        let (span, columns) = (&*self.table.spans[at], &self.columns);
        let covers = |&column: &usize| {
            column > 0
                && columns.0[column].shared_width(span.rect) > 0.3 * columns.0[column].width()
        };
        let nearest = columns.nearest(span.rect);
        match columns.touched(span.rect).filter(covers).collect::<Vec<_>>()[..] {
            _ if is_stub(self.table, span) => (0, 0),
            [first, .., last] => (first, last),
            // The space left of the first amounts is theirs.
            _ if nearest == 0 && span.rect.left > columns.0[0].right => (1, 1),
            _ => (nearest, nearest),
        }
    }

    /// The reach of the cell below that this is an upper line of.
    fn continued(&self, at: usize) -> Option<Reach> {
        let (own, spans) = (&*self.table.spans[at], self.table.spans);
        let is_under = |(other, _): &&(usize, Reach)| {
            spans[*other].rect.shared_width(own.rect) > 0.0
                && self.table.is_tight(own, spans[*other])
        };
        let [&(next, reach)] = self.cells.iter().filter(is_under).collect::<Vec<_>>()[..] else {
            return None;
        };
        let below = spans[next].rect;
        let is_aligned = [
            below.centre() - own.rect.centre(),
            below.right - own.rect.right,
            below.left - own.rect.left,
        ]
        .iter()
        .any(|shift| shift.abs() < 0.6 * own.size);
        let (first, last) = self.covered(at);
        let is_within = reach.0 <= first && last <= reach.1;
        (is_within
            && (next == at + 1
                || (is_aligned && !is_period(&own.text) && !is_period(&spans[next].text))))
        .then_some(reach)
    }

    fn could_be_group(&self, at: usize, line: &[usize]) -> bool {
        let (own, spans) = (&*self.table.spans[at], self.table.spans);
        let is_beside =
            |(other, _): &(usize, Reach)| spans[*other].baseline - own.baseline < 0.9 * own.size;
        let is_between = self.columns.touched(own.rect).len() != 1;
        match self.cells.is_empty() {
            true => {
                line.len() + 1 < self.columns.0.len()
                    && (is_between || prose::states_units(&own.text))
            }
            false => is_between || !self.cells.iter().any(is_beside),
        }
    }

    /// How far the span is from the middle of these columns, in shares of one of them.
    fn offset(&self, at: usize, (first, last): Reach) -> f32 {
        let stretch = self.columns.around(first, last);
        let before = first.saturating_sub(1).max(self.table.first_amounts.min(first));
        let steps = (last - before).max(1) as f32;
        let pitch = ((self.columns.0[last].right - self.columns.0[before].right) / steps)
            .max(4.0 * self.table.size);
        (stretch.centre() - self.table.spans[at].rect.centre()).abs() / pitch
    }

    /// What the lines so far say of each column.
    fn names(&self) -> Vec<Vec<&str>> {
        let mut names = vec![Vec::new(); self.columns.0.len()];
        for &(at, (first, last)) in &self.cells {
            names[first..=last]
                .iter_mut()
                .for_each(|name| name.push(self.table.spans[at].text.as_str()));
        }
        names
    }

    /// Where the names below recur, as `High Low High Low`, each round of them is one group.
    fn share_by_names(&self, line: &[usize], reaches: &mut [Reach]) -> bool {
        let text = |at: usize| &self.table.spans[at].text;
        let open: Vec<usize> = (0..line.len())
            .filter(|&position| reaches[position].0 >= self.table.first_amounts)
            .collect();
        let names = self.names().split_off(self.table.first_amounts);
        if open.len() < 2 || names.len() < 2 * open.len() || names.iter().any(Vec::is_empty) {
            return false;
        }
        let each = names.len() / open.len();
        names.chunks(each).all(|round| *round == names[..each])
            && text(line[open[0]]) != text(line[open[1]])
            && self.share_evenly(line, &open, reaches)
    }

    /// Most often, the names on a line share the columns of amounts equally.
    fn share_evenly(&self, line: &[usize], open: &[usize], reaches: &mut [Reach]) -> bool {
        let (Some(&first), Some(&last)) = (open.first(), open.last()) else { return false };
        let from = first
            .checked_sub(1)
            .map_or(0, |before| reaches[before].1 + 1)
            .max(self.table.first_amounts);
        let count =
            reaches.get(last + 1).map_or(self.columns.0.len(), |next| next.0).saturating_sub(from);
        let each = count / open.len();
        if each == 0 || each * open.len() != count || last - first + 1 != open.len() {
            return false;
        }
        let shares = || {
            open.iter()
                .zip((from..).step_by(each))
                .map(|(&position, start)| (position, (start, start + each - 1)))
        };
        let fits =
            shares().all(|(position, reach)| self.offset(line[position], reach) < 1.5 * CENTRING);
        shares().filter(|_| fits).for_each(|(position, reach)| reaches[position] = reach);
        fits
    }

    /// The widest stretch of free columns that the span is centred over.
    fn centred(&self, line: &[usize], position: usize, reaches: &[Reach]) -> Reach {
        let (at, (first, last)) = (line[position], reaches[position]);
        let from = position
            .checked_sub(1)
            .map_or(0, |before| reaches[before].1 + 1)
            .max(self.table.first_amounts.min(first));
        let to = reaches.get(position + 1).map_or(self.columns.0.len(), |next| next.0);
        // It cuts through no group below it.
        let nests = |&(start, end): &Reach| {
            self.cells.iter().all(|&(_, (left, right))| {
                (start <= left && right <= end)
                    || right < start
                    || end < left
                    || (left <= start && end <= right)
            })
        };
        let (from, to) = (from.max(first.saturating_sub(FARTHEST)), to.min(last + FARTHEST));
        let stretches = (from..=first).flat_map(|start| (last..to).map(move |end| (start, end)));
        // The columns of one group have different names.
        let names = self.names();
        let has_distinct_names = |&(start, end): &Reach| {
            let mut seen = HashSet::new();
            names[start..=end].iter().all(|name| name.is_empty() || seen.insert(name))
        };
        let centred = stretches
            .filter(|&reach| self.offset(at, reach) < CENTRING)
            .filter(nests)
            .filter(has_distinct_names);
        centred.max_by_key(|(start, end)| end - start).unwrap_or((first, last))
    }
}
