//! Turns the bytes of a file into a [`Document`] of cleaned blocks in reading order.
//!
//! [`read`] does all that needs no help from the host. For a PDF or an image, the host gets
//! positioned text from pdf.js or OCR and hands it to [`pdf::Pages`].

mod archive;
mod clean;
mod content;
mod counter;
mod detect;
mod encoding;
mod epub;
mod errors;
pub mod html;
mod inline;
mod json;
mod legacy;
mod limits;
mod mail;
mod markdown;
mod odf;
mod office;
pub mod pdf;
mod rtf;
mod runs;
pub mod site;
mod table;
mod text;
mod text_file;
mod tree;
mod writer;
mod xml;

use archive::Archive;
pub use archive::Entry;
use citelet_document::Result;
pub use content::{Attachment, Content, Mail};
use detect::Container;
use errors::{ReadError, check_size, damaged, unsupported};
use writer::Writer;

/// Reads a file. `path` gives the default title, and a hint where the content leaves doubt.
pub fn read(path: &str, bytes: &[u8]) -> Result<Content> {
    read_nested(path, bytes, &mut Nesting::default())
}

fn read_nested(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Content> {
    check_size("The file", bytes.len() as u64, limits::FILE_BYTES)?;
    if bytes.is_empty() {
        return Err(ReadError::Empty.into());
    }
    let mut out = Writer::default();
    let format = match detect::container(bytes)? {
        Some(Container::Pdf) => return Ok(Content::Pdf),
        Some(Container::Image) => return Ok(Content::Image),
        Some(Container::Zip) => {
            let archive = Archive::open(bytes)?;
            match write_package(path, &archive, bytes, &mut out)? {
                Some(format) => format,
                None => return Ok(Content::Zip(archive.into_files()?)),
            }
        }
        Some(Container::Compound) => legacy::write(bytes, &mut out)?,
        Some(Container::Rtf) => return text_file::read_rtf(path, bytes),
        None => {
            let attach =
                &mut |mail: &mut Mail, name: &str, bytes: &[u8]| nesting.attach(mail, name, bytes);
            return text_file::read(path, bytes, attach);
        }
    };
    content::non_empty(out.finish(format, path)?)
}

/// Writes a zip that is really one document, and returns its format.
fn write_package(
    path: &str,
    archive: &Archive,
    bytes: &[u8],
    out: &mut Writer,
) -> Result<Option<&'static str>> {
    let is_office = archive.has("[Content_Types].xml") || archive.has("_rels/.rels");
    let is_open_document = archive.has("META-INF/manifest.xml")
        || (archive.has("content.xml") && archive.has("mimetype"));
    if is_office {
        archive.check_size()?;
        office::write(archive, bytes, out).map(Some)
    } else if archive.has("META-INF/container.xml") {
        epub::write(archive, out).map(|()| Some("epub"))
    } else if is_open_document {
        odf::write(archive, out).map(Some)
    } else if archive.has("Index/Document.iwa")
        || clean::is_one_of(&detect::extension(path), "pages numbers key")
    {
        let advice = "Export it as PDF or in an Office format.";
        Err(unsupported("a Pages, Numbers or Keynote file", advice))
    } else if archive.has("word/document.xml")
        || archive.has("xl/workbook.xml")
        || archive.has("ppt/presentation.xml")
    {
        Err(damaged("its list of parts is missing"))
    } else {
        Ok(None)
    }
}

/// How deep in other files the one being read lies, and how much has been unpacked so far.
#[derive(Default)]
struct Nesting {
    depth: u32,
    unpacked: u64,
}

impl Nesting {
    fn enter<T>(&mut self, size: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.unpacked += size as u64;
        check_size("Unpacked, the mail", self.unpacked, limits::UNPACKED_BYTES)?;
        if self.depth >= limits::ARCHIVE_DEPTH {
            return Err(ReadError::AttachedTooDeep.into());
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// Reads an attachment into its mail, or leaves it there for the host.
    fn attach(&mut self, mail: &mut Mail, name: &str, bytes: &[u8]) {
        match self.enter(bytes.len(), |nesting| read_nested(name, bytes, nesting)) {
            Ok(Content::Document(document)) => mail.attach(name, Ok(document)),
            Ok(Content::Pdf | Content::Image) => {
                mail.unread.push(Attachment { name: name.into(), bytes: bytes.into() });
            }
            Ok(Content::Mail(inner)) => {
                let named =
                    |own: Attachment| Attachment { name: format!("{name}/{}", own.name), ..own };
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
