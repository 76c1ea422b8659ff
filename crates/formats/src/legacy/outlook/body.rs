//! The body of an Outlook message, which it may keep as HTML, as compressed RTF and as plain text.

use super::properties::Properties;
use crate::{
    errors::ReadWarning,
    html::Scope,
    mail::{self, Parts},
    ole::bytes::{Bytes, in_code_page},
    rtf::{self, Wrapped},
    writer::Writer,
};
use citelet_document::Result;

pub const PLAIN: u16 = 0x1000;
const RTF: u16 = 0x1009;
const HTML: u16 = 0x1013;
pub const INTERNET_CODE_PAGE: u16 = 0x3fde;

/// Writes the version that has the most structure.
pub fn write(message: &Properties, parts: &mut Parts, out: &mut Writer) -> Result<()> {
    let html = String::from_utf8(message.bytes(HTML)?).unwrap_or_else(|error| {
        in_code_page(error.as_bytes(), message.number(INTERNET_CODE_PAGE).map(|page| page as u16))
    });
    // ISO-2022-JP is valid UTF-8 too.
    let html = match crate::encoding::decode(html.as_bytes()).filter(|_| html.contains('\x1b')) {
        Some(decoded) => decoded.text.into_owned(),
        None if html.is_empty() => message.text(HTML)?,
        None => html,
    };
    if !html.trim().is_empty() {
        return parts.write_html(&html, Scope::Everything, out);
    }
    let (packed, plain) = (message.bytes(RTF)?, message.text(PLAIN)?);
    let Some(source) = unpacked(&packed, message)? else {
        if !packed.is_empty() && plain.is_empty() {
            out.warn(ReadWarning::UnreadMailPart);
        }
        mail::write_plain(&plain, out);
        return Ok(());
    };
    match rtf::wrapped(&source)? {
        Some(Wrapped::Html(html)) => parts.write_html(&html, Scope::Everything, out)?,
        Some(Wrapped::Text(text)) => {
            mail::write_plain(if plain.is_empty() { &text } else { &plain }, out)
        }
        None => rtf::write(&source, out)?,
    }
    Ok(())
}

/// The library trusts the sizes in the header, so they are checked first.
fn unpacked(packed: &[u8], message: &Properties) -> Result<Option<Vec<u8>>> {
    /// Two bytes stand for at most 17.
    const BEST_RATIO: usize = 9;
    if packed.part(8, 4) == b"MELA" {
        return Ok(Some(packed.after(16).into()));
    }
    // Some programs pad it.
    let packed = packed.part(0, packed.size_at(0).saturating_add(4));
    if packed.len() <= 16
        || packed.size_at(4) / BEST_RATIO > packed.len()
        || packed.part(8, 4) != b"LZFu"
    {
        return Ok(None);
    }
    message.file.count_unpacked(packed.size_at(4))?;
    // It gives each byte as a character.
    let text = compressed_rtf::decompress_rtf(packed).ok();
    Ok(text.map(|text| text.chars().map(|byte| byte as u8).collect()))
}
