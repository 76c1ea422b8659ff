//! Mails, mailboxes and saved web pages (MHTML).

mod envelope;
mod flowed;
mod parts;

use crate::{
    clean,
    content::Mail,
    encoding,
    errors::{ReadWarning, damaged},
    html::Scope,
    text,
    writer::{Held, Writer},
};
use citelet_document::{Document, Result, Warning};
pub use envelope::{Envelope, Person, timestamp};
use mail_parser::{
    Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
    mailbox::mbox::MessageIterator,
};
pub use parts::{Part, Parts};

/// Adds its attachments and pictures to a message.
pub type Attach<'a> = &'a mut dyn FnMut(Document, Held) -> Result<Mail>;

pub fn read(path: &str, bytes: &[u8], attach: Attach) -> Result<Mail> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if !bytes.starts_with(b"From ") {
        return read_message(path, bytes, attach);
    }
    let mut messages = MessageIterator::new(bytes).map_while(|message| message.ok());
    let mut next = || messages.next().map(|message| read_message(path, message.contents(), attach));
    let mut mailbox = next().ok_or_else(|| damaged("it holds no message"))??;
    while let Some(message) = next() {
        match message {
            Ok(Mail { document, unread }) => {
                mailbox.document.title = crate::writer::stem(path);
                mailbox.document.date = mailbox.document.date.max(document.date);
                mailbox.document.author.take_if(|first| document.author.as_ref() != Some(first));
                mailbox.document.blocks.extend(document.blocks);
                mailbox.document.warnings.extend(document.warnings);
                mailbox.unread.extend(unread);
            }
            Err(error) => {
                let unread = ReadWarning::UnreadMessage { cause: &error.message };
                mailbox.document.warnings.push(Warning::of(unread));
            }
        }
    }
    warn_of_pictures_once(&mut mailbox.document.warnings);
    Ok(mailbox)
}

fn warn_of_pictures_once(warnings: &mut Vec<Warning>) {
    let all = Warning::of(ReadWarning::UnreadPictures { pictures: "Large pictures were" });
    if warnings.iter().filter(|warning| warning.code == all.code).count() > 1 {
        warnings.retain(|warning| warning.code != all.code);
        warnings.push(all);
    }
}

fn parse(bytes: &[u8]) -> Result<Message<'_>> {
    MessageParser::default().parse(bytes).ok_or_else(|| damaged("it has no mail headers"))
}

/// A browser saves a page with its pictures as a mail that is for nobody and went nowhere.
fn is_saved_page(message: &Message) -> bool {
    let has = |name| message.header(name).is_some();
    has("Snapshot-Content-Location")
        || (message.is_content_type("multipart", "related")
            && !["To", "Cc", "Bcc", "Received", "Return-Path"].into_iter().any(has))
}

fn read_message(path: &str, bytes: &[u8], attach: Attach) -> Result<Mail> {
    let (message, mut out) = (parse(bytes)?, Writer::default());
    let (envelope, is_saved_page) = (Envelope::of(&message), is_saved_page(&message));
    if is_saved_page {
        envelope.write_bare(&mut out, |out| write_content(&message, Scope::Main, out))?;
    } else {
        envelope.write(&mut out, |out| write_content(&message, Scope::Everything, out))?;
    }
    let held = std::mem::take(&mut out.held);
    attach(out.finish(if is_saved_page { "mhtml" } else { "eml" }, path)?, held)
}

/// Writes the body and the attachments of a mail whose envelope is elsewhere.
pub fn write_entity(bytes: &[u8], out: &mut Writer) -> Result<()> {
    write_content(&parse(bytes)?, Scope::Everything, out)
}

pub fn write_plain(body: &str, out: &mut Writer) {
    text::write(&body.replace("\r\n", "\n"), out);
}

fn write_content(message: &Message, scope: Scope, out: &mut Writer) -> Result<()> {
    let mut parts = Parts(message.attachments().map(attached).collect());
    for part in message.html_bodies() {
        let says = |name, value: &str| {
            let stated = part.content_type().and_then(|kind| kind.attribute(name));
            stated.is_some_and(|stated| stated.eq_ignore_ascii_case(value))
        };
        match &part.body {
            PartType::Html(source) => {
                parts.write_html(&redecoded(source, message, part), scope, out)?
            }
            PartType::Text(source) if says("format", "flowed") => {
                let body = redecoded(source, message, part);
                write_plain(&flowed::unflowed(&body, says("delsp", "yes")), out)
            }
            PartType::Text(source) => write_plain(&redecoded(source, message, part), out),
            _ => {}
        }
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        out.warn(ReadWarning::UnreadMailPart);
    }
    // The other parts of a saved page are its styles and scripts.
    if scope == Scope::Everything {
        parts.hold(out);
    }
    Ok(())
}

fn attached(part: &MessagePart) -> Part {
    let fallback = if part.is_message() { "message.eml" } else { "attachment" };
    let kind = part.content_type();
    let kind = kind.map(|kind| format!("{}/{}", kind.ctype(), kind.subtype().unwrap_or_default()));
    let id = part.content_id().map(|id| format!("cid:{id}"));
    let is_attached = part.content_disposition().is_some_and(|own| own.is_attachment());
    Part {
        name: clean::line(part.attachment_name().unwrap_or(fallback)),
        media_type: kind.unwrap_or_default(),
        is_inline: id.is_some() && !is_attached,
        addresses: id.into_iter().chain(part.content_location().map(String::from)).collect(),
        bytes: part.contents().into(),
    }
}

/// mail-parser takes a part with no `charset` for UTF-8. Older mails and saved web pages state
/// none, or only in their HTML, so a part that came out damaged is decoded again by its content.
fn redecoded(text: &str, message: &Message, part: &MessagePart) -> String {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let bytes = raw.filter(|_| text.contains('\u{fffd}')).and_then(|raw| match part.encoding {
        Encoding::None => Some(raw.to_vec()),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::Base64 => base64_decode(raw),
    });
    let decoded = bytes.as_deref().and_then(encoding::decode).filter(|decoded| !decoded.lossy);
    decoded.map_or(text.into(), |decoded| decoded.text.into_owned())
}
