//! A record becomes a block of `key: value` lines.

use super::parser::Value;
use crate::{blobs, text::BLOCK_LINES, writer::Writer};
use std::borrow::Cow;

/// A value with more text than this is written member by member, so that citations stay exact.
const RECORD_BYTES: usize = 1000;

impl Value<'_> {
    /// Before the record is measured, so that a photo does not part a name from its role.
    pub fn shorten_blobs(&mut self) {
        if let Cow::Owned(short) = blobs::shortened(&self.text) {
            self.text = short.into();
        }
        self.members.iter_mut().for_each(Self::shorten_blobs);
    }

    fn size(&self) -> usize {
        self.key.len() + self.text.len() + self.members.iter().map(Self::size).sum::<usize>()
    }

    fn is_list(&self) -> bool {
        self.members.first().is_some_and(|first| first.key.is_empty())
    }

    fn path_below(&self, parent: &str) -> String {
        let dot = if parent.is_empty() || self.key.is_empty() { "" } else { "." };
        format!("{parent}{dot}{}", self.key)
    }

    fn flatten(&self, parent: &str, lines: &mut String) {
        let path = self.path_below(parent);
        let is_plain =
            self.members.iter().all(|member| member.key.is_empty() && member.members.is_empty());
        if !is_plain {
            return self.members.iter().for_each(|member| member.flatten(&path, lines));
        }
        let texts = std::iter::once(self).chain(&self.members).map(|value| &*value.text);
        let text = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ");
        if !text.is_empty() {
            lines.extend([path.as_str(), if path.is_empty() { "" } else { ": " }, &text, "\n"]);
        }
    }
}

pub fn write(value: &Value, parent: &str, out: &mut Writer) {
    let path = value.path_below(parent);
    let mut lines = String::new();
    let holds_records = |value: &Value| value.is_list() && !value.members[0].members.is_empty();
    if !holds_records(value) && (value.members.is_empty() || value.size() <= RECORD_BYTES) {
        value.flatten(parent, &mut lines);
        out.place.lines = Some(value.lines);
        return out.paragraph(&lines);
    }
    let stands_alone = |member: &Value| {
        !member.members.is_empty() && (value.is_list() || member.size() > RECORD_BYTES)
    };
    for group in value.members.chunk_by(|a, b| !stands_alone(a) && !stands_alone(b)) {
        if stands_alone(&group[0]) {
            write(&group[0], &path, out);
            continue;
        }
        for members in group.chunks(BLOCK_LINES) {
            members.iter().for_each(|member| member.flatten(&path, &mut lines));
            out.place.lines = Some((members[0].lines.0, members[members.len() - 1].lines.1));
            out.paragraph(&std::mem::take(&mut lines));
        }
    }
}
