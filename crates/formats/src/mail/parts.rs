//! What a mail holds besides its text: attachments, and the pictures that its body shows.

use crate::{
    detect::{self, Container},
    errors::{ReadError, check_size},
    html::{self, Scope},
    limits,
    pictures::MOST_SHOWINGS,
    writer::{Source, Writer},
};
use citelet_document::{Error, Result};
use percent_encoding::percent_decode_str;
use std::{cell::Cell, collections::HashMap};

pub struct Part {
    pub name: String,
    pub media_type: String,
    /// By which the body may show it, such as `cid:logo`.
    pub addresses: Vec<String>,
    /// Whether the sender meant it as part of the body.
    pub is_inline: bool,
    pub bytes: Vec<u8>,
}

impl Part {
    fn is_picture(&self) -> bool {
        self.media_type.starts_with("image/")
            || matches!(detect::container(&self.bytes), Ok(Some(Container::Image)))
    }

    fn is_encrypted(&self) -> bool {
        self.media_type.ends_with("pkcs7-mime")
            || self.media_type.ends_with("/pgp-encrypted")
            || matches!(&*detect::extension(&self.name), "p7m" | "rpmsg")
    }
}

pub struct Parts(pub Vec<Part>);

fn plain(address: &str) -> String {
    percent_decode_str(address).decode_utf8_lossy().to_lowercase()
}

impl Parts {
    /// Takes the pictures that the page shows out of the attachments.
    pub fn write_html(&mut self, source: &str, scope: Scope, out: &mut Writer) -> Result<()> {
        check_size("The page", source.len() as u64, limits::TREE_BYTES)?;
        let mut by_address = HashMap::new();
        for (index, part) in self.0.iter().enumerate().filter(|(_, part)| part.is_picture()) {
            by_address.extend(part.addresses.iter().map(|address| (plain(address), index)));
        }
        let showings = vec![Cell::new(0); self.0.len()];
        let picture = |address: &str| {
            let index = *by_address.get(&plain(address))?;
            let is_wanted = showings[index].replace(showings[index].get() + 1) <= MOST_SHOWINGS;
            is_wanted.then(|| Source::Bytes(self.0[index].bytes.clone()))
        };
        html::write_linked(&html::parse(source), scope, &mut |_| Vec::new(), &picture, out)?;
        let mut showings = showings.iter();
        self.0.retain(|_| showings.next().is_some_and(|count| count.get() == 0));
        Ok(())
    }

    /// Leaves the rest to be read after the mail.
    pub fn hold(self, out: &mut Writer) {
        for part in self.0.into_iter().filter(|part| !part.media_type.ends_with("-signature")) {
            if part.is_encrypted() {
                let Error { code, message } = ReadError::Encrypted.into();
                let message = format!("The attachment {} was not read. {message}", part.name);
                out.warn(Error { code, message });
            } else if part.is_inline && part.is_picture() {
                out.picture(Source::Bytes(part.bytes), None);
            } else {
                out.embed(&part.name, Source::Bytes(part.bytes));
            }
        }
    }
}
