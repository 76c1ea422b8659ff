//! The styles of a workbook, by the numbers that its cells and runs use.

use super::{cells::CellStyle, numbers::Format};
use crate::runs::Style;
use std::{collections::HashMap, rc::Rc};

/// Formats and fonts are added first, and then the cell styles that refer to them.
#[derive(Default)]
pub struct Styles {
    formats: HashMap<u32, Rc<Format>>,
    pub fonts: Vec<Style>,
    cells: Vec<CellStyle>,
    plain: CellStyle,
}

impl Styles {
    pub fn add_format(&mut self, id: u32, code: &str) {
        self.formats.insert(id, Rc::new(Format::parse(code)));
    }

    pub fn add_cell(&mut self, format: u32, font: usize, is_filled: bool, is_tick_box: bool) {
        let font = self.font(font);
        let format = self.formats.entry(format).or_insert_with(|| Format::built_in(format).into());
        self.cells.push(CellStyle { format: format.clone(), font, is_filled, is_tick_box });
    }

    pub fn font(&self, index: usize) -> Style {
        self.fonts.get(index).copied().unwrap_or_default()
    }

    pub fn cell(&self, index: usize) -> &CellStyle {
        self.cells.get(index).unwrap_or(&self.plain)
    }
}
