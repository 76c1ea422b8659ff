use crate::tree::Element;

/// A paragraph of a Word or OpenDocument file, while its runs are gathered.
#[derive(Default)]
pub struct Inline<'a> {
    pub text: String,
    /// Whether any of it is not bold.
    pub has_plain_text: bool,
    /// The page on which its text starts.
    pub page: Option<u32>,
    /// Text boxes, charts and pictures, which are written after it.
    pub floating: Vec<Element<'a>>,
}

impl Inline<'_> {
    pub fn push_run(&mut self, text: &str, is_bold: bool, page: Option<u32>) {
        self.has_plain_text |= !is_bold && !text.trim().is_empty();
        self.page = self.page.or(page);
        self.text.push_str(text);
    }
}
