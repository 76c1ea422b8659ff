use crate::limits::{MEGABYTE, NESTING};
use citelet_document::{Error, Warning};
use std::fmt::Display;

pub fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim_end_matches('.');
    Error::new("damaged-file", format!("The file is damaged or incomplete: {cause}."))
}

pub fn unsupported(what: &str, advice: &str) -> Error {
    Error::new("unsupported-format", format!("This is {what}, which cannot be read. {advice}"))
}

pub fn encrypted() -> Error {
    Error::new(
        "encrypted-file",
        "The file is encrypted. Save a copy without its password or protection, and add that.",
    )
}

pub fn too_large(what: &str, limit: u64) -> Error {
    let limit = limit / MEGABYTE;
    Error::new("too-large", format!("{what} exceeds the limit of {limit} MB. Split the file."))
}

pub fn too_deep() -> Error {
    Error::new("too-deep", format!("The file's content is nested more than {NESTING} levels deep."))
}

pub fn warning(code: &str, message: impl Into<String>) -> Warning {
    Warning { code: code.into(), message: message.into(), page: None }
}
