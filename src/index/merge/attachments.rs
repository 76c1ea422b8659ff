//! Copies the catalog's records, with their files and blocks.

use crate::{
    Result,
    index::{
        Record, Segment,
        attachments::{Attachments, GROUP_BYTES, GroupWriter, Slice},
        writer::Contents,
    },
    storage::{Blobs, NewBlobs, Output, Piece, Reusable},
};
use rustc_hash::FxHashMap;

/// As stored. A group that is this small is joined to others.
const SMALL_GROUP_BYTES: u32 = GROUP_BYTES as u32 / 8;

pub async fn copy(segment: &Segment, to: &mut Contents, out: &mut dyn Output) -> Result<()> {
    let (mut is_kept, mut records) = (FxHashMap::<Piece, bool>::default(), Vec::new());
    let mut survey = |number, record: &Record| {
        let is_live = !segment.is_deleted(number);
        for Slice { piece, .. } in record.attachments.slices() {
            *is_kept.entry(*piece).or_insert(piece.length >= SMALL_GROUP_BYTES) &= is_live;
        }
        records.extend(is_live.then(|| record.clone()));
    };
    segment.each_record(&mut survey).await?;
    let reusable = Reusable::among(is_kept.iter().map(|(piece, is_kept)| (*piece, *is_kept)));
    let carrier = || Carrier {
        blobs: &segment.blobs,
        is_kept: &is_kept,
        reusable: &reusable,
        numbers: FxHashMap::default(),
    };
    let (mut originals, mut sections) = (carrier(), carrier());
    for record in records {
        let mut own = Attachments { original: Vec::new(), sections: Vec::new() };
        for part in &record.attachments.original {
            let writer = &mut to.attachments.originals;
            own.original.push(originals.carry(part, writer, out.blobs()).await?);
        }
        for section in &record.attachments.sections {
            let writer = &mut to.attachments.sections;
            let slice = sections.carry(&section.slice, writer, out.blobs()).await?;
            own.sections.push(section.moved_to(slice));
        }
        to.records.push((record.info, own));
        out.pause().await?;
    }
    Ok(())
}

struct Carrier<'a> {
    blobs: &'a Blobs,
    is_kept: &'a FxHashMap<Piece, bool>,
    reusable: &'a Reusable,
    /// Of the pieces that have been carried over whole.
    numbers: FxHashMap<Piece, u32>,
}

impl Carrier<'_> {
    async fn carry(
        &mut self,
        slice: &Slice,
        to: &mut GroupWriter,
        out: &mut NewBlobs,
    ) -> Result<Slice<u32>> {
        let piece = slice.piece;
        let number = match self.numbers.get(&piece) {
            Some(&number) => number,
            None if !self.is_kept[&piece] => return Ok(to.put(&slice.read(self.blobs).await?, out)),
            None if self.reusable.has(&piece) => to.take_piece(|pack| pack.reuse(piece, out)),
            None => {
                let stored = self.blobs.stored(&[piece]).await?.concat();
                to.take_piece(|pack| pack.push_stored(&stored, piece.is_deflated, out))
            }
        };
        self.numbers.insert(piece, number);
        Ok(slice.moved_to(number))
    }
}
