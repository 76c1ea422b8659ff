//! LaTeX as its typeset page reads.
//!
//! Comments are dropped first and the author's macros expanded, with every line break kept in
//! place, so that what is then set can still be cited by its lines.

mod commands;
mod comments;
mod conditions;
mod definitions;
mod environments;
mod macros;
mod math;
mod numbering;
mod page;
mod prose;
mod references;
mod scanner;
mod structure;
mod symbols;
mod tables;
mod units;

use crate::{errors::check_size, limits, writer::Writer};
use citelet_document::Result;
pub use math::formula;
use numbering::{Labels, Numbering};
use page::Page;

pub fn write(source: &str, out: &mut Writer) -> Result<()> {
    check_size("The LaTeX source", source.len() as u64, limits::TREE_BYTES)?;
    let source = comments::removed(source);
    let numbering = Numbering::of(&source);
    let source = macros::expanded(&source)?;
    // As in LaTeX itself, a first run finds the numbers that references need.
    let has_references = source.contains("\\label") || source.contains("\\bibitem");
    let labels = match has_references {
        true => {
            Page::new(&source, numbering.clone(), Labels::new(), &mut Writer::default()).write()?
        }
        false => Labels::new(),
    };
    Page::new(&source, numbering, labels, out).write().map(drop)
}
