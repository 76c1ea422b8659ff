use super::grid::Grid;
use citelet_document::Result;
use std::{collections::HashMap, ops::RangeInclusive};

/// Which neighbour a cell is merged with.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Continues {
    #[default]
    Nothing,
    Above,
    Left,
}

/// Fills a grid for the formats of Word, in which it is the covered cells that state a merge.
#[derive(Default)]
pub struct ContinuedCells {
    pub grid: Grid,
    /// By first column: the first row and last column of the latest cell there.
    latest: HashMap<u32, (u32, u32)>,
    /// The row and first column of the cell before.
    previous: Option<(u32, u32)>,
}

impl ContinuedCells {
    pub fn add(
        &mut self,
        row: u32,
        columns: RangeInclusive<u32>,
        continues: Continues,
        text: &str,
    ) -> Result<()> {
        let (own, last) = columns.into_inner();
        let first = match continues {
            // Text in a covered cell is kept, whatever the file says of it.
            _ if !text.trim().is_empty() => None,
            Continues::Nothing => None,
            Continues::Above => Some(own),
            Continues::Left => {
                self.previous.filter(|previous| previous.0 == row).map(|left| left.1)
            }
        };
        let covering = first.and_then(|first| Some((first, *self.latest.get(&first)?)));
        let (first, (top, end)) = covering.unwrap_or((own, (row, last)));
        self.latest.insert(first, (top, end.max(last)));
        self.previous = Some((row, first));
        self.grid.merge(top..=row, first..=end.max(last));
        self.grid.set(row, own, text)
    }
}
