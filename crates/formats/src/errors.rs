//! Why a file, or a part of it, is not read. docs/errors.md lists the codes.

use crate::limits::{ARCHIVE_DEPTH, ARCHIVE_ENTRIES, BLOCKS, MEGABYTE, NESTING};
use citelet_document::{Error, Result};
use std::fmt::Display;

citelet_document::errors! {
    pub enum ReadError<'a> {
        Empty => "empty-file": "The file is empty.",
        NoText => "empty-file": "The file holds no text.",
        NoTextRead { warning: &'a str } => "empty-file": "The file holds no text. {warning}",
        NoTextLayer => "no-text-layer": "No page has text. If this is a scan, OCR can read it.",
        OnlyPictures => "no-text-layer": "The file holds pictures and no text. OCR can read text in them.",
        NoTextFound => "no-text-found": "OCR found no text in this file.",
        Damaged { cause: &'a str } => "damaged-file": "The file is damaged or incomplete: {cause}.",
        Unsupported { what: &'a str, advice: &'a str } => "unsupported-format":
            "This is {what}, which cannot be read. {advice}",
        PageNotText => "unsupported-format": "The page is not text.",
        Encrypted => "encrypted-file":
            "The file is encrypted. Save a copy without its password or protection, and add that.",
        TooLarge { what: &'a str, megabytes: u64 } => "too-large":
            "{what} exceeds the limit of {megabytes} MB. Split the file.",
        TooManyEntries => "too-large": "The zip holds more than {ARCHIVE_ENTRIES} files. Split it.",
        TooManyBlocks => "too-large":
            "The file has more than {BLOCKS} paragraphs or rows. Split the file.",
        TooDeep => "too-deep": "The file's content is nested more than {NESTING} levels deep.",
        AttachedTooDeep => "too-deep": "It is nested more than {ARCHIVE_DEPTH} deep.",
        PageUndecodable { cause: postcard::Error } => "internal": "{cause}",
    }
}

citelet_document::errors! {
    pub enum ReadWarning<'a> {
        InvalidCharacters { encoding: &'a str } => "invalid-characters":
            "Some bytes are not valid {encoding}, and were read as �.",
        InvalidJson { line: u32 } => "malformed-content":
            "The JSON is not valid at line {line}, so it was read as plain text.",
        InvalidXml => "malformed-content": "The XML is not well formed, so it was read as plain text.",
        UnclosedQuote { row: u32 } => "malformed-content":
            "A quotation mark in row {row} is never closed, so all were read as plain text.",
        TruncatedRtf => "malformed-content": "The file breaks off, so its end may be missing.",
        TruncatedPdf => "malformed-content": "The file breaks off, so some of it may be missing.",
        UncomputedFormulas { sheet: &'a str } => "uncomputed-formulas":
            "Sheet {sheet} has formulas with no stored result. Open and save it in a spreadsheet program.",
        UnreadChapter { path: &'a str } => "unread-part": "The book's part {path} is missing or damaged.",
        UnreadMessage { cause: &'a str } => "unread-part": "A message was not read. {cause}",
        UnreadMailPart => "unread-part": "A part of the mail is cut short or wrongly encoded.",
        UnreadImport => "unread-part": "An imported part could not be read. Save the file again in Word.",
        UnreadObject { name: &'a str } => "unread-part": "The embedded object {name} is missing or damaged.",
        UnreadPictures { pictures: &'a str } => "unread-pictures": "{pictures} not read. OCR can read text in pictures.",
        UndecodablePictures { pictures: &'a str } => "unread-part":
            "{pictures} not read. OCR cannot read a damaged picture, or a drawing such as EMF or SVG.",
        UncertainPicture => "uncertain-ocr":
            "OCR could not make out the text of some pictures, if they have any. Check that the language is right.",
        UnreadFormulas { count: usize } => "unread-part":
            "Formulas of the old Equation Editor were not read ({count}), and stand as [formula]. Word can convert them.",
        DamagedPage { page: u32, cause: &'a str } => "damaged-page": "Page {page} could not be read: {cause}",
        GarbledPage { page: u32 } => "unreadable-text":
            "Page {page} uses fonts that hide its text. OCR can read it.",
        StampedScan { page: u32 } => "no-text-layer":
            "Page {page} looks like a scan, with text only in its margins. OCR can read it.",
        BlankPage { page: u32 } => "no-text-layer":
            "Page {page} has no text. If it is a scan, OCR can read it.",
        BlankOcr { page: u32 } => "no-text-found": "Page {page} has no text that OCR could find.",
        UncertainOcr { page: u32 } => "uncertain-ocr":
            "Page {page} was hard for OCR to read. Check that the language is right.",
    }
}

pub fn damaged(cause: impl Display) -> Error {
    ReadError::Damaged { cause: cause.to_string().trim_end_matches('.') }.into()
}

pub fn unsupported(what: &str, advice: &str) -> Error {
    ReadError::Unsupported { what, advice }.into()
}

pub fn check_size(what: &str, bytes: u64, limit: u64) -> Result<()> {
    let too_large = ReadError::TooLarge { what, megabytes: limit / MEGABYTE };
    if bytes > limit { Err(too_large.into()) } else { Ok(()) }
}
