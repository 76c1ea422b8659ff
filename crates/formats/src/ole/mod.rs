//! The container of Office before 2007, and the objects that any Office file embeds in one.

pub mod bytes;
mod compound;
pub mod equations;
pub mod objects;

pub use compound::Compound;
