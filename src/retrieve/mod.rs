//! The query path, from a question to ranked passages and a verdict on them.

mod corpus;
mod filter;
mod request;
mod results;

pub use corpus::{Corpus, DocumentInfo};
pub use filter::Filter;
pub use request::{Mode, Role, SearchOptions, Turn};
pub use results::{Correction, Evidence, Hit, Notice, Retrieval, Verdict};
