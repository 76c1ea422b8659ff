use super::AskOptions;
use crate::retrieval::Turn;

/// A request for the last answer in another form.
pub struct Rework<'a> {
    pub request: &'a str,
    pub history: &'a [Turn],
    /// The question that it answered, and how many turns came before that.
    pub question: &'a str,
    pub turns_before: usize,
}

impl Rework<'_> {
    pub fn earlier_options(&self, options: &AskOptions) -> AskOptions {
        let mut earlier = AskOptions { resume: None, ..options.clone() };
        earlier.search.history.truncate(self.turns_before);
        earlier
    }
}
