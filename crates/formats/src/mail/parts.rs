//! What a mail holds besides its text: attachments, and the pictures that its body shows.

use crate::{
    detect::{self, Container},
    errors::{ReadError, check_size},
    html::{self, Scope},
    limits,
    tree::Element,
    writer::{Source, Writer},
};
use citelet_document::{Error, Result};
use percent_encoding::percent_decode_str;
use std::collections::HashMap;

const POINTS_IN_A_PIXEL: f32 = 0.75;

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

fn shown_size(image: Element) -> Option<(f32, f32)> {
    let points = |name| image.number::<f32>(name).map(|pixels| pixels * POINTS_IN_A_PIXEL);
    points("width").zip(points("height"))
}

impl Parts {
    /// Takes the pictures that the page shows out of the attachments.
    pub fn write_html(&mut self, source: &str, scope: Scope, out: &mut Writer) -> Result<()> {
        check_size("The page", source.len() as u64, limits::TREE_BYTES)?;
        let tree = html::parse(source);
        html::write(&tree, scope, out)?;
        if scope == Scope::Main {
            return Ok(());
        }
        let shown = |image: Element| {
            let address = percent_decode_str(image.attribute("src")?.trim()).decode_utf8_lossy();
            Some((address.to_lowercase(), shown_size(image)))
        };
        let shown: HashMap<_, _> = tree.root().find_all("img").filter_map(shown).collect();
        let size =
            |part: &Part| part.addresses.iter().find_map(|own| shown.get(&own.to_lowercase()));
        for part in self.0.extract_if(.., |part| size(part).is_some() && part.is_picture()) {
            let size = size(&part).copied().flatten();
            out.picture(Source::Bytes(part.bytes), size);
        }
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
