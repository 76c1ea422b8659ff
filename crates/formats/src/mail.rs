//! Mails, mailboxes and saved web pages (MHTML).

use crate::{
    clean,
    content::Mail,
    encoding,
    errors::{ReadError, ReadWarning, damaged},
    html::{self, Scope},
    text,
    writer::Writer,
};
use citelet_document::{Place, Result, Warning};
use mail_parser::{
    Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
    mailbox::mbox::MessageIterator,
};

/// A smaller picture in the body is taken for a logo, and is not worth a warning or OCR.
const LOGO_BYTES: usize = 50_000;

/// Adds an attachment, given by its name and bytes, to its mail.
pub type Attach<'a> = &'a mut dyn FnMut(&mut Mail, &str, &[u8]);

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
    Ok(mailbox)
}

fn read_message(path: &str, bytes: &[u8], attach: Attach) -> Result<Mail> {
    let message =
        MessageParser::default().parse(bytes).ok_or_else(|| damaged("it has no mail headers"))?;
    let is_saved_page = message.header("Snapshot-Content-Location").is_some()
        || (message.to().is_none() && message.is_content_type("multipart", "related"));
    let mut out = Writer::default();
    let subject = message.subject().unwrap_or_default();
    out.set_title(subject);
    out.document.date = message.date().and_then(|date| clean::iso_date(&date.to_rfc3339()));
    if !is_saved_page {
        let senders = message.from().into_iter().flat_map(Address::iter);
        out.set_authors(senders.filter_map(|sender| sender.name().or(sender.address())));
        out.heading(1, subject);
        out.paragraph(&envelope(&message));
    }
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(source) => {
                let source = &redecoded(source, &message, part);
                let scope = if is_saved_page { Scope::Main } else { Scope::Everything };
                html::write(&html::parse(source), scope, &mut out)?;
            }
            PartType::Text(source) => {
                let format = part.content_type().and_then(|kind| kind.attribute("format"));
                text::write(&unflowed(&redecoded(source, &message, part), format), &mut out);
            }
            _ => {}
        }
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        out.warn(ReadWarning::UnreadMailPart);
    }
    let document = out.finish(if is_saved_page { "mhtml" } else { "eml" }, path)?;
    let mut mail = Mail { document, unread: Vec::new() };
    // Lines of a decoded body are not lines of the file.
    mail.document.blocks.iter_mut().for_each(|block| block.place = Place::default());
    for part in message.attachments().filter(|_| !is_saved_page) {
        let kind = part.content_type();
        let subtype = kind.and_then(|kind| kind.subtype()).unwrap_or_default();

        let is_image = kind.is_some_and(|kind| kind.ctype() == "image");
        let is_logo = is_image && part.content_id().is_some() && part.contents().len() < LOGO_BYTES;
        if is_logo || subtype.ends_with("-signature") {
            continue;
        }
        let fallback = if part.is_message() { "message.eml" } else { "attachment" };
        let name = clean::line(part.attachment_name().unwrap_or(fallback));
        if subtype.ends_with("pkcs7-mime") || subtype == "pgp-encrypted" {
            mail.attach(&name, Err(ReadError::Encrypted.into()));
        } else {
            attach(&mut mail, &name, part.contents());
        }
    }
    Ok(mail)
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

fn envelope(message: &Message) -> String {
    let people = |address: &Address| {
        let named = address.iter().map(|one| match (one.name(), one.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        });
        named.collect::<Vec<_>>().join(", ")
    };
    let fields = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Cc", message.cc().map(people)),
        ("Date", message.date().map(|date| date.to_rfc3339().replace('T', " "))),
    ];
    fields.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", value?))).collect()
}

/// In `format=flowed`, a space before a line's end marks a wrap.
fn unflowed(body: &str, format: Option<&str>) -> String {
    let body = body.replace("\r\n", "\n");
    if format.is_some_and(|format| format.eq_ignore_ascii_case("flowed")) {
        body.replace(" \n", " ")
    } else {
        body
    }
}
