//! What a file holds, in the order in which it is written.

use crate::{
    table::{Continues, EdgedCell, EdgedRow, Header, grid_by_edges},
    writer::{Source, Writer},
};
use citelet_document::{BlockKind, Result};

pub enum Role {
    Title,
    Heading(u8),
    Caption,
    ListItem(u8),
    Bold,
    Plain,
}

pub enum Item {
    Paragraph(Role, String),
    Table(Vec<Row>),
    Note { number: usize, content: Vec<Item> },
    Comment { author: String, content: Vec<Item> },
    Picture { bytes: Vec<u8>, size: Option<(f32, f32)> },
    File { name: String, bytes: Vec<u8> },
}

/// The shape of a row, which a file states before or after the row's text.
#[derive(Clone, Default)]
pub struct RowShape {
    pub is_header: bool,
    pub left: i32,
    /// The right edge of each cell, and the neighbour that it is merged with.
    pub cells: Vec<(i32, Continues)>,
}

pub struct Row {
    pub shape: RowShape,
    pub cells: Vec<Vec<Item>>,
}

pub fn write(items: Vec<Item>, out: &mut Writer) -> Result<()> {
    for item in items {
        match item {
            Item::Paragraph(Role::Title, text) => out.title(&text),
            Item::Paragraph(Role::Heading(level), text) => out.heading(level, &text),
            Item::Paragraph(Role::Caption, text) => out.caption(&text),
            Item::Paragraph(Role::ListItem(level), text) => {
                out.push(BlockKind::ListItem, level, &text)
            }
            Item::Paragraph(Role::Bold, text) => out.emphasis(&text),
            Item::Paragraph(Role::Plain, text) => out.paragraph(&text),
            Item::Table(rows) => write_table(rows, out)?,
            Item::Note { number, content } => {
                let text = out.line_of(|line| write(content, line))?;
                out.note(&format!("[^{number}] {text}"));
            }
            Item::Comment { author, content } => {
                let text = out.line_of(|line| write(content, line))?;
                out.comment(author.trim(), &text);
            }
            Item::Picture { bytes, size } => out.picture(Source::Bytes(bytes), size),
            Item::File { name, bytes } => out.embed(&name, Source::Bytes(bytes)),
        }
    }
    Ok(())
}

fn write_table(rows: Vec<Row>, out: &mut Writer) -> Result<()> {
    // A table of one column is a frame around ordinary text.
    if rows.iter().all(|row| row.cells.len() <= 1) {
        return rows.into_iter().flat_map(|row| row.cells).try_for_each(|cell| write(cell, out));
    }
    let header = Header::marked(rows.iter().take_while(|row| row.shape.is_header).count());
    let mut edged = Vec::new();
    for Row { shape, cells: contents } in rows {
        let mut cells = Vec::new();
        for (index, content) in contents.into_iter().enumerate() {
            let (right, continues) = shape.cells.get(index).copied().unwrap_or_default();
            cells.push(EdgedCell {
                right,
                continues,
                text: out.line_of(|line| write(content, line))?,
            });
        }
        edged.push(EdgedRow { left: shape.left, cells });
    }
    grid_by_edges(&edged)?.write(header, out)
}
