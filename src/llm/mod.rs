//! Talks to language models: OpenAI's protocol, Anthropic's, Ollama's, or the caller's function.

mod advice;
mod catalog;
mod client;
mod connection;
mod embeddings;
mod endpoint;
mod error;
mod events;
mod failure;
mod frames;
mod http;
mod prompt;
mod reasoning;
mod reply;
mod request;
mod transport;

pub use catalog::ModelInfo;
pub use client::{Client, Generator, Limits};
pub use connection::{ConnectionReport, list_models, test_connection};
pub use embeddings::embed;
pub use endpoint::{Endpoint, Preset};
pub use error::OVERFLOW;
pub(crate) use error::TIMEOUT;
pub use prompt::{Message, Prompt, Purpose, Speaker};
pub use reply::{Piece, Reply};
pub use transport::{Fault, Request, Response, Transport};

#[cfg(test)]
pub(crate) mod tests;
