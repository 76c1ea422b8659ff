//! Mails, mailboxes and saved web pages (MHTML).

use crate::{
    Content, clean, encoding,
    errors::{damaged, too_large, warning},
    html::{self, Scope},
    limits, text,
    writer::Writer,
};
use citelet_document::{Block, BlockKind, Document, Error, Place, Result, Warning};
use mail_parser::{
    Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode},
    mailbox::mbox::MessageIterator,
};

/// A mail, with the attachments that only the host can read.
pub struct Mail {
    pub document: Document,
    /// PDFs and pictures. The host reads each and hands the outcome to [`Mail::attach`].
    pub unread: Vec<Attachment>,
}

pub struct Attachment {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Mail {
    /// Appends an attachment's blocks under its name, or a warning if it could not be read.
    pub fn attach(&mut self, name: &str, outcome: Result<Document>) {
        let attached = match outcome {
            Ok(attached) => attached,
            Err(Error { code, message }) => {
                let message = format!("The attachment {name} was not read. {message}");
                return self.document.warnings.push(warning(&code, message));
            }
        };
        let place = Place { chapter: Some(name.into()), ..Place::default() };
        self.document.blocks.push(Block { place, ..Block::heading(2, name) });
        self.document.blocks.extend(attached.blocks.into_iter().map(|mut block| {
            block.level += if block.kind == BlockKind::Heading { 2 } else { 0 };
            block.place.chapter =
                Some(block.place.chapter.map_or(name.into(), |inner| format!("{name}: {inner}")));
            // The file that is kept is the mail, which has no page to draw a box on.
            block.boxes.clear();
            block
        }));
        let named =
            |own: Warning| warning(&own.code, format!("In the attachment {name}: {}", own.message));
        self.document.warnings.extend(attached.warnings.into_iter().map(named));
    }

    fn take_in(&mut self, name: &str, bytes: &[u8], nesting: &mut Nesting) {
        let outcome = match nesting
            .enter(bytes.len(), |nesting| crate::read_nested(name, bytes, nesting))
        {
            Ok(Content::Document(document)) => Ok(document),
            Ok(Content::Pdf | Content::Image) => {
                return self.unread.push(Attachment { name: name.into(), bytes: bytes.into() });
            }
            Ok(Content::Mail(inner)) => {
                let named =
                    |own: Attachment| Attachment { name: format!("{name}/{}", own.name), ..own };
                self.unread.extend(inner.unread.into_iter().map(named));
                Ok(inner.document)
            }
            Ok(Content::Zip(entries)) => {
                for entry in entries {
                    let name = format!("{name}/{}", entry.path);
                    let taken = nesting.enter(entry.size as usize, |nesting| {
                        entry
                            .unpack_from(bytes)
                            .map(|unpacked| self.take_in(&name, &unpacked, nesting))
                    });
                    taken.unwrap_or_else(|error| self.attach(&name, Err(error)));
                }
                return;
            }
            Err(error) => Err(error),
        };
        self.attach(name, outcome);
    }
}

/// How deep in other files the one being read lies, and how much has been unpacked so far.
#[derive(Default)]
pub struct Nesting {
    depth: u32,
    unpacked: u64,
}

impl Nesting {
    /// Lets no attachment be opened.
    pub fn exhausted() -> Self {
        Self { depth: limits::ARCHIVE_DEPTH, unpacked: 0 }
    }

    fn enter<T>(&mut self, size: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.unpacked += size as u64;
        if self.unpacked > limits::UNPACKED_BYTES {
            return Err(too_large("Unpacked, the mail", limits::UNPACKED_BYTES));
        }
        if self.depth >= limits::ARCHIVE_DEPTH {
            return Err(Error::new(
                "too-deep",
                format!("It is nested more than {} deep.", limits::ARCHIVE_DEPTH),
            ));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }
}

pub fn read(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Mail> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if !bytes.starts_with(b"From ") {
        return read_message(path, bytes, nesting);
    }
    let mut messages = MessageIterator::new(bytes).map_while(|message| message.ok());
    let mut next =
        || messages.next().map(|message| read_message(path, message.contents(), nesting));
    let mut mailbox = next().ok_or_else(|| damaged("it holds no message"))??;
    while let Some(message) = next() {
        match message {
            Ok(Mail { document, unread }) => {
                mailbox.document.title = crate::writer::stem(path);
                mailbox.document.date = mailbox.document.date.max(document.date);
                mailbox.document.blocks.extend(document.blocks);
                mailbox.document.warnings.extend(document.warnings);
                mailbox.unread.extend(unread);
            }
            Err(error) => mailbox
                .document
                .warnings
                .push(warning("unread-part", format!("A message was not read. {}", error.message))),
        }
    }
    Ok(mailbox)
}

fn read_message(path: &str, bytes: &[u8], nesting: &mut Nesting) -> Result<Mail> {
    let message =
        MessageParser::default().parse(bytes).ok_or_else(|| damaged("it has no mail headers"))?;
    let is_saved_page = message.header("Snapshot-Content-Location").is_some()
        || (message.to().is_none() && message.is_content_type("multipart", "related"));
    let mut out = Writer::default();
    let subject = message.subject().unwrap_or_default();
    out.set_title(subject);
    out.document.date = message.date().and_then(|date| clean::iso_date(&date.to_rfc3339()));
    if !is_saved_page {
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
            PartType::Text(source) => text::write(
                &unflowed(
                    &redecoded(source, &message, part),
                    part.content_type().and_then(|kind| kind.attribute("format")),
                ),
                &mut out,
            ),
            _ => {}
        }
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        out.warn("unread-part", "A part of the mail is cut short or wrongly encoded.");
    }
    let mut mail = Mail {
        document: out.finish(if is_saved_page { "mhtml" } else { "eml" }, path)?,
        unread: Vec::new(),
    };
    // Lines of a decoded body are not lines of the file.
    mail.document.blocks.iter_mut().for_each(|block| block.place = Place::default());
    for part in message.attachments().filter(|_| !is_saved_page) {
        let kind = part
            .content_type()
            .map(|kind| (kind.ctype(), kind.subtype().unwrap_or_default()))
            .unwrap_or_default();

        // Logos in the body, and the sender's digital signature.
        if (kind.0 == "image" && (part.content_id().is_some() && part.contents().len() < 50_000))
            || kind.1.ends_with("-signature")
        {
            continue;
        }
        let fallback = if part.is_message() { "message.eml" } else { "attachment" };
        let name = clean::line(part.attachment_name().unwrap_or(fallback));
        if kind.1.ends_with("pkcs7-mime") || kind.1 == "pgp-encrypted" {
            mail.attach(&name, Err(crate::errors::encrypted()));
        } else {
            mail.take_in(&name, part.contents(), nesting);
        }
    }
    Ok(mail)
}

/// A part that states no encoding, or a wrong one, is decoded again by its content.
fn redecoded(text: &str, message: &Message, part: &MessagePart) -> String {
    let raw = message
        .raw_message
        .get(part.offset_body as usize..part.offset_end as usize)
        .filter(|_| text.contains('\u{fffd}'));
    let bytes = raw.and_then(|raw| match part.encoding {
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
