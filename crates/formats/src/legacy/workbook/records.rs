//! The records of an XLS file, and the strings that run on from one to the next.

use crate::{ole::bytes::units, spreadsheet::binary::Fields};
use encoding_rs::Encoding;

const CONTINUE: u16 = 0x3c;

/// A record, with those that continue it.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: u16,
    pub fields: Fields<'a>,
    continued: Fields<'a>,
}

/// Ends early at a record that is cut short.
pub fn records(stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut rest = Fields(stream);
    std::iter::from_fn(move || {
        let (kind, fields) = split_off(&mut rest)?;
        let start = rest.0;
        while rest.0.starts_with(&CONTINUE.to_le_bytes()) {
            split_off(&mut rest)?;
        }
        Some(Record { kind, fields, continued: Fields(&start[..start.len() - rest.0.len()]) })
    })
}

fn split_off<'a>(rest: &mut Fields<'a>) -> Option<(u16, Fields<'a>)> {
    let (kind, length) = (rest.u16()?, rest.u16()?);
    Some((kind, Fields(rest.take(length.into())?)))
}

impl<'a> Record<'a> {
    /// Goes on to the record that continues this one.
    pub fn next_part(&mut self) -> Option<()> {
        split_off(&mut self.continued).map(|(_, fields)| self.fields = fields)
    }

    /// The fields that are next, in this record or the one that continues it.
    pub fn more(&mut self) -> Option<&mut Fields<'a>> {
        while self.fields.0.is_empty() {
            self.next_part()?;
        }
        Some(&mut self.fields)
    }

    /// Takes up to `length` bytes, wherever they lie.
    pub fn gather(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < length
            && let Some(fields) = self.more()
        {
            bytes.extend(fields.take(fields.0.len().min(length - bytes.len())).unwrap_or_default());
        }
        bytes
    }

    /// Unicode takes one byte to a character or two, and says so anew in each record.
    pub fn characters(&mut self, count: usize, mut flags: u8) -> Option<Vec<u16>> {
        let mut all = Vec::with_capacity(count.min(self.fields.0.len()));
        loop {
            let width = usize::from(flags & 1) + 1;
            let bytes =
                self.fields.take((count - all.len()).min(self.fields.0.len() / width) * width)?;
            match width {
                1 => all.extend(bytes.iter().copied().map(u16::from)),
                _ => all.extend(units(bytes)),
            }
            if all.len() == count {
                return Some(all);
            }
            self.next_part()?;
            flags = self.fields.u8()?;
        }
    }

    /// So many characters: in a code page before Excel 97, and in Unicode since.
    pub fn text(&mut self, count: usize, code_page: Option<&'static Encoding>) -> Option<String> {
        match code_page {
            Some(code_page) => {
                Some(code_page.decode_without_bom_handling(&self.gather(count)).0.into())
            }
            None if count == 0 => Some(String::new()),
            None => {
                let flags = self.fields.u8()?;
                Some(String::from_utf16_lossy(&self.characters(count, flags)?))
            }
        }
    }
}
