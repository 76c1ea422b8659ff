//! Who sent a mail to whom, and when.

use crate::{clean, writer::Writer};
use citelet_document::{Place, Result};
use mail_parser::{Address, DateTime, Message};

pub struct Person {
    pub name: Option<String>,
    pub address: Option<String>,
}

#[derive(Default)]
pub struct Envelope {
    pub subject: String,
    pub from: Vec<Person>,
    /// To, Cc and Bcc.
    pub recipients: [Vec<Person>; 3],
    pub date: Option<DateTime>,
}

pub fn timestamp(time: &DateTime) -> String {
    time.to_rfc3339().replace('T', " ")
}

fn listed(people: &[Person]) -> String {
    let named = people.iter().filter_map(|person| match (&person.name, &person.address) {
        (Some(name), Some(address)) => Some(format!("{name} <{address}>")),
        (name, address) => name.clone().or(address.clone()),
    });
    named.collect::<Vec<_>>().join(", ")
}

impl Envelope {
    pub fn of(message: &Message) -> Self {
        let people = |field: Option<&Address>| {
            let all = field.into_iter().flat_map(Address::iter);
            all.map(|one| Person {
                name: one.name().map(Into::into),
                address: one.address().map(Into::into),
            })
            .collect()
        };
        Self {
            subject: message.subject().unwrap_or_default().into(),
            from: people(message.from()),
            recipients: [message.to(), message.cc(), message.bcc()].map(people),
            date: message.date().copied(),
        }
    }

    /// Writes the mail. `body` writes what follows the envelope.
    pub fn write(
        &self,
        out: &mut Writer,
        body: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let [to, cc, bcc] = self.recipients.each_ref().map(|people| listed(people));
        let date = self.date.as_ref().map(timestamp).unwrap_or_default();
        let fields =
            [("From", listed(&self.from)), ("To", to), ("Cc", cc), ("Bcc", bcc), ("Date", date)];
        let stated = fields.iter().filter(|(_, value)| !value.is_empty());
        out.heading(1, &self.subject);
        out.paragraph(&String::from_iter(stated.map(|(name, value)| format!("{name}: {value}\n"))));
        self.write_bare(out, body)?;
        out.set_authors(
            self.from.iter().filter_map(|own| own.name.as_ref().or(own.address.as_ref())),
        );
        Ok(())
    }

    /// For a saved web page, whose sender is a browser.
    pub fn write_bare(
        &self,
        out: &mut Writer,
        body: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        body(out)?;
        out.set_title(&self.subject);
        out.document.date = self.date.and_then(|date| clean::iso_date(&date.to_rfc3339()));
        // Lines of a decoded body are not lines of the file.
        out.document.blocks.iter_mut().for_each(|block| block.place = Place::default());
        out.held.pictures.iter_mut().for_each(|picture| picture.place = Place::default());
        Ok(())
    }
}
