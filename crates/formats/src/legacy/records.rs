//! The nested records of which presentations and drawings consist.

use crate::ole::bytes::{Bytes, Fields};

#[derive(Clone, Copy, Default)]
pub struct Record<'a> {
    pub kind: u16,
    /// What this means depends on the kind: a count, an index or a variant.
    pub instance: u16,
    pub body: &'a [u8],
}

/// The records that follow each other in these bytes.
#[derive(Clone)]
pub struct Records<'a>(pub &'a [u8]);

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut fields = Fields(Some(self.0).filter(|rest| rest.len() >= 8)?);
        let record =
            Record { instance: fields.u16() >> 4, kind: fields.u16(), body: fields.sized() };
        self.0 = fields.0;
        Some(record)
    }
}

impl<'a> Record<'a> {
    pub fn at(stream: &'a [u8], offset: usize) -> Option<Self> {
        Records(stream.after(offset)).next()
    }

    pub fn children(self) -> Records<'a> {
        Records(self.body)
    }

    pub fn all(self, kind: u16) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind == kind)
    }

    pub fn find(self, kind: u16) -> Option<Self> {
        self.all(kind).next()
    }

    /// An empty record if there is no such child.
    pub fn child(self, kind: u16) -> Self {
        self.find(kind).unwrap_or_default()
    }

    /// The child of this kind and instance, or an empty record.
    pub fn variant(self, kind: u16, instance: u16) -> Self {
        self.all(kind).find(|child| child.instance == instance).unwrap_or_default()
    }
}
