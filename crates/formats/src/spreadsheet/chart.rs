//! A chart of any format, as the table of the values that it shows.

use crate::{
    clean,
    table::{Grid, Header},
    writer::Writer,
};
use citelet_document::Result;
use std::collections::BTreeMap;

/// With more categories, nobody could count a value off against the header, so each gets a row.
const MOST_COLUMNS: usize = 12;

/// Texts by their position along the axis.
pub type Points = BTreeMap<u32, String>;

pub struct Chart {
    caption: String,
    /// Categories, with the names and values of the series that share them.
    groups: Vec<(Points, Vec<(String, Points)>)>,
}

impl Chart {
    /// With its own title and those of its axes.
    pub fn new(titles: impl Iterator<Item = String>) -> Self {
        let titles = titles.map(|title| clean::line(&title)).filter(|title| !title.is_empty());
        Self { caption: titles.collect::<Vec<_>>().join("; "), groups: Vec::new() }
    }

    /// A series that states no categories has those of the one before.
    pub fn add(&mut self, name: String, categories: Points, values: Points) {
        match self.groups.last_mut() {
            Some((last, series)) if *last == categories || categories.is_empty() => {
                series.push((name, values))
            }
            _ => self.groups.push((categories, vec![(name, values)])),
        }
    }

    pub fn write(self, out: &mut Writer) -> Result<()> {
        out.caption(&self.caption);
        for (categories, series) in &self.groups {
            let is_turned = categories.len() > MOST_COLUMNS;
            let mut cells: Vec<((u32, u32), &str)> = Vec::new();
            let lines = series.iter().map(|(name, values)| (name.as_str(), values));
            for (line, (name, points)) in (0..).zip([("", categories)].into_iter().chain(lines)) {
                let points =
                    points.iter().map(|(index, text)| (index.saturating_add(1), text.as_str()));
                for (index, text) in [(0, name)].into_iter().chain(points) {
                    cells.push((if is_turned { (index, line) } else { (line, index) }, text));
                }
            }
            cells.sort_by_key(|cell| cell.0);
            let mut grid = Grid::default();
            cells.into_iter().try_for_each(|((row, column), text)| grid.set(row, column, text))?;
            grid.write(Header::Marked(1), out)?;
        }
        Ok(())
    }
}
