//! A chart, as the table of the values that it shows.

use super::{numbers::significant, shape_text::text_of};
use crate::{
    table::{Grid, Header},
    tree::{Element, Tree},
    writer::Writer,
};
use citelet_document::Result;

pub fn write(tree: &Tree, out: &mut Writer) -> Result<()> {
    tree.root().find_all("title").for_each(|title| out.paragraph(&text_of(title)));
    let mut grid = Grid::default();
    let mut categories = Vec::new();
    let mut row = 0;
    for series in tree.root().find_all("ser") {
        let points = |names: &[&str]| -> Vec<(u32, String)> {
            let data = names.iter().find_map(|name| series.child(name));
            let point = |point: Element| Some((point.number::<u16>("idx")?.into(), point.text()));
            data.iter().flat_map(|data| data.find_all("pt")).filter_map(point).collect()
        };
        let own = points(&["cat", "xVal"]);
        if own != categories {
            own.iter().try_for_each(|(index, name)| grid.set(row, index + 1, name))?;
            (categories, row) = (own, row + 1);
        }
        let name = series.child("tx").and_then(|name| name.find("v"));
        grid.set(row, 0, &name.map(Element::text).unwrap_or_default())?;
        for (index, value) in points(&["val", "yVal"]) {
            grid.set(row, index + 1, &value.trim().parse().map_or(value, significant))?;
        }
        row += 1;
    }
    grid.write(Header::marked((!categories.is_empty()).into()), out)
}
