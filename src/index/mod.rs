//! Immutable segments: their format, writer and readers. A [`Snapshot`] is the segments that one
//! manifest names.

pub mod attachments;
mod batch;
mod catalog;
mod dictionary;
pub mod graph;
mod header;
mod inverter;
mod lazy;
pub mod links;
pub mod postings;
mod segment;
mod snapshot;
mod stored;
pub mod vectors;
pub mod words;
mod writer;

pub use batch::Batch;
pub use catalog::{
    Catalog, Markup, MoreDetails, Names, RECORD_FORMAT, Record, StoredDocument, file_stem,
};
pub use header::{DocumentEntry, document_key};
pub use inverter::title_term;
pub use segment::Segment;
pub use snapshot::Snapshot;
pub use stored::{StoredChunk, in_context};
pub use writer::SegmentWriter;
