//! Immutable segments: their format, writer and readers. A [`Snapshot`] is the segments that one
//! manifest names.

pub mod attachments;
mod batch;
pub mod batching;
mod catalog;
pub mod codes;
mod details;
mod dictionary;
mod first_format;
pub mod graph;
mod header;
pub mod impacts;
mod inverter;
pub mod links;
mod live;
mod lookups;
mod mask;
mod merge;
mod metadata;
mod names;
mod numbers;
mod posting_list;
pub mod postings;
mod segment;
mod snapshot;
mod stored;
mod terms;
pub mod vectors;
pub mod word_vectors;
pub mod words;
mod writer;

pub use batch::Batch;
pub use catalog::{Catalog, Record, StoredCatalog};
pub use details::{Corrected, Markup, MoreDetails, RECORD_FORMAT, StoredDocument, file_stem};
pub use header::{DocumentEntry, document_key};
pub use mask::Mask;
pub use merge::merge;
pub(crate) use metadata::split_metadata;
pub use metadata::{Metadata, MetadataValue};
pub use names::TextKeys;
pub use posting_list::{Cursor, PostingList};
pub use segment::Segment;
pub use snapshot::Snapshot;
pub use stored::{StoredChunk, in_context};
pub use terms::{name_term, title_term};
pub use writer::SegmentWriter;
