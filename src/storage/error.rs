//! How reading and writing a library can fail.

use std::fmt::Display;

/// The code of the error that makes a reader reload the manifest and try again.
pub const BLOB_MISSING: &str = "blob-missing";
pub const BLOB_DAMAGED: &str = "blob-damaged";
pub const WRITE_CONFLICT: &str = "write-conflict";

citelet_document::errors! {
    pub enum StorageError<'a> {
        BlobMissing { id: &'a dyn Display } => BLOB_MISSING: "Part {id} of the library is missing.",
        BlobDamaged { id: &'a dyn Display } => BLOB_DAMAGED: "Part {id} of the library is damaged.",
        ManifestMissing => "manifest-missing": "The library's manifest is gone.",
        ManifestDamaged => "manifest-damaged": "The library's manifest is damaged.",
        NotALibrary => "not-a-library": "What is stored there is not a Citelet library.",
        NotAnExport => "not-a-library": "That is not a Citelet library.",
        TooNew => "library-too-new":
            "This library was written by a newer version of Citelet. Update to open it.",
        NotFound { name: &'a str } => "library-not-found": "There is no library at \"{name}\".",
        Exists => "library-exists": "A library of that name already exists.",
        ReadOnly { name: &'a str } => "read-only": "The library \"{name}\" is read-only.",
        WriteConflict => WRITE_CONFLICT:
            "Another writer changed the library at the same time. Try again.",
    }
}
