//! A document's original file and its blocks, kept for the reader view and for highlights.

use crate::{
    Block, Result,
    chunk::separator,
    sort::Order,
    storage::{BlobId, Blobs, Layout, NewBlobs, PackWriter, Piece, decode, encode},
    text::utf16_len,
};
use serde::{Deserialize, Serialize};

/// Browsers handle values of a few MiB well, and static hosts cap a file's size.
const PART_BYTES: usize = 4 << 20;
/// Smaller values share a piece. They compress better so, and are not thousands of files.
pub(super) const GROUP_BYTES: usize = 128 << 10;
const SECTION_TEXT_BYTES: usize = 256 << 10;
/// Those of the largest file that is read.
const MAX_PARTS: usize = (512 << 20) / PART_BYTES;
const MAX_BLOCK_BYTES: u64 = 2 << 30;

/// While a segment is written, and in the first format, a number stands for each piece.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachments<P = Piece> {
    /// In parts. Empty where no file was kept.
    pub original: Vec<Slice<P>>,
    pub sections: Vec<Section<P>>,
}

/// A run of blocks, so that showing one place in a huge document reads little.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section<P = Piece> {
    /// Of the first block in the document's text, in UTF-16 units.
    pub start: u32,
    pub blocks: u32,
    pub slice: Slice<P>,
}

/// Bytes of what a piece holds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Slice<P = Piece> {
    pub piece: P,
    pub(super) offset: u32,
    pub(super) length: u32,
}

impl<P> Slice<P> {
    pub(super) fn moved_to<Q>(&self, piece: Q) -> Slice<Q> {
        Slice { piece, offset: self.offset, length: self.length }
    }
}

impl<P> Section<P> {
    pub(super) fn moved_to<Q>(&self, slice: Slice<Q>) -> Section<Q> {
        Section { start: self.start, blocks: self.blocks, slice }
    }
}

type PieceOf<'a> = dyn Fn(&Slice<u32>) -> Piece + 'a;

impl Attachments<u32> {
    /// `pieces` gives the piece of a part of the original, and that of a section.
    pub(super) fn resolved(&self, pieces: [&PieceOf; 2]) -> Attachments {
        let part = |slice: &Slice<u32>| slice.moved_to(pieces[0](slice));
        let section = |run: &Section<u32>| run.moved_to(run.slice.moved_to(pieces[1](&run.slice)));
        Attachments {
            original: self.original.iter().map(part).collect(),
            sections: self.sections.iter().map(section).collect(),
        }
    }
}

impl Attachments {
    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.original.iter().chain(self.sections.iter().map(|section| &section.slice))
    }

    /// A forged record could name one piece again and again, until memory runs out.
    pub(super) fn has_sound_size(&self) -> bool {
        let sections = || self.sections.iter();
        self.original.len() <= MAX_PARTS
            && self.original.iter().all(|part| part.length as usize <= PART_BYTES)
            && sections().is_sorted_by(|a, b| a.start < b.start)
            && sections().map(|run| u64::from(run.slice.length)).sum::<u64>() <= MAX_BLOCK_BYTES
            && sections().map(|run| u64::from(run.blocks)).sum::<u64>() <= MAX_BLOCK_BYTES
    }

    /// The file, in parts.
    pub async fn read_original(&self, blobs: &Blobs) -> Result<Vec<Vec<u8>>> {
        let mut parts = Vec::new();
        for slice in &self.original {
            parts.push(slice.read(blobs).await?);
        }
        Ok(parts)
    }
}

impl Slice {
    /// Whether it is all of a large blob, which then holds nothing of another document.
    fn is_a_blob(&self) -> bool {
        let Piece { length, is_deflated, in_pack, .. } = self.piece;
        in_pack.is_none() && !is_deflated && length == self.length && length as usize >= GROUP_BYTES
    }

    pub(super) async fn read(&self, blobs: &Blobs) -> Result<Vec<u8>> {
        let bytes = match self.is_a_blob() {
            true => Some(blobs.read(self.piece.blob).await?),
            false => {
                let group = blobs.cached_one(self.piece).await?;
                let rest = group.get(self.offset as usize..);
                rest.and_then(|rest| rest.get(..self.length as usize)).map(<[u8]>::to_vec)
            }
        };
        let bytes = bytes.filter(|bytes| bytes.len() == self.length as usize);
        bytes.ok_or_else(|| self.piece.blob.damaged())
    }
}

impl Section {
    /// Each block with its start in the document's text.
    pub async fn read(&self, blobs: &Blobs) -> Result<Vec<(u32, Block)>> {
        let blocks: Vec<Block> = decode(self.slice.piece.blob, &self.slice.read(blobs).await?)?;
        Ok(starts(&blocks, self.start).into_iter().zip(blocks).collect())
    }
}

fn starts(blocks: &[Block], first: u32) -> Vec<u32> {
    let mut starts = vec![first];
    for pair in blocks.windows(2) {
        let length = utf16_len(&pair[0].text) + separator(&pair[0], &pair[1]).len() as u32;
        starts.push(starts[starts.len() - 1].saturating_add(length));
    }
    starts
}

/// Files and blocks never share a blob, since each is what the other is repaired from.
pub struct AttachmentWriter {
    pub(super) originals: GroupWriter,
    pub(super) sections: GroupWriter,
}

impl AttachmentWriter {
    pub fn new(layout: Layout) -> Self {
        // Most files are compressed already, and they are read whole.
        let original_bytes = if layout == Layout::Packed { 4 * GROUP_BYTES } else { GROUP_BYTES };
        Self {
            originals: GroupWriter::new(layout, original_bytes, false),
            sections: GroupWriter::new(layout, GROUP_BYTES, true),
        }
    }

    pub fn write(
        &mut self,
        original: &[u8],
        blocks: &[Block],
        out: &mut NewBlobs,
    ) -> Attachments<u32> {
        let original =
            original.chunks(PART_BYTES).map(|part| self.originals.put(part, out)).collect();
        let starts = starts(blocks, 0);
        let mut sections = Vec::new();
        let (mut first, mut size) = (0, 0);
        for (index, block) in blocks.iter().enumerate() {
            size += block.text.len();
            if size >= SECTION_TEXT_BYTES || index + 1 == blocks.len() {
                let run = &blocks[first..=index];
                let slice = self.sections.put(&encode(run), out);
                sections.push(Section { start: starts[first], blocks: run.len() as u32, slice });
                (first, size) = (index + 1, 0);
            }
        }
        Attachments { original, sections }
    }

    /// Takes over one document's attachments from another segment. Shared pieces are written anew,
    /// since they hold other documents; the blobs of a large file are only named again.
    pub async fn adopt(
        &mut self,
        from: &Attachments,
        blobs: &Blobs,
        out: &mut NewBlobs,
    ) -> Result<Attachments<u32>> {
        let mut own = Attachments { original: Vec::new(), sections: Vec::new() };
        for part in &from.original {
            own.original.push(match part.is_a_blob() {
                true => {
                    part.moved_to(self.originals.take_piece(|pack| pack.reuse(part.piece, out)))
                }
                false => self.originals.put(&part.read(blobs).await?, out),
            });
        }
        for section in &from.sections {
            let slice = self.sections.put(&section.slice.read(blobs).await?, out);
            own.sections.push(section.moved_to(slice));
        }
        Ok(own)
    }

    /// Returns the documents' attachments with their pieces, and the blobs of those, in order.
    pub fn finish<'a>(
        self,
        all: impl Iterator<Item = &'a Attachments<u32>>,
        out: &mut NewBlobs,
    ) -> (Vec<Attachments>, Vec<BlobId>) {
        let [originals, sections] = [self.originals, self.sections].map(|own| own.finish(out));
        let mut ids = Vec::from_iter(originals.iter().chain(&sections).map(|piece| piece.blob));
        ids.order();
        ids.dedup();
        let original = |slice: &Slice<u32>| originals[slice.piece as usize];
        let section = |slice: &Slice<u32>| sections[slice.piece as usize];
        (all.map(|one| one.resolved([&original, &section])).collect(), ids)
    }
}

pub(super) struct GroupWriter {
    pack: PackWriter,
    group_bytes: usize,
    deflates: bool,
    /// For each number that was given out, the piece's place in the pack.
    places: Vec<u32>,
    /// The group being filled, and its number.
    open: Option<(u32, Vec<u8>)>,
}

impl GroupWriter {
    fn new(layout: Layout, group_bytes: usize, deflates: bool) -> Self {
        Self {
            pack: PackWriter::new(layout),
            group_bytes,
            deflates,
            places: Vec::new(),
            open: None,
        }
    }

    /// Gives a number to the piece that `push` adds.
    pub fn take_piece(&mut self, push: impl FnOnce(&mut PackWriter)) -> u32 {
        self.places.push(self.pack.count());
        push(&mut self.pack);
        self.places.len() as u32 - 1
    }

    pub fn put(&mut self, bytes: &[u8], out: &mut NewBlobs) -> Slice<u32> {
        let length = bytes.len() as u32;
        if bytes.len() >= self.group_bytes {
            let piece = self.take_piece(|_| ());
            self.write(piece, bytes, out);
            return Slice { piece, offset: 0, length };
        }
        let (piece, mut group) =
            self.open.take().unwrap_or_else(|| (self.take_piece(|_| ()), Vec::new()));
        let offset = group.len() as u32;
        group.extend(bytes);
        if group.len() >= self.group_bytes {
            self.write(piece, &group, out);
        } else {
            self.open = Some((piece, group));
        }
        Slice { piece, offset, length }
    }

    fn write(&mut self, number: u32, bytes: &[u8], out: &mut NewBlobs) {
        self.places[number as usize] = self.pack.count();
        if self.deflates { self.pack.push_deflated(bytes, out) } else { self.pack.push(bytes, out) }
    }

    fn finish(mut self, out: &mut NewBlobs) -> Vec<Piece> {
        if let Some((number, group)) = self.open.take() {
            self.write(number, &group, out);
        }
        let pieces = self.pack.finish(out);
        self.places.iter().map(|&place| pieces[place as usize]).collect()
    }
}
