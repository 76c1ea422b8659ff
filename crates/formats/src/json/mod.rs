//! JSON, JSON Lines and notebooks.

mod notebook;
mod parser;
mod records;

use crate::writer::Writer;
use citelet_document::Result;

/// Writes one value or many. Fails with `malformed-content` if the text is not JSON.
pub fn write(text: &str, out: &mut Writer) -> Result<()> {
    for value in parser::values(text) {
        let mut value = value?;
        if notebook::is_notebook(&value) {
            notebook::write(&value, out)?;
        } else {
            value.shorten_blobs();
            records::write(&value, "", out);
        }
    }
    Ok(())
}
