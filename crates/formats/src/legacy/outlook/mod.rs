//! Outlook's messages.

mod attachments;
mod body;
mod details;
mod properties;

use crate::{
    encoding,
    errors::{ReadError, damaged},
    limits,
    mail::{self, Envelope, Person},
    ole::Compound,
    writer::Writer,
};
use citelet_document::Result;
use mail_parser::MessageParser;
use properties::Properties;

pub const STREAM: &str = "__properties_version1.0";

const CLASS: u16 = 0x001a;
const SUBJECT: u16 = 0x0037;
const SENT: u16 = 0x0039;
const INTERNET_HEADERS: u16 = 0x007d;
const RECIPIENT_KIND: u16 = 0x0c15;
const DELIVERED: u16 = 0x0e06;
const NAME: u16 = 0x3001;
const CODE_PAGE: u16 = 0x3ffd;
/// In each of these lists, the first that is stated counts.
const SENDER_NAMES: &[u16] = &[0x0042, 0x0c1a];
const SENDER_ADDRESSES: &[u16] = &[0x5d02, 0x0065, 0x5d01, 0x0c1f];
const RECIPIENT_ADDRESSES: &[u16] = &[0x39fe, 0x3003];
/// The names in To, Cc and Bcc, as one text each.
const NAME_LISTS: [u16; 3] = [0x0e04, 0x0e03, 0x0e02];

pub fn write(file: &Compound, out: &mut Writer) -> Result<()> {
    let mut message = Properties::new(file, String::new(), None)?;
    let paths = file.paths_in("");
    if paths.len() > limits::MESSAGE_PARTS {
        return Err(ReadError::TooManyParts.into());
    } else if !paths.iter().any(|path| path.starts_with("/__substg")) {
        return Err(damaged("its message is missing"));
    }
    message.code_page = code_page(&message)?;
    let class = message.text(CLASS)?.to_lowercase();
    envelope(&message)?.write(out, |out| {
        out.paragraph(&details::lines(&message, &class)?);
        let mut parts = attachments::all(&message, out)?;
        // A signed message has its body and attachments in one attachment, as they were sent.
        if let ([signed], true) = (&parts.0[..], class.ends_with(".multipartsigned")) {
            return mail::write_entity(&signed.bytes, out);
        }
        body::write(&message, &mut parts, out)?;
        parts.hold(out);
        Ok(())
    })
}

/// That of the mail as it was sent may be another, such as KOI8 or UTF-8, so it only counts if it is Windows' own.
fn code_page(message: &Properties) -> Result<Option<u16>> {
    let is_of_windows = |page: &u32| matches!(page, 874 | 932..=950 | 1250..=1258 | 28591);
    let stated = message.number(CODE_PAGE);
    if let Some(page) = stated.or(message.number(body::INTERNET_CODE_PAGE).filter(is_of_windows)) {
        return Ok(Some(page as u16));
    }
    // A name alone is too little to guess from.
    let text =
        [message.undecoded_text(SUBJECT)?, message.undecoded_text(body::PLAIN)?].join(&b'\n');
    Ok(codepage::from_encoding(encoding::guess(&text)).filter(|_| str::from_utf8(&text).is_err()))
}

/// Within a company, an address is a path in its directory, which nobody knows.
fn person(owner: &Properties, names: &[u16], addresses: &[u16]) -> Result<Person> {
    let address = owner.first_text(addresses, |own| own.contains('@') && !own.starts_with('/'))?;
    let name = owner.first_text(names, |_| true)?.map(|name| name.trim_matches('\'').to_owned());
    Ok(Person { name: name.filter(|name| address.as_ref() != Some(name)), address })
}

fn envelope(message: &Properties) -> Result<Envelope> {
    let headers = message.text(INTERNET_HEADERS)?;
    let headers = MessageParser::default().parse_headers(&headers);
    let sent = headers.as_ref().map(Envelope::of).unwrap_or_default();
    let sender = person(message, SENDER_NAMES, SENDER_ADDRESSES)?;
    let mut recipients: [Vec<Person>; 3] = Default::default();
    for recipient in message.children("__recip_") {
        let recipient = recipient?;
        let kind = recipient.number(RECIPIENT_KIND).map_or(0, |kind| (kind & 3).max(1) - 1);
        recipients[kind as usize].push(person(&recipient, &[NAME], RECIPIENT_ADDRESSES)?);
    }
    for (people, names) in recipients.iter_mut().zip(NAME_LISTS).filter(|(own, _)| own.is_empty()) {
        people.push(Person { name: message.first_text(&[names], |_| true)?, address: None });
    }
    let is_sender_known = sender.address.is_some() || sent.from.is_empty();
    Ok(Envelope {
        subject: message.first_text(&[SUBJECT], |_| true)?.unwrap_or(sent.subject),
        from: if is_sender_known { vec![sender] } else { sent.from },
        recipients,
        // Only the header has the sender's time zone.
        date: sent
            .date
            .filter(|date| date.is_valid())
            .or(message.time(SENT))
            .or(message.time(DELIVERED)),
    })
}
