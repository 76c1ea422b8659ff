//! One sheet as it is read, with the links and tick boxes that lie on its cells.

use super::{
    cells::{CellStyle, Value},
    hyperlinks::Hyperlink,
};
use crate::{
    clean,
    errors::ReadWarning,
    runs::links::address_after,
    table::{Grid, Header, end_sheet, start_sheet},
    writer::{Writer, label},
};
use citelet_document::Result;
use std::{
    collections::{BTreeMap, HashMap},
    ops::RangeInclusive,
    rc::Rc,
};

/// Past this many, a link over a whole range is kept for its first cell only.
const LINKED_CELLS: usize = 100_000;

/// Rows and columns, both from 1.
pub type Area = (RangeInclusive<u32>, RangeInclusive<u32>);

/// Links and controls come first, and then the cells, row by row.
#[derive(Default)]
pub struct Sheet {
    pub grid: Grid,
    pub is_1904: bool,
    /// A table's style or a conditional format may colour a cell that has no fill of its own.
    pub has_other_fills: bool,
    pub has_unread_controls: bool,
    has_uncomputed_formulas: bool,
    links: HashMap<(u32, u32), Rc<str>>,
    linked_cells: usize,
    controls: BTreeMap<(u32, u32), String>,
    comments: Vec<(u32, String, String)>,
}

/// Writes a sheet's name and all that `write` writes of it.
pub fn write_sheet(
    name: &str,
    is_hidden: bool,
    out: &mut Writer,
    write: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let first = out.document.blocks.len();
    start_sheet(name, out);
    write(out)?;
    end_sheet(out);
    if is_hidden {
        out.mark_hidden(first);
    }
    Ok(())
}

impl Sheet {
    pub fn new(is_1904: bool) -> Self {
        Self { is_1904, ..Self::default() }
    }

    pub fn link(&mut self, (rows, columns): Area, address: &str) {
        if address.is_empty() || address.starts_with('#') || columns.is_empty() {
            return;
        }
        let address = Rc::<str>::from(address);
        let cells = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        for cell in cells.take(LINKED_CELLS.saturating_sub(self.linked_cells).max(1)) {
            self.links.insert(cell, address.clone());
            self.linked_cells += 1;
        }
    }

    /// A tick box or the like, which is read as part of the cell that it lies on.
    pub fn control(&mut self, cell: (u32, u32), text: &str) {
        self.controls.entry(cell).or_default().extend([" ", text]);
    }

    pub fn comment(&mut self, row: u32, author: &str, text: &str) {
        // Excel starts the text with the author's name.
        let own = text.trim_start().strip_prefix(author).and_then(|rest| rest.strip_prefix(':'));
        let author = clean::author(label(author)).unwrap_or_default();
        self.comments.push((row, author, own.unwrap_or(text).into()));
    }

    /// Notes the link that a cell's formula makes.
    pub fn link_by_formula(&mut self, cell: (u32, u32), formula: &Hyperlink) {
        if let Some(address) = formula.address(cell, &self.grid) {
            self.links.insert(cell, address.into());
        }
    }

    /// A cell whose formula has no stored result.
    pub fn set_uncomputed(&mut self, cell: (u32, u32), link: Option<&Hyperlink>) -> Result<()> {
        let Some(label) = link.and_then(|link| link.label(cell, &self.grid)) else {
            self.has_uncomputed_formulas = true;
            return Ok(());
        };
        self.set(cell, Value::Plain(&label), &CellStyle::default())
    }

    pub fn set(&mut self, cell: (u32, u32), value: Value, style: &CellStyle) -> Result<()> {
        let mut text = style.shown(value, self.is_1904, !self.has_other_fills);
        if !self.links.is_empty()
            && let Some(address) = self.links.remove(&cell)
            && let Some(address) = address_after(&text, &address)
        {
            text.to_mut().push_str(&address);
        }
        if !self.controls.is_empty() {
            self.set_controls_before(cell)?;
            text.to_mut().extend(self.controls.remove(&cell));
        }
        self.grid.set(cell.0, cell.1, &text)
    }

    fn set_controls_before(&mut self, cell: (u32, u32)) -> Result<()> {
        while let Some(first) = self.controls.first_entry().filter(|first| *first.key() < cell) {
            let ((row, column), text) = first.remove_entry();
            self.grid.set(row, column, &text)?;
        }
        Ok(())
    }

    /// Writes the cells and their comments.
    pub fn write(mut self, out: &mut Writer) -> Result<()> {
        self.set_controls_before((u32::MAX, u32::MAX))?;
        self.links = HashMap::new();
        self.grid.write(Header::Sheet, out)?;
        for (row, author, text) in &self.comments {
            out.place.rows = Some((*row, *row));
            out.comment(author, text);
        }
        out.place.rows = None;
        let sheet = &out.place.sheet.clone().unwrap_or_default();
        if self.has_uncomputed_formulas {
            out.warn(ReadWarning::UncomputedFormulas { sheet });
        }
        if self.has_unread_controls {
            out.warn(ReadWarning::UnreadControls { sheet });
        }
        Ok(())
    }
}
