use crate::{archive::Entry, errors::ReadError, writer::label};
use citelet_document::{Block, BlockKind, Document, Error, Place, Result, Warning};

/// What a file turned out to be.
pub enum Content {
    Document(Document),
    Mail(Mail),
    Pdf,
    Image,
    Zip(Vec<Entry>),
}

pub fn non_empty(document: Document) -> Result<Content> {
    match document.warnings.first() {
        _ if !document.blocks.is_empty() => Ok(Content::Document(document)),
        Some(warning) => Err(ReadError::NoTextRead { warning: &warning.message }.into()),
        None => Err(ReadError::NoText.into()),
    }
}

/// A mail, with the attachments that only the host can read.
pub struct Mail {
    pub document: Document,
    /// PDFs and pictures. The host reads each and hands the outcome to [`Mail::attach`].
    pub unread: Vec<Attachment>,
}

pub struct Attachment {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Mail {
    /// Appends an attachment's blocks under its name, or a warning if it could not be read.
    pub fn attach(&mut self, name: &str, outcome: Result<Document>) {
        let attached = match outcome {
            Ok(attached) => attached,
            Err(Error { code, message }) => {
                let message = format!("The attachment {name} was not read. {message}");
                let warning = Warning { code: code.into(), message, page: None };
                return self.document.warnings.push(warning);
            }
        };
        let place = Place { chapter: Some(label(name).into()), ..Place::default() };
        self.document.blocks.push(Block { place, ..Block::heading(2, name) });
        self.document.blocks.extend(attached.blocks.into_iter().map(|mut block| {
            block.level += if block.kind == BlockKind::Heading { 2 } else { 0 };
            let name = label(name);
            block.place.chapter =
                Some(block.place.chapter.map_or(name.into(), |inner| format!("{name}: {inner}")));
            // The file that is kept is the mail, which has no page to draw a box on.
            block.boxes.clear();
            block
        }));
        for Warning { code, message, .. } in attached.warnings {
            let message = format!("In the attachment {name}: {message}");
            self.document.warnings.push(Warning { code, message, page: None });
        }
    }
}
