//! OLE objects that only wrap another file, as Office stores a PDF or anything else dropped into it.

use super::{
    bytes::{Bytes, Fields, in_code_page, utf16},
    compound::Compound,
};
use crate::{clean, errors::unsupported};
use citelet_document::Result;

const NATIVE: &str = "\u{1}Ole10Native";
/// Where Office, Acrobat and OpenDocument programs keep the file itself, and Outlook a pasted picture.
const WHOLE_FILES: [&str; 4] = ["Package", "CONTENTS", "EmbeddedOdf", "package_stream"];

pub struct Wrapped {
    /// The file's own name, if the object keeps it.
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

/// The file in a storage, if that only wraps one.
pub fn wrapped(file: &Compound, storage: &str) -> Result<Option<Wrapped>> {
    for stream in WHOLE_FILES {
        let bytes = file.stream_if_any(&format!("{storage}/{stream}"))?;
        // Publisher, Works and others use these names for parts of their own formats.
        if [&b"PK\x03\x04"[..], b"%PDF-", b"BM"].iter().any(|start| bytes.starts_with(start)) {
            return Ok(Some(Wrapped { name: None, bytes }));
        }
    }
    let native = file.stream_if_any(&format!("{storage}/{NATIVE}"))?;
    match native.after(4) {
        [2, 0, package @ ..] if package.u8_at(0) >= b' ' => packaged(package).map(Some),
        // A picture of Paint.
        bitmap @ [b'B', b'M', ..] => Ok(Some(Wrapped { name: None, bytes: bitmap.into() })),
        _ => Ok(None),
    }
}

/// What Windows' Packager writes: a label, the file's path, a temporary path, and the file.
pub fn packaged(package: &[u8]) -> Result<Wrapped> {
    const EMBEDDED: u16 = 3;
    let mut fields = Fields(package);
    let (label, path) = (fields.terminated(), fields.terminated());
    if fields.take(4).u16_at(2) != EMBEDDED {
        let what = format!("only a link to the file {}", clean::line(&in_code_page(label, None)));
        return Err(unsupported(&what, "Add the file itself."));
    }
    fields.sized();
    let bytes = fields.sized().into();
    // Newer versions go on with the temporary path, the label and the path in Unicode.
    let [_, wide_label, wide_path] = [(); 3].map(|()| {
        let length = fields.u32() as usize;
        utf16(fields.take(length.saturating_mul(2)))
    });
    let names = [wide_path, wide_label, in_code_page(path, None), in_code_page(label, None)];
    let mut names = names.iter().filter_map(|path| path.rsplit(['\\', '/']).next());
    Ok(Wrapped { name: names.find(|name| !name.trim().is_empty()).map(clean::line), bytes })
}

/// What the program that made an object calls it, such as `Microsoft Visio Drawing`.
pub fn kind(object: &Compound) -> Option<String> {
    const LONGEST_BYTES: usize = 80;
    let stream = object.stream_if_any("\u{1}CompObj").ok()?;
    let name = Fields(stream.after(28)).sized().part(0, LONGEST_BYTES);
    Some(clean::line(&in_code_page(name, None))).filter(|name| !name.is_empty())
}

/// The name and the bytes of the file inside, if this is an object that only wraps one.
pub fn unwrapped(name: &str, bytes: &[u8]) -> Option<(String, Vec<u8>)> {
    let wrapped = wrapped(&Compound::open(bytes).ok()?, "").ok()??;
    Some((wrapped.name.unwrap_or_else(|| name.into()), wrapped.bytes))
}
