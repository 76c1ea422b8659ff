//! A library is a set of immutable, content-named blobs and one small manifest.

mod blob;
mod cache;
mod coalesce;
mod curation;
mod deflate;
mod error;
mod manifest;
pub mod memory;
mod output;
mod pack;
mod piece;
mod reader;
mod retry;
mod store;

pub use blob::{BlobId, decode, encode};
pub use cache::{DEFAULT_MEMORY_BUDGET, Weighed};
pub use curation::{Curation, PinnedResult};
pub use deflate::{encode_deflated, is_first_format};
pub use error::{BLOB_DAMAGED, BLOB_MISSING, StorageError, WRITE_CONFLICT};
pub use manifest::{
    BatchEntry, CatalogPage, FORMAT_VERSION, Manifest, NotePage, QuerySide, SegmentEntry,
    SparseModel, VACANT, too_new,
};
pub use output::{NewBlobs, Output};
pub use pack::{Layout, PackWriter, Reusable};
pub use piece::{Piece, is_pack};
pub use reader::{Blobs, cached_across};
pub use retry::retry_on_missing_blob;
pub use store::{
    BlobRange, BlobSource, Lock, PROMPT_SECONDS, SharedStore, Store, bytes_in,
    ranges_of_whole_blobs,
};
