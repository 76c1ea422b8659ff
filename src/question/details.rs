//! Questions about a document itself, such as who wrote it.
