//! The query path, from a question to ranked passages and a verdict on them.

mod abbreviations;
pub(crate) mod by_document;
mod comparison;
mod corpus;
mod dates;
mod document;
mod early;
mod error;
mod evidence;
pub(crate) mod facets;
mod filter;
mod first_stage;
mod follow_up;
mod fusion;
pub mod keyword;
mod listing;
pub mod meaning;
pub(crate) mod operators;
mod pass;
mod pins;
mod pipeline;
pub(crate) mod place;
mod read_ahead;
mod recorder;
mod refine;
pub(crate) mod repeats;
mod request;
mod rerankers;
mod results;
mod retrievers;
mod route;
pub mod scale;
mod scope;
pub mod site;
mod stage;
mod stand_in;
pub(crate) mod vector;
mod verdict;

pub use crate::index::{Metadata, MetadataValue};
pub use comparison::{Bounds, MetadataCondition};
pub use corpus::{Corpus, Embedded, Narrowed};
pub(crate) use dates::day_of;
pub use dates::is_date;
pub use document::DocumentInfo;
pub use facets::Facet;
pub use filter::Filter;
pub use request::{FacetChoice, Fusion, Mode, Role, SearchOptions, Sort, Turn};
pub use results::{
    Correction, Evidence, Hit, Listed, Notice, Retrieval, SearchResult, Totals, Verdict,
};
pub use scope::{Scope, Scored};

pub use stage::OnHits;
pub(crate) use {
    early::{Early, EarlyVectors},
    pipeline::{complete, search},
    scope::Part,
    stage::Models,
};
