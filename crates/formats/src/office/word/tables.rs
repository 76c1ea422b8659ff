use super::{formatting::is_on, reader::Reader};
use crate::{
    office::package::{number_value, value},
    table::{ContinuedCells, Continues, Header},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;

fn property<'a>(row: Element<'a>, name: &str) -> Option<Element<'a>> {
    row.child("trPr")?.child(name)
}

fn continues(properties: Element) -> Continues {
    let goes_on =
        |name| properties.child(name).is_some_and(|own| own.attribute("val") != Some("restart"));
    match () {
        () if goes_on("hMerge") => Continues::Left,
        () if goes_on("vMerge") => Continues::Above,
        () => Continues::Nothing,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn table(&mut self, table: Element<'a>, out: &mut Writer) -> Result<()> {
        let rows: Vec<_> =
            table.find_all("tr").filter(|row| property(*row, "del").is_none()).collect();
        // A table of one column is a frame around ordinary text.
        if rows.iter().all(|row| row.find_all("tc").count() <= 1) {
            let mut cells = rows.iter().flat_map(|row| row.find_all("tc"));
            return cells.try_for_each(|cell| self.blocks(cell, out));
        }
        let described = |name| value(table.child("tblPr")?, name);
        out.paragraph(described("tblDescription").unwrap_or_default());
        out.caption(described("tblCaption").unwrap_or_default());
        let mut cells = ContinuedCells::default();
        let mut pages = Vec::new();
        for (number, &row) in (0..).zip(&rows) {
            let skipped = property(row, "gridBefore").and_then(|skip| skip.number::<u8>("val"));
            let mut column = u32::from(skipped.unwrap_or(0));
            // Each cell of a row may record the same page break.
            let (start, mut end) = (self.page, self.page);
            for cell in row.find_all("tc") {
                self.page = start;
                let text = self.line_of(cell, out)?;
                end = end.max(self.page);
                let properties = cell.child("tcPr").unwrap_or(cell);
                let span = number_value::<u8>(properties, "gridSpan").map_or(1, u32::from).max(1);
                cells.add(number, column..=column + span - 1, continues(properties), &text)?;
                column += span;
            }
            if property(row, "hidden").is_some_and(is_on) {
                cells.grid.hide_row(number);
            }
            self.page = end;
            pages.push(end);
        }
        let marked = rows.iter().take_while(|row| property(**row, "tblHeader").is_some_and(is_on));
        let place = |out: &mut Writer, (row, _)| out.place.page = pages[row as usize];
        cells.grid.write_placed(Header::marked(marked.count()), out, place)?;
        out.place.page = self.page;
        Ok(())
    }
}
