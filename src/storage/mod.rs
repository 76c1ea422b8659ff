//! A library is a set of immutable, content-named blobs and one small manifest.

mod blob;
mod cache;
mod manifest;
pub mod memory;
mod store;

pub use blob::{BlobId, NewBlobs, decode, encode};
pub use cache::Blobs;
pub use manifest::{BatchEntry, FORMAT_VERSION, Manifest, SegmentEntry, VACANT, too_new};
pub use store::{BlobSource, Lock, Store};

/// The code of the error that makes a reader reload the manifest and try again.
pub const BLOB_MISSING: &str = "blob-missing";
pub const BLOB_DAMAGED: &str = "blob-damaged";
