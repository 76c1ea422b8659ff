//! The formulas of Equation Editor 3 and of MathType, which share a format called MTEF.

mod parser;
mod templates;

use super::{Compound, bytes::Bytes};

pub const STREAM: &str = "Equation Native";

/// The formula in a storage, on one line. `None` unless all of it is understood.
pub fn text_in(file: &Compound, storage: &str) -> Option<String> {
    let stream = file.stream_if_any(&format!("{storage}/{STREAM}")).ok()?;
    let parts = parser::parse(stream.after(stream.u16_at(0).into()))?;
    templates::line(&parts).map(|text| text.trim().into())
}

/// As [`text_in`], for an object that is a file of its own.
pub fn text(object: &[u8]) -> Option<String> {
    text_in(&Compound::open(object).ok()?, "")
}
