use crate::{
    runs::{Runs, Style, fields::Field},
    tree::Element,
};

/// A paragraph of a Word or OpenDocument file, while its runs are gathered.
#[derive(Default)]
pub struct Inline<'a> {
    pub runs: Runs,
    /// The page on which its text starts.
    pub page: Option<u32>,
    /// The fields that have begun and not ended.
    pub fields: Vec<Field>,
    /// Text boxes, charts and pictures, which are written after it.
    pub floating: Vec<Element<'a>>,
}

impl Inline<'_> {
    pub fn push_run(&mut self, text: &str, style: Style, page: Option<u32>) {
        self.page = self.page.or(page);
        self.runs.push(text, style);
    }
}
