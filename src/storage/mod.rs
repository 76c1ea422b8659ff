//! A library is a set of immutable, content-named blobs and one small manifest.

mod blob;
mod cache;
mod error;
mod manifest;
pub mod memory;
mod retry;
mod store;

pub use blob::{BlobId, NewBlobs, decode, encode};
pub use cache::Blobs;
pub use error::{BLOB_DAMAGED, BLOB_MISSING, StorageError};
pub use manifest::{BatchEntry, FORMAT_VERSION, Manifest, SegmentEntry, VACANT, too_new};
pub use retry::retry_on_missing_blob;
pub use store::{BlobSource, Lock, Store};
