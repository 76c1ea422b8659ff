use crate::{
    archive::Entry,
    errors::{ReadError, ReadWarning},
    writer::label,
};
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
    Mail { document, unread: Vec::new() }.finish().map(Content::Document)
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

/// Starts the name of a picture, which is also the text of the block that keeps its place. Cleaning
/// drops this character, so no real text or name has it.
const PLACEHOLDER: char = '\u{fffc}';

impl Attachment {
    pub(crate) fn picture(number: usize, bytes: Vec<u8>) -> Self {
        Self { name: format!("{PLACEHOLDER}{number}"), bytes }
    }

    /// Whether it stands within the text, rather than being a file with a name.
    pub(crate) fn is_picture(&self) -> bool {
        self.name.starts_with(PLACEHOLDER)
    }
}

impl Mail {
    /// The document, once the host has read what it could. It fails if it has no text.
    pub fn finish(self) -> Result<Document> {
        let mut document = self.document;
        let had_blocks = !document.blocks.is_empty();
        document.blocks.retain(|block| !block.text.starts_with(PLACEHOLDER));
        Err(match document.warnings.first() {
            _ if !document.blocks.is_empty() => return Ok(document),
            _ if had_blocks => ReadError::NoTextFound,
            Some(warning) if warning.code == "unread-pictures" => ReadError::OnlyPictures,
            Some(warning) => ReadError::NoTextRead { warning: &warning.message },
            None => ReadError::NoText,
        }
        .into())
    }

    /// Puts a picture's text where the picture stands. OCR makes up letters for a photo, so what
    /// it is unsure of is left out.
    fn fill_in(&mut self, placeholder: &str, outcome: Result<Document>) {
        let Document { blocks, warnings, .. } = &mut self.document;
        let warning = Warning::of(match outcome {
            Ok(picture) if picture.warnings.is_empty() => {
                let Some(at) = blocks.iter().position(|block| block.text == placeholder) else {
                    return;
                };
                let place = blocks[at].place.clone();
                let placed = picture.blocks.into_iter().map(|block| {
                    // Large letters in a picture head nothing around it.
                    let kind = if block.kind == BlockKind::Heading {
                        BlockKind::Paragraph
                    } else {
                        block.kind
                    };
                    let level = if kind == BlockKind::ListItem { block.level } else { 0 };
                    Block { kind, level, text: block.text, place: place.clone(), boxes: Vec::new() }
                });
                return drop(blocks.splice(at..=at, placed));
            }
            Ok(_) => ReadWarning::UncertainPicture,
            Err(error) if error.code == "no-text-found" => return,
            Err(_) => ReadWarning::UndecodablePictures { pictures: "A picture was" },
        });
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Appends an attachment's blocks under its name, or a warning if it could not be read.
    pub fn attach(&mut self, name: &str, outcome: Result<Document>) {
        if name.starts_with(PLACEHOLDER) {
            return self.fill_in(name, outcome);
        }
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
