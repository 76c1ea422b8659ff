//! What a paragraph of a Word file has gathered, until it ends and is written.

use super::drawings::Anchored;
use crate::runs::{Runs, fields::Field};

#[derive(Default)]
pub struct Inline<'a> {
    pub runs: Runs,
    pub floating: Vec<Floating<'a>>,
}

pub enum Floating<'a> {
    Shape(Anchored<'a>),
    /// By where its data starts.
    Picture(usize),
    /// By the path of its storage, with the name of its program.
    Object(String, String),
}

#[derive(Default)]
pub struct OpenField {
    pub field: Field,
    /// Whether its result is only a view of an object that is read itself.
    pub is_object: bool,
}
