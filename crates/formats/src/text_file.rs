//! The formats that are text and no container, so that a container may hold them.

use crate::{
    content::{Content, Mail, non_empty},
    detect::{self, Container, TextKind},
    encoding,
    errors::ReadWarning,
    html, json, mail, markdown, rtf,
    spreadsheet::excel_xml,
    table, text,
    writer::Writer,
    xml,
};
use citelet_document::{Document, Result, Warning};

/// Reads text, RTF or a web page that another file holds, without opening its attachments.
pub fn read_embedded(path: &str, bytes: &[u8]) -> Option<Document> {
    let content = match detect::container(bytes).ok()? {
        None => read(path, bytes, &mut |document, _| Ok(Mail { document, unread: Vec::new() })),
        Some(Container::Rtf) => read_rtf(path, bytes),
        Some(_) => return None,
    };
    match content.ok()? {
        Content::Document(document) | Content::Mail(Mail { document, .. }) => Some(document),
        _ => None,
    }
}

pub fn read_rtf(path: &str, bytes: &[u8]) -> Result<Content> {
    let mut out = Writer::default();
    rtf::write(bytes, &mut out)?;
    non_empty(out.finish("rtf", path)?)
}

pub fn read(path: &str, bytes: &[u8], attach: mail::Attach) -> Result<Content> {
    let decoded = encoding::decode(bytes).ok_or_else(|| detect::unknown(path))?;
    let source = &*decoded.text;
    let mut document = match detect::text_kind(path, source)? {
        TextKind::Html => html::read(path, source, html::Scope::Main)?,
        TextKind::Mail => {
            // Each part of a mail states its own encoding, unless an editor saved it all anew.
            let is_recoded = decoded.encoding.starts_with("UTF-16");
            let raw = if is_recoded { source.as_bytes() } else { bytes };
            return mail::read(path, raw, attach).map(Content::Mail);
        }
        kind => {
            let mut out = Writer::default();
            let format = write_text(kind, source, &mut out)?;
            out.finish(format, path)?
        }
    };
    if decoded.lossy {
        let invalid = ReadWarning::InvalidCharacters { encoding: decoded.encoding };
        document.warnings.push(Warning::of(invalid));
    }
    non_empty(document)
}

/// Returns the name of the format. Broken JSON or XML is still worth reading as text.
fn write_text(kind: TextKind, source: &str, out: &mut Writer) -> Result<&'static str> {
    let (format, outcome) = match kind {
        TextKind::Markdown => ("markdown", markdown::write(source, out)),
        TextKind::Xml if excel_xml::is_workbook(source) => ("xls", excel_xml::write(source, out)),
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
            out.warn(error);
            write_text(TextKind::Plain, source, out)
        }
        outcome => outcome.map(|()| format),
    }
}
