//! Finds the live version of each slide. A quick save only appends what changed, and a directory of that.

use crate::{
    errors::{ReadError, damaged},
    legacy::records::{Record, Records},
    ole::{
        Compound,
        bytes::{Bytes, Fields},
    },
};
use citelet_document::Result;
use std::collections::HashMap;

const EDIT: u16 = 4085;
const DIRECTORY: u16 = 6002;
const ENCRYPTED: u32 = 0xf3d1_c4df;

pub struct Directory<'a> {
    file: &'a Compound<'a>,
    stream: &'a [u8],
    offsets: HashMap<u32, usize>,
    /// The number of the record that lists all others.
    pub root: u32,
}

impl<'a> Directory<'a> {
    /// `user` is the stream that says where the latest edit is.
    pub fn new(file: &'a Compound<'a>, stream: &'a [u8], user: &[u8]) -> Result<Self> {
        let is_edit = |record: &Record| record.kind == EDIT;
        let latest = Record::at(stream, user.size_at(16)).filter(is_edit);
        let latest = latest.or_else(|| Records(stream).filter(is_edit).last());
        // Only the edit of an encrypted file goes on to say where its key is.
        if user.u32_at(12) == ENCRYPTED || latest.is_some_and(|edit| edit.body.u32_at(28) != 0) {
            return Err(ReadError::Encrypted.into());
        }
        let latest = latest.ok_or_else(|| damaged("its list of slides is missing"))?;
        let (mut offsets, mut edit, mut reached) = (HashMap::new(), Some(latest), usize::MAX);
        while let Some(Record { body, .. }) = edit {
            let own = Record::at(stream, body.size_at(12)).filter(|own| own.kind == DIRECTORY);
            let mut fields = Fields(file.counted(own.unwrap_or_default().body)?);
            while !fields.is_empty() {
                let run = fields.u32();
                let listed = fields.take(4 * (run >> 20) as usize).chunks_exact(4);
                for (number, offset) in (run & 0xf_ffff..).zip(listed) {
                    offsets.entry(number).or_insert(offset.size_at(0));
                }
            }
            // Each edit lies before the next, so a damaged file cannot lead in a circle.
            let earlier = body.size_at(8);
            edit = Record::at(stream, earlier).filter(|own| is_edit(own) && earlier < reached);
            reached = earlier;
        }
        Ok(Self { file, stream, offsets, root: latest.body.u32_at(16) })
    }

    /// Each record is given out once.
    pub fn take(&mut self, number: u32) -> Result<Option<Record<'a>>> {
        let record = self.offsets.remove(&number).and_then(|at| Record::at(self.stream, at));
        self.file.counted(record.unwrap_or_default().body)?;
        Ok(record)
    }
}
