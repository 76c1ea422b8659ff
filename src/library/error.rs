//! What a library refuses, or warns of, in a document.

citelet_document::errors! {
    pub enum DocumentError<'a> {
        NotFound { source: &'a str } => "document-not-found":
            "The library has no document \"{source}\".",
        PassageGone { source: &'a str } => "passage-not-found":
            "\"{source}\" has changed, and no longer has that passage.",
        LibraryNotSearched { name: &'a str } => "library-not-found":
            "\"{name}\" is not among the libraries searched.",
        Duplicate { source: &'a str } => "duplicate-source":
            "An earlier input has the same path or id, \"{source}\".",
        PathTaken { source: &'a str } => "duplicate-source":
            "Another document has the path \"{source}\".",
        TooManyForOverview { most: usize } => "too-large":
            "An overview takes {most} documents at most. Narrow the scope, for example to a folder.",
        NoName { source: &'a str } => "invalid-input":
            "\"{source}\" is a folder. A path ends in the document's name.",
        EmptyTitle => "invalid-input": "A document's title cannot be empty.",
        DetailLength { most: usize } => "invalid-input":
            "A document's title or author can have {most} bytes at most.",
        LibraryFull { most: u32 } => "library-full":
            "A library holds at most {most} passages. Remove documents, or start another library.",
        NoText => "no-text": "There is no text to search in this document.",
        NeedsOcr => "needs-ocr":
            "Some of this document's text came from OCR, so it can be read again only with OCR.",
        SourceLength { most: usize } => "invalid-input":
            "A document's path or id must have 1 to {most} bytes.",
        UrlLength { most: usize } => "invalid-input": "A document's url can have {most} bytes at most.",
        UrlRunsCode => "invalid-input":
            "A document's url cannot be a javascript:, vbscript: or data: address.",
        NotADate { date: &'a str } => "invalid-input":
            "\"{date}\" is not a date of the form YYYY-MM-DD, nor an ISO timestamp.",
        NotMetadata { key: &'a str } => "invalid-input":
            "The metadata \"{key}\" must be text, a finite number, true or false, or a list of those.",
        LargeTable => "keyword-only":
            "This table is so large that it is searched by keyword only, unless you ask to embed it.",
        Incomplete => "incomplete":
            "The stored file or some of the text was lost to damage. Add the document again.",
    }
}
