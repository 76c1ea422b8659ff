//! A table in a Word file is only paragraphs, whose marks end its cells and rows.

use super::reader::{CELL_END, Paragraph, Reader};
use crate::{
    ole::bytes::Bytes,
    table::{Continues, EdgedCell, EdgedRow, Header, grid_by_edges},
    writer::Writer,
};
use citelet_document::Result;

struct Row<'p, 'a> {
    cells: Vec<&'p [Paragraph<'a>]>,
    /// The number of cells, their edges, and 20 bytes on each.
    layout: &'a [u8],
    is_header: bool,
}

impl Row<'_, '_> {
    fn edges(&self) -> impl Iterator<Item = i32> {
        let edges = self.layout.part(1, 2 * (usize::from(self.layout.u8_at(0)) + 1));
        edges.chunks_exact(2).map(|edge| edge.i16_at(0).into())
    }

    fn continues(&self, cell: usize) -> Continues {
        let all = self.layout.after(1 + 2 * (usize::from(self.layout.u8_at(0)) + 1));
        let is_merged_across = |cell: usize| all.u16_at(20 * cell) & 3 != 0;
        match () {
            () if cell > 0 && is_merged_across(cell - 1) && is_merged_across(cell) => {
                Continues::Left
            }
            () if all.u16_at(20 * cell) >> 5 & 3 == 1 => Continues::Above,
            () => Continues::Nothing,
        }
    }
}

impl<'a> Reader<'a> {
    fn rows<'p>(&self, table: &'p [Paragraph<'a>], depth: usize) -> Vec<Row<'p, 'a>> {
        let ends_row = |own: &Paragraph| own.properties.depth() == depth && own.properties.ends_row;
        let ends_cell = |own: &Paragraph| {
            own.properties.depth() == depth
                && (own.properties.ends_inner_cell
                    || self.text.units.get(own.text.end) == Some(&CELL_END))
        };
        let row = |all: &'p [Paragraph<'a>]| {
            let end = all.last().filter(|last| ends_row(last));
            if end.is_some_and(|end| self.formatting_of_mark(end).is_deleted()) {
                return None;
            }
            let cells = all[..all.len() - usize::from(end.is_some())].split_inclusive(ends_cell);
            let properties = end.map(|end| end.properties).unwrap_or_default();
            let (layout, is_header) = (properties.cells, properties.is_header_row);
            Some(Row { cells: cells.collect(), layout, is_header })
        };
        table.split_inclusive(ends_row).filter_map(row).collect()
    }

    /// `depth` counts this table and those around it.
    pub(super) fn table(
        &mut self,
        table: &[Paragraph<'a>],
        depth: usize,
        out: &mut Writer,
    ) -> Result<()> {
        let rows = self.rows(table, depth);
        // A table of one column is a frame around ordinary text.
        if rows.iter().all(|row| row.cells.len() <= 1) {
            let mut cells = rows.iter().flat_map(|row| &row.cells);
            return cells.try_for_each(|cell| self.blocks(cell, depth, out));
        }
        let mut edged = Vec::new();
        for row in &rows {
            let (mut edges, mut cells) = (row.edges(), Vec::new());
            let left = edges.next().unwrap_or(0);
            for (index, cell) in row.cells.iter().enumerate() {
                let text = out.line_of(|out| self.blocks(cell, depth, out))?;
                let right = edges.next().unwrap_or(i32::MAX);
                cells.push(EdgedCell { right, continues: row.continues(index), text });
            }
            edged.push(EdgedRow { left, cells });
        }
        let header = Header::marked(rows.iter().take_while(|row| row.is_header).count());
        grid_by_edges(&edged)?.write(header, out)
    }
}
