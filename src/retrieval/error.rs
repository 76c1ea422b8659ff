//! What a query refuses, or gives notice of.

citelet_document::errors! {
    pub enum QueryError<'a> {
        OutOfRange { name: &'a str, most: f32 } => "invalid-option":
            "{name} must be between 0 and {most}.",
        NotADate { date: &'a str } => "invalid-filter":
            "\"{date}\" is not a date. Write YYYY, YYYY-MM, YYYY-MM-DD or an ISO timestamp.",
        BadLogits => "invalid-embedding": "The reranker did not return one number for each passage.",
        NoVectors { cause: &'a str } => "no-vectors": "{cause}, so only keywords were searched.",
        PhraseNotFound => "phrase-not-found":
            "No passage has that exact phrase, so its words were searched apart.",
        EnglishOnlyModel => "english-only-model":
            "This library's model reads English only. The multilingual model finds more in other languages.",
    }
}
