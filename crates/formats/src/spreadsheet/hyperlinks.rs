//! The address in a formula such as `HYPERLINK("https://example.org/"&A2, "Open")`.

use crate::{runs::links::office_address, table::Grid};

/// Of a longer address, only what comes before its `?` can be kept. Many cells may each have a copy.
const LONGEST_BYTES: usize = 512;
/// A formula may be shared by every cell of a sheet.
const MOST_PIECES: usize = 32;

#[derive(Clone)]
pub enum Piece {
    Text(String),
    /// A row and a column, each with whether it moves when the formula is copied.
    Cell([(u32, bool); 2]),
}

#[derive(Clone)]
pub struct Hyperlink {
    pub target: Vec<Piece>,
    pub label: Option<Vec<Piece>>,
    /// The cell for which the formula was written.
    pub origin: (u32, u32),
}

/// The row and column of `B7`, from 1.
pub fn address(reference: &str) -> Option<(u32, u32)> {
    let digits = reference.bytes().position(|byte| byte.is_ascii_digit())?;
    let letters = reference.bytes().take(digits).filter(u8::is_ascii_alphabetic);
    let column = letters.take(4).fold(0, |column, letter| column * 26 + u32::from(letter & 31));
    Some((reference[digits..].parse().ok()?, column))
}

/// Excel stores the part of an address after `#` apart.
pub fn with_place(address: &str, place: &str) -> String {
    let mark = if place.is_empty() { "" } else { "#" };
    [cut(address), mark, cut(place)].concat()
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_BYTES)]
}

/// Excel's XML writes `RC[-1]` for the cell on the left, and `R2C1` for `$A$2`.
fn numbered_cell(reference: &str, origin: (u32, u32)) -> Option<Piece> {
    let (row, column) = reference.strip_prefix('R')?.split_once('C')?;
    let number = |text: &str, own: u32| match text.strip_prefix('[') {
        Some(step) => own.checked_add_signed(step.strip_suffix(']')?.parse().ok()?),
        None if text.is_empty() => Some(own),
        None => text.parse().ok(),
    };
    Some(Piece::Cell([(number(row, origin.0)?, false), (number(column, origin.1)?, false)]))
}

fn piece(text: &str, origin: (u32, u32)) -> Option<(Piece, &str)> {
    if let Some(mut rest) = text.strip_prefix('"') {
        let mut literal = String::new();
        loop {
            let (own, after) = rest.split_once('"')?;
            literal.push_str(own);
            let Some(after) = after.strip_prefix('"') else {
                return Some((Piece::Text(literal), after));
            };
            literal.push('"');
            rest = after;
        }
    }
    let (reference, rest) = text.split_at(text.find(['&', ',', ';', ')', ' '])?);
    if let Some(cell) = numbered_cell(reference, origin) {
        return Some((cell, rest));
    }
    // OpenDocument writes `[.A2]`.
    let reference = reference.trim_start_matches("[.").trim_end_matches(']');
    let letters = reference.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = letters.trim_matches('$');
    let is_name = (1..=3).contains(&name.len()) && name.bytes().all(|c| c.is_ascii_alphabetic());
    let (row, column) = address(reference).filter(|_| is_name)?;
    let moves = (!letters.ends_with('$'), !letters.starts_with('$'));
    Some((Piece::Cell([(row, moves.0), (column, moves.1)]), rest))
}

/// An argument that only joins texts and cells, and what follows it.
fn argument(text: &str, origin: (u32, u32)) -> Option<(Vec<Piece>, &str)> {
    let text = text.trim_start();
    let call =
        ["CONCATENATE(", "CONCAT(", "_xlfn.CONCAT("].iter().find_map(|it| text.strip_prefix(it));
    let (mut pieces, mut rest) = (Vec::new(), call.unwrap_or(text));
    loop {
        let (own, after) = piece(rest.trim_start(), origin)?;
        pieces.push(own);
        let after = after.trim_start();
        match after.strip_prefix(|c| c == '&' || (call.is_some() && ",;".contains(c))) {
            Some(next) => rest = next,
            None => {
                let after = if call.is_some() { after.strip_prefix(')')? } else { after };
                return after.trim_start().starts_with([',', ';', ')']).then_some((pieces, after));
            }
        }
    }
}

impl Hyperlink {
    /// Of several links in one formula, nothing says which was chosen.
    pub fn parse(formula: &str, origin: (u32, u32)) -> Option<Self> {
        const CALL: &[u8] = b"HYPERLINK(";
        let ends = formula.match_indices('(').map(|(at, _)| at + 1);
        let mut calls = ends.filter(|&end| {
            end >= CALL.len()
                && formula.as_bytes()[end - CALL.len()..end].eq_ignore_ascii_case(CALL)
        });
        let start = calls.next().filter(|_| calls.next().is_none())?;
        let (target, rest) = argument(&formula[start..], origin)?;
        let label =
            rest.trim_start().strip_prefix([',', ';']).and_then(|rest| argument(rest, origin));
        Some(Self { target, label: label.map(|(pieces, _)| pieces), origin })
    }

    /// `grid` has the cells before `cell`. A formula that needs a later one gives nothing.
    pub fn address(&self, cell: (u32, u32), grid: &Grid) -> Option<String> {
        self.joined(&self.target, cell, grid).map(|target| office_address(&target))
    }

    /// For a file whose formulas have never been computed.
    pub fn label(&self, cell: (u32, u32), grid: &Grid) -> Option<String> {
        self.joined(self.label.as_ref().unwrap_or(&self.target), cell, grid)
    }

    fn joined(&self, pieces: &[Piece], cell: (u32, u32), grid: &Grid) -> Option<String> {
        let moved = |(own, moves): (u32, bool), from: u32, to: u32| match moves {
            true => own.checked_add(to)?.checked_sub(from),
            false => Some(own),
        };
        let pieces = Some(pieces).filter(|all| all.len() <= MOST_PIECES)?;
        pieces.iter().try_fold(String::new(), |joined, piece| {
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Cell([row, column]) => grid.get(
                    moved(*row, self.origin.0, cell.0)?,
                    moved(*column, self.origin.1, cell.1)?,
                )?,
            };
            Some(cut(&(joined + cut(text))).to_owned())
        })
    }
}
