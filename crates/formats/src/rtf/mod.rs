//! Rich Text Format. The `parser` turns its tokens into a `story` of `items`, which are then written.

mod definitions;
mod formatting;
mod groups;
mod items;
mod math;
mod objects;
mod parser;
mod story;
mod tokens;

use crate::{errors::ReadWarning, writer::Writer};
use citelet_document::Result;

pub fn write(bytes: &[u8], out: &mut Writer) -> Result<()> {
    let parsed = parser::parse(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    items::write(parsed.body, out)?;
    for margin in parsed.margins {
        // Their pictures are logos.
        out.margin(Writer::default().line_of(|line| items::write(margin, line))?);
    }
    if parsed.unread_formulas > 0 {
        out.warn(ReadWarning::UnreadFormulas { count: parsed.unread_formulas });
    }
    if parsed.is_cut_short {
        out.warn(ReadWarning::TruncatedRtf);
    }
    out.set_title(&parsed.title);
    out.set_authors([&parsed.author]);
    out.promote_emphasis();
    Ok(())
}
