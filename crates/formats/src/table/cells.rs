use crate::clean::{self, on_one_line};
use std::borrow::Cow;

/// Whether a cell holds a number, an amount, a date or the like, and no word.
pub fn is_numeric(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}

/// Whether the cells could name columns. Years can; other numbers cannot.
pub fn could_be_header<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    cells.all(|cell| cell.len() <= 200 && (!is_numeric(cell) || is_year(cell)))
}

/// A cell's text on one line. With spaces around it, a bar would separate cells.
pub fn cell_text(cell: &str) -> String {
    let text = match cell.contains('\n') {
        true => on_one_line(cell.split('\n').map(|line| (clean::line(line), false))),
        false => clean::line(cell),
    };
    if text.contains('|') { text.replace(" |", "|").replace("| ", "|") } else { text }
}

/// As much of a merged cell as is worth saying again in each row or column that it covers.
pub fn repeatable(cell: &str) -> Cow<'_, str> {
    const LONGEST_BYTES: usize = 300;
    match cell.len() <= LONGEST_BYTES {
        true => cell.into(),
        false => format!("{}…", &cell[..cell.floor_char_boundary(LONGEST_BYTES)]).into(),
    }
}
