//! What the engine and search modules share.

mod convert;
mod error;
mod http;

pub use convert::{Failure, Reply, bytes_of, error_from, from_js, settle, to_js};
pub use error::HostError;
pub use http::HttpSource;
