//! Turns the bytes of a file into a [`Document`] of cleaned blocks in reading order.
//!
//! [`read`] does all that needs no help from the host. For a PDF or an image, the host gets
//! positioned text from pdf.js or OCR and hands it to [`pdf::Pages`].

mod any_xml;
mod archive;
mod blobs;
mod captions;
mod clean;
mod content;
mod counter;
mod detect;
mod encoding;
mod epub;
mod errors;
mod exports;
pub mod html;
mod inline;
mod json;
mod latex;
mod legacy;
mod limits;
mod mail;
mod markdown;
pub mod markup;
mod mathml;
mod nested;
mod odf;
mod office;
mod office_math;
mod ole;
mod organizer;
pub mod pdf;
mod pictures;
mod reading_order;
mod rtf;
mod runs;
pub mod site;
mod spreadsheet;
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
use nested::Nesting;
use writer::Writer;

/// Reads a file. `path` gives the default title, and a hint where the content leaves doubt.
pub fn read(path: &str, bytes: &[u8]) -> Result<Content> {
    read_nested(path, bytes, &mut Nesting::new(read_nested, false))
}

/// As [`read`], for a host that has OCR. It is handed the pictures in a document too.
pub fn read_with_pictures(path: &str, bytes: &[u8]) -> Result<Content> {
    read_nested(path, bytes, &mut Nesting::new(read_nested, true))
}

/// Finishes a PDF, and reads the files that are attached to it.
pub fn read_pages(
    path: &str,
    pages: pdf::Pages,
    properties: &pdf::Properties,
    has_ocr: bool,
) -> Result<Content> {
    let (document, held) = pages.finish_holding("pdf", path, properties)?;
    Nesting::new(read_nested, has_ocr).complete(document, held, None)
}

fn read_nested(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Content> {
    check_size("The file", bytes.len() as u64, limits::FILE_BYTES)?;
    if bytes.is_empty() {
        return Err(ReadError::Empty.into());
    }
    let (mut out, mut package) = (Writer::default(), None);
    let format = match detect::container(bytes)? {
        Some(Container::Pdf) => return Ok(Content::Pdf),
        Some(Container::Image) => return Ok(Content::Image),
        Some(Container::Zip) => {
            let archive = Archive::open(bytes)?;
            let Some(format) = write_package(path, &archive, &mut out)? else {
                return Ok(Content::Zip(exports::documents(&archive)?));
            };
            package = Some(archive);
            format
        }
        Some(Container::Compound) => legacy::write(bytes, &mut out)?,
        Some(Container::Rtf) => rtf::write(bytes, &mut out).map(|()| "rtf")?,
        None => return text_file::read(path, bytes, nesting),
    };
    let held = std::mem::take(&mut out.held);
    nesting.complete(out.finish(format, path)?, held, package.as_ref())
}

/// Writes a zip that is really one document, and returns its format.
fn write_package(path: &str, archive: &Archive, out: &mut Writer) -> Result<Option<&'static str>> {
    let is_office = archive.has("[Content_Types].xml") || archive.has("_rels/.rels");
    let is_open_document = archive.has("META-INF/manifest.xml")
        || (archive.has("content.xml") && archive.has("mimetype"));
    if is_office {
        archive.check_size()?;
        office::write(archive, out).map(Some)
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
