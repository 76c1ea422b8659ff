//! Turns the bytes of a file into a [`Document`] of cleaned blocks in reading order.
//!
//! [`read`] does all that needs no help from the host. For a PDF or an image, the host gets
//! positioned text from pdf.js or OCR and hands it to [`pdf::Pages`].

mod archive;
mod clean;
mod detect;
mod encoding;
mod epub;
mod errors;
pub mod html;
mod json;
mod limits;
mod mail;
mod markdown;
mod odf;
mod office;
pub mod pdf;
mod rtf;
pub mod site;
mod table;
mod text;
mod tree;
mod writer;
mod xml;

use archive::Archive;
pub use archive::Entry;
use citelet_document::{Document, Error, Result};
use detect::{Container, TextKind};
use mail::Nesting;
pub use mail::{Attachment, Mail};
use writer::Writer;

/// What a file turned out to be.
pub enum Content {
    Document(Document),
    Mail(Mail),
    Pdf,
    Image,
    Zip(Vec<Entry>),
}

/// Reads a file. `path` gives the default title, and a hint where the content leaves doubt.
pub fn read(path: &str, bytes: &[u8]) -> Result<Content> {
    read_nested(path, bytes, &mut Nesting::default())
}

fn read_nested(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Content> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(errors::too_large("The file", limits::FILE_BYTES));
    }
    if bytes.is_empty() {
        return Err(Error::new("empty-file", "The file is empty."));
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
        Some(Container::Compound) => office::write_compound(bytes, &mut out)?,
        Some(Container::Rtf) => rtf::write(bytes, &mut out).map(|()| "rtf")?,
        None => return read_text(path, bytes, nesting),
    };
    filled(out.finish(format, path)?)
}

fn filled(document: Document) -> Result<Content> {
    if document.blocks.is_empty() {
        let cause = document.warnings.first().map_or("", |warning| &warning.message);
        return Err(Error::new(
            "empty-file",
            format!("The file holds no text. {cause}").trim_end(),
        ));
    }
    Ok(Content::Document(document))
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
        Err(errors::unsupported(
            "a Pages, Numbers or Keynote file",
            "Export it as PDF or in an Office format.",
        ))
    } else if archive.has("word/document.xml")
        || archive.has("xl/workbook.xml")
        || archive.has("ppt/presentation.xml")
    {
        Err(errors::damaged("its list of parts is missing"))
    } else {
        Ok(None)
    }
}

/// Reads text, RTF or a web page that another file holds. No container is opened, so it cannot recur.
fn read_embedded_text(path: &str, bytes: &[u8]) -> Result<Document> {
    let is_flat = matches!(detect::container(bytes)?, None | Some(Container::Rtf));
    match is_flat.then(|| read_nested(path, bytes, &mut Nesting::exhausted())).transpose()? {
        Some(Content::Document(document) | Content::Mail(Mail { document, .. })) => Ok(document),
        _ => Err(detect::unknown(path)),
    }
}

fn read_text(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Content> {
    let decoded = encoding::decode(bytes).ok_or_else(|| detect::unknown(path))?;
    let source = &*decoded.text;
    let mut document = match detect::text_kind(path, source)? {
        TextKind::Html => html::read(path, source, html::Scope::Main)?,
        TextKind::Mail => {
            // Each part of a mail states its own encoding, unless an editor saved it all anew.
            let is_recoded = decoded.encoding.starts_with("UTF-16");
            let raw = if is_recoded { source.as_bytes() } else { bytes };
            return mail::read(path, raw, nesting).map(Content::Mail);
        }
        kind => {
            let mut out = Writer::default();
            let format = write_text(kind, source, &mut out)?;
            out.finish(format, path)?
        }
    };
    if decoded.lossy {
        let message =
            format!("Some bytes are not valid {}, and were read as \u{fffd}.", decoded.encoding);
        document.warnings.push(errors::warning("invalid-characters", message));
    }
    filled(document)
}

/// Returns the name of the format. Broken JSON or XML is still worth reading as text.
fn write_text(kind: TextKind, source: &str, out: &mut Writer) -> Result<&'static str> {
    let (format, outcome) = match kind {
        TextKind::Markdown => ("markdown", markdown::write(source, out)),
        TextKind::Csv => ("csv", table::csv::write(text::unfenced(source), out)),
        TextKind::Json => ("json", json::write(text::unfenced(source), out)),
        TextKind::Xml => ("xml", xml::write_any(source, out)),
        TextKind::Subtitles => {
            text::write_subtitles(source, out);
            ("subtitles", Ok(()))
        }
        TextKind::Code => {
            text::write_code(source, out);
            ("code", Ok(()))
        }
        TextKind::Plain | TextKind::Html | TextKind::Mail => {
            text::write(source, out);
            ("text", Ok(()))
        }
    };
    match outcome {
        Err(error) if error.code == "malformed-content" => {
            *out = Writer::default();
            out.warn(&error.code, error.message);
            write_text(TextKind::Plain, source, out)
        }
        outcome => outcome.map(|()| format),
    }
}
