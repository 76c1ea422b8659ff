//! A document as JSON for people and scripts: places are flat, and nothing is null.

use citelet_document::{Block, Document, TextBox};
use serde::{Serialize, Serializer, ser::SerializeMap};

/// Writes the fields whose value is `Some`.
macro_rules! present {
    ($serializer:expr, $($key:literal: $value:expr),+ $(,)?) => {{
        let mut map = $serializer.serialize_map(None)?;
        $(if let Some(value) = &$value {
            map.serialize_entry($key, value)?;
        })+
        map.end()
    }};
}

struct View<'a, T> {
    of: &'a T,
    with_boxes: bool,
}

pub fn json(document: &Document, with_boxes: bool) -> String {
    serde_json::to_string(&View { of: document, with_boxes }).expect("a document is plain data")
}

impl Serialize for View<'_, Document> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { of: document, with_boxes } = *self;
        let blocks: Vec<_> = document.blocks.iter().map(|of| View { of, with_boxes }).collect();
        let warnings: Vec<_> = document.warnings.iter().map(|of| View { of, with_boxes }).collect();
        present!(serializer,
            "title": Some(&document.title),
            "format": Some(&document.format),
            "language": document.language,
            "date": document.date,
            "author": document.author,
            "pageCount": document.page_count,
            "slideCount": document.slide_count,
            "pageNumbers": Some(&document.page_numbers).filter(|runs| !runs.is_empty()),
            "blocks": Some(&blocks),
            "warnings": Some(&warnings),
        )
    }
}

impl Serialize for View<'_, citelet_document::Warning> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        present!(serializer, "code": Some(&self.of.code), "message": Some(&self.of.message), "page": self.of.page)
    }
}

impl Serialize for View<'_, Block> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Block { kind, level, text, place, boxes } = self.of;
        let utf16 =
            |offset: u32| text.get(..offset as usize).unwrap_or(text).encode_utf16().count() as u32;
        let public =
            |line: &TextBox| TextBox { start: utf16(line.start), end: utf16(line.end), ..*line };
        present!(serializer,
            "kind": Some(kind),
            "level": Some(level).filter(|&&level| level > 0),
            "text": Some(text),
            "page": place.page,
            "slide": place.slide,
            "sheet": place.sheet,
            "rows": place.rows,
            "chapter": place.chapter,
            "anchor": place.anchor,
            "lines": place.lines,
            "boxes": self.with_boxes.then(|| boxes.iter().map(public).collect::<Vec<_>>()),
        )
    }
}
