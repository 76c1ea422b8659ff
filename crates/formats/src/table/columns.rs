//! Typeset tables give `$`, `)` and `%` columns of their own, to align the digits. A reader sees one.

use super::{cells::is_numeric, grid::Grid};
use crate::clean::is_one_of;
use citelet_document::Result;

fn is_amount(cell: &str) -> bool {
    cell.trim_start_matches(['(', '-', '−']).starts_with(|c: char| c.is_ascii_digit())
        || is_numeric(cell)
        || cell.chars().all(|c| "-–—−*".contains(c))
        || is_one_of(&cell.to_ascii_lowercase(), "n/a na n/m nm nil")
}

fn belong_together(left: &str, right: &str) -> bool {
    let is_prefix = left.chars().count() <= 4
        && (left == "(" || left.trim_end_matches(['(', ' ']).ends_with(['$', '€', '£', '¥', '₹']))
        && !is_numeric(left);
    let is_suffix = right.starts_with([')', '%']) && !right.contains(char::is_alphabetic);
    (is_prefix && is_amount(right)) || (is_suffix && (is_amount(left) || left == ")"))
}

impl Grid {
    /// The table with those columns joined that are one to the eye, if there are any.
    pub(super) fn with_columns_joined(&self) -> Result<Option<Self>> {
        let columns = self.columns(0..self.row_count());
        let starts = self.starts_of_joined_columns(&columns);
        if starts.len() == columns.len() {
            return Ok(None);
        }
        let joined = |column| starts.partition_point(|&start| start <= column).max(1) as u32 - 1;
        let mut grid = Self::default();
        for index in 0..self.row_count() {
            let (number, cells) = (self.number(index), self.row(index).collect::<Vec<_>>());
            for group in cells.chunk_by(|left, right| joined(left.0) == joined(right.0)) {
                let (column, (last_row, last)) =
                    (joined(group[0].0), self.reach(index, group[0].0));
                grid.set(number, column, &group.iter().map(|cell| cell.1).collect::<String>())?;
                grid.merge(number..=last_row, column..=joined(last));
            }
        }
        grid.hidden_rows.clone_from(&self.hidden_rows);
        for hidden in &self.hidden_columns {
            let before = starts.partition_point(|start| start < hidden.start()) as u32;
            grid.hide_columns(before..=joined(*hidden.end()));
        }
        Ok(Some(grid))
    }

    /// Neighbours are one column if an amount or a merged cell bridges them, and no row tells them apart.
    fn starts_of_joined_columns(&self, columns: &[u32]) -> Vec<u32> {
        let position = |column| columns.partition_point(|&used| used <= column) - 1;
        // By position: how far a bridge from it reaches, and the nearest on its left that it differs from.
        let (mut bridges, mut rivals) = (vec![0; columns.len()], vec![None; columns.len()]);
        for index in 0..self.row_count() {
            let mut previous: Option<(usize, &str)> = None;
            for (column, text) in self.row(index) {
                let own = position(column);
                // A title across the table bridges nothing.
                if own > 0 || self.row(index).len() > 1 {
                    bridges[own] = bridges[own].max(position(self.reach(index, column).1));
                }
                match previous.replace((own, text)) {
                    Some((left, before)) if belong_together(before, text) => {
                        bridges[left] = bridges[left].max(own);
                        rivals[own] = rivals[own].max(rivals[left].filter(|_| left < own));
                    }
                    Some((left, _)) => rivals[own] = rivals[own].max(Some(left)),
                    None => {}
                }
            }
        }
        let (mut starts, mut start, mut bridged) = (Vec::new(), 0, 0);
        for (own, &column) in columns.iter().enumerate() {
            if own == 0 || bridged < own || rivals[own].is_some_and(|rival| rival >= start) {
                starts.push(column);
                start = own;
            }
            bridged = bridged.max(bridges[own]);
        }
        starts
    }
}
