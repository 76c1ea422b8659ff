//! How answering can fail or end early, and what it gives notice of.

use crate::llm::OVERFLOW;

/// These two become an answer's `status`, and never reach the caller as errors.
pub const REFUSED: &str = "refused";
pub const STOPPED: &str = "stopped";

citelet_document::errors! {
    pub enum AnswerError<'a> {
        EmptyQuestion => "empty-question": "The question is empty.",
        LongQuestion => "question-too-long": "A question can have 100,000 bytes at most.",
        NoEndpoint { what: &'a str } => "endpoint-needed": "{what} needs a model: give an endpoint.",
        SmallBudget { tokens: usize } => "invalid-option":
            "A budget of {tokens} tokens holds no passage.",
        LongInstructions => "invalid-option": "The instructions can have 8,000 bytes at most.",
        TooMuchToRead { most: usize } => "too-large":
            "A brief reads about {most} tokens at most. Narrow the scope.",
        OtherQuestion => "invalid-option": "The table to resume answers another question.",
        NoRoom { window: usize } => OVERFLOW:
            "The question leaves no room for a passage in the model's window of about {window} \
             tokens. Ask a shorter question, or use a longer context.",
        /// Caught by the stage that raised it, which then reads in parts.
        DoesNotFit => OVERFLOW: "The text does not fit the model's window.",
        Stopped => STOPPED: "Stopped.",
        Refused => REFUSED: "The prompt was not approved.",
        ReadingCut => "reading-cut":
            "The model reached its length limit while reading, so details may be missing.",
        NotesCut => "reading-cut":
            "Some notes were shortened to fit the model's window, so details may be missing.",
        HelperFailed => "helper-failed":
            "The model could not help with the search, so the question was searched as asked.",
        PartialTable { files: &'a str } => "partial-table":
            "The model saw only part of a table in {files}, so a total or a count may be incomplete.",
        NotComputed { source: &'a str, cause: &'a str } => "table-not-computed":
            "Nothing was computed from {source}. {cause}",
        TurnsLeftOut => "turns-left-out":
            "Earlier answers that drew on documents outside this scope were left out of the \
             conversation.",
        NotSentUnasked => "not-sent-unasked": "No document has been sent for this question.",
        PartNotFound { part: &'a str } => "part-not-found": "Nothing was found on “{part}”.",
        ResearchFailed { cause: &'a str } => "helper-failed": "The research ended early. {cause}",
    }
}
