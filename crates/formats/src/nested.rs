//! Reads what a file holds: its attachments, embedded files and pictures.

use crate::{
    archive::Archive,
    content::{Attachment, Content, Mail},
    errors::{ReadError, check_size},
    limits, pictures,
    writer::{Held, Source},
};
use citelet_document::{Document, Result};
use std::collections::HashSet;

/// Reads a file of any format.
pub type Read = fn(&str, &[u8], &mut Nesting) -> Result<Content>;

/// How deep in other files the one being read lies, and how much has been unpacked so far.
pub struct Nesting {
    read: Read,
    has_ocr: bool,
    depth: u32,
    unpacked: u64,
    pictures: usize,
}

impl Nesting {
    pub fn new(read: Read, has_ocr: bool) -> Self {
        Self { read, has_ocr, depth: 0, unpacked: 0, pictures: 0 }
    }

    fn count(&mut self, size: usize) -> Result<()> {
        self.unpacked += size as u64;
        check_size("Unpacked, the file", self.unpacked, limits::UNPACKED_BYTES)
    }

    fn enter<T>(&mut self, size: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.count(size)?;
        if self.depth >= limits::ARCHIVE_DEPTH {
            return Err(ReadError::AttachedTooDeep.into());
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// The document with what its reader found in it. `archive` is the zip that it is, if any.
    pub fn complete(
        &mut self,
        document: Document,
        held: Held,
        archive: Option<&Archive>,
    ) -> Result<Content> {
        let mut whole = Mail { document, unread: Vec::new() };
        if self.has_ocr {
            whole.unread =
                pictures::reserve(held.pictures, archive, &mut self.pictures, &mut whole.document);
            self.count(whole.unread.iter().map(|picture| picture.bytes.len()).sum())?;
        } else {
            whole.document.warnings.extend(pictures::unread(&held.pictures, archive));
        }
        let mut seen = HashSet::new();
        for (name, source) in held.files {
            if matches!(&source, Source::Part(path) if !seen.insert(path.clone())) {
                continue;
            }
            match source.into_bytes(archive) {
                Ok(bytes) => self.attach(&mut whole, &name, &bytes),
                Err(error) => whole.attach(&name, Err(error)),
            }
        }
        match whole.unread.is_empty() {
            true => whole.finish().map(Content::Document),
            false => Ok(Content::Mail(whole)),
        }
    }

    /// Reads an attachment into the file that holds it, or leaves it there for the host.
    pub fn attach(&mut self, mail: &mut Mail, name: &str, bytes: &[u8]) {
        match self.enter(bytes.len(), |nesting| (nesting.read)(name, bytes, nesting)) {
            Ok(Content::Document(document)) => mail.attach(name, Ok(document)),
            Ok(Content::Pdf | Content::Image) => {
                mail.unread.push(Attachment { name: name.into(), bytes: bytes.into() });
            }
            Ok(Content::Mail(inner)) => {
                let named = |own: Attachment| match own.is_picture() {
                    true => own,
                    false => Attachment { name: format!("{name}/{}", own.name), ..own },
                };
                mail.unread.extend(inner.unread.into_iter().map(named));
                mail.attach(name, Ok(inner.document));
            }
            Ok(Content::Zip(entries)) => {
                for entry in entries {
                    let name = format!("{name}/{}", entry.path);
                    let taken = self.enter(entry.size as usize, |nesting| {
                        entry.unpack_from(bytes).map(|file| nesting.attach(mail, &name, &file))
                    });
                    taken.unwrap_or_else(|error| mail.attach(&name, Err(error)));
                }
            }
            Err(error) => mail.attach(name, Err(error)),
        }
    }
}
