//! The formats that are text and no container, so that a container may hold them.

use crate::{
    any_xml, captions,
    content::{Content, Mail, non_empty},
    detect::{self, Container, TextKind},
    encoding,
    errors::{ReadWarning, check_size},
    html, json, latex, limits, mail, markdown,
    nested::Nesting,
    organizer, rtf,
    spreadsheet::excel_xml,
    table, text,
    writer::{Held, Writer},
};
use citelet_document::{Document, Result};

/// Reads text, RTF or a web page that another file holds, without opening its attachments.
pub fn read_embedded(path: &str, bytes: &[u8]) -> Option<Document> {
    let content = match detect::container(bytes).ok()? {
        None => {
            let attach = &mut |document, _| Ok(Mail { document, unread: Vec::new() });
            read_own(path, bytes, attach).map(|(content, _)| content)
        }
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

pub fn read(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Content> {
    match read_own(path, bytes, &mut |message, held| nesting.gather(message, held, None))? {
        (Content::Document(document), held) => nesting.complete(document, held, None),
        (mail, _) => Ok(mail),
    }
}

/// The file's own text, and the pictures and files that it holds.
fn read_own(path: &str, bytes: &[u8], attach: mail::Attach) -> Result<(Content, Held)> {
    let mended = organizer::with_whole_characters(bytes);
    let decoded = encoding::decode(mended.as_deref().unwrap_or(bytes))
        .ok_or_else(|| detect::unknown(path))?;
    let source = &*decoded.text;
    let kind = detect::text_kind(path, source)?;
    if kind == TextKind::Mail {
        // Each part of a mail states its own encoding, unless an editor saved it all anew.
        let is_recoded = decoded.encoding.starts_with("UTF-16");
        let raw = if is_recoded { source.as_bytes() } else { bytes };
        return Ok((Content::Mail(mail::read(path, raw, attach)?), Held::default()));
    }
    let mut out = Writer::default();
    let format = write_text(kind, source, &mut out)?;
    if decoded.lossy {
        out.warn(ReadWarning::InvalidCharacters { encoding: decoded.encoding });
    }
    let held = std::mem::take(&mut out.held);
    Ok((Content::Document(out.finish(format, path)?), held))
}

/// Returns the name of the format. Broken JSON or XML is still worth reading as text.
fn write_text(kind: TextKind, source: &str, out: &mut Writer) -> Result<&'static str> {
    let (format, outcome) = match kind {
        TextKind::Html => ("html", write_page(source, out)),
        TextKind::Markdown => ("markdown", markdown::write(source, out)),
        TextKind::Mdx => ("markdown", markdown::write_mdx(source, out)),
        TextKind::Latex => ("latex", latex::write(source, out)),
        TextKind::Organizer => return organizer::write(source, out),
        TextKind::Xml if excel_xml::is_workbook(source) => ("xls", excel_xml::write(source, out)),
        TextKind::Csv => ("csv", table::csv::write(text::unfenced(source), out)),
        TextKind::Json => ("json", json::write(text::unfenced(source), out)),
        TextKind::Xml => ("xml", any_xml::write(source, out)),
        TextKind::Subtitles => {
            captions::write(source, out);
            ("subtitles", Ok(()))
        }
        TextKind::Code => {
            text::write_code(source, out);
            ("code", Ok(()))
        }
        TextKind::Plain | TextKind::Mail => {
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

fn write_page(source: &str, out: &mut Writer) -> Result<()> {
    check_size("The page", source.len() as u64, limits::TREE_BYTES)?;
    let tree = html::parse(source);
    html::read_head(&tree, out);
    html::write(&tree, html::Scope::Main, out)
}
