//! The attachments of an Outlook message: files, other messages, objects and links.

use super::properties::{NAMES, Properties, STORAGE};
use crate::{
    clean,
    errors::ReadWarning,
    mail::{Part, Parts},
    ole::objects,
    writer::Writer,
};
use citelet_document::Result;

const CONTENT: u16 = 0x3701;
const MEDIA_TYPE: u16 = 0x370e;
const CONTENT_ID: u16 = 0x3712;
const HIDDEN: u16 = 0x7ffe;
/// In each of these lists, the first that is stated counts.
const FILE_NAMES: &[u16] = &[0x3707, 0x3704, 0x3001];
const LINK_TARGETS: &[u16] = &[0x370d, 0x3708];

pub fn all(message: &Properties, out: &mut Writer) -> Result<Parts> {
    let mut parts = Vec::new();
    for attachment in message.children("__attach_") {
        let attachment = attachment?;
        let name = attachment.first_text(FILE_NAMES, |_| true)?;
        let name = &clean::line(name.as_deref().unwrap_or("attachment"));
        match (part(&attachment, name), attachment.first_text(LINK_TARGETS, |_| true)?) {
            (Err(_), _) => out.warn(ReadWarning::UnreadObject { name }),
            (Ok(part), Some(target)) if part.bytes.is_empty() => {
                out.warn(ReadWarning::LinkedAttachment { name, target: &clean::line(&target) })
            }
            (Ok(part), _) => parts.push(part),
        }
    }
    Ok(Parts(parts))
}

fn part(attachment: &Properties, name: &str) -> Result<Part> {
    let (file, storage) = (attachment.file, attachment.path(CONTENT, STORAGE));
    let mut part = Part {
        name: name.into(),
        media_type: attachment.text(MEDIA_TYPE)?,
        addresses: vec![format!("cid:{}", attachment.text(CONTENT_ID)?)],
        is_inline: attachment.number(HIDDEN).is_some_and(|hidden| hidden & 1 == 1),
        bytes: attachment.bytes(CONTENT)?,
    };
    if let Some(wrapped) = objects::wrapped(file, &storage)? {
        // An object stands in the body, as a picture pasted into RTF does.
        (part.is_inline, part.bytes) = (true, wrapped.bytes);
        part.name = wrapped.name.unwrap_or(part.name);
    } else if file.has(&storage) {
        part.bytes = file.repacked(&storage, &[NAMES])?;
    }
    Ok(part)
}
