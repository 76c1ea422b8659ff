//! A document's original file and its blocks, kept for the reader view and for highlights.

use crate::{
    Block, Result,
    chunk::separator,
    storage::{BlobId, Blobs, NewBlobs, decode, encode},
    text::utf16_len,
};
use serde::{Deserialize, Serialize};

/// Browsers handle values of a few MiB well, and static hosts cap a file's size.
const PART_BYTES: usize = 4 << 20;
/// Smaller values share a blob, so that thousands of small documents are not thousands of writes.
const PACK_BYTES: usize = 128 << 10;
const SECTION_TEXT_BYTES: usize = 256 << 10;
/// Those of the largest file that is read.
const MAX_PARTS: usize = (512 << 20) / PART_BYTES;
const MAX_BLOCK_BYTES: u64 = 2 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attachments {
    /// In parts. Empty where no file was kept.
    pub original: Vec<Slice>,
    pub sections: Vec<Section>,
}

impl Attachments {
    /// A forged record could name one blob again and again, until memory runs out.
    pub(super) fn has_sound_size(&self) -> bool {
        let sections = || self.sections.iter();
        self.original.len() <= MAX_PARTS
            && self.original.iter().all(|part| part.length as usize <= PART_BYTES)
            && sections().is_sorted_by(|a, b| a.start < b.start)
            && sections().map(|run| u64::from(run.slice.length)).sum::<u64>() <= MAX_BLOCK_BYTES
            && sections().map(|run| u64::from(run.blocks)).sum::<u64>() <= MAX_BLOCK_BYTES
    }
}

/// A run of blocks, so that showing one place in a huge document reads little.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    /// Of the first block in the document's text, in UTF-16 units.
    pub start: u32,
    pub blocks: u32,
    pub slice: Slice,
}

/// Bytes of the segment's `blob`th attachment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Slice {
    blob: u32,
    offset: u32,
    length: u32,
}

/// Reads the attachments of one segment.
#[derive(Clone, Copy)]
pub struct AttachmentReader<'a> {
    pub ids: &'a [BlobId],
    pub blobs: &'a Blobs,
    /// Named when a slice makes no sense.
    pub catalog: BlobId,
}

impl AttachmentReader<'_> {
    fn id(&self, slice: Slice) -> Result<BlobId> {
        self.ids.get(slice.blob as usize).copied().ok_or_else(|| self.catalog.damaged())
    }

    async fn bytes(&self, slice: Slice) -> Result<Vec<u8>> {
        let id = self.id(slice)?;
        if slice.length as usize >= PACK_BYTES {
            let bytes = self.blobs.read(id).await?;
            let fits = bytes.len() == slice.length as usize;
            return if fits { Ok(bytes) } else { Err(self.catalog.damaged()) };
        }
        let pack = self.blobs.cached(id).await?;
        let bytes =
            pack.get(slice.offset as usize..).and_then(|rest| rest.get(..slice.length as usize));
        Ok(bytes.ok_or_else(|| self.catalog.damaged())?.to_vec())
    }

    /// The file, in parts.
    pub async fn original(&self, attachments: &Attachments) -> Result<Vec<Vec<u8>>> {
        let mut parts = Vec::new();
        for &slice in &attachments.original {
            parts.push(self.bytes(slice).await?);
        }
        Ok(parts)
    }

    /// Each block with its start in the document's text.
    pub async fn blocks(&self, section: &Section) -> Result<Vec<(u32, Block)>> {
        let blocks: Vec<Block> =
            decode(self.id(section.slice)?, &self.bytes(section.slice).await?)?;
        Ok(starts(&blocks, section.start).into_iter().zip(blocks).collect())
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

#[derive(Default)]
pub struct AttachmentWriter {
    ids: Vec<BlobId>,
    /// The pack being filled, and the place in `ids` that is kept for it.
    pack: Option<(usize, Vec<u8>)>,
}

impl AttachmentWriter {
    pub fn write(&mut self, original: &[u8], blocks: &[Block], out: &mut NewBlobs) -> Attachments {
        let original =
            original.chunks(PART_BYTES).map(|part| self.put(part.to_vec(), out)).collect();
        let starts = starts(blocks, 0);
        let mut sections = Vec::new();
        let (mut first, mut size) = (0, 0);
        for (index, block) in blocks.iter().enumerate() {
            size += block.text.len();
            if size >= SECTION_TEXT_BYTES || index + 1 == blocks.len() {
                let run = &blocks[first..=index];
                sections.push(Section {
                    start: starts[first],
                    blocks: run.len() as u32,
                    slice: self.put(encode(run), out),
                });
                (first, size) = (index + 1, 0);
            }
        }
        Attachments { original, sections }
    }

    /// Takes over attachments from another segment. Shared blobs are packed anew, since they may
    /// hold a deleted document; large ones are only named again.
    pub async fn adopt(
        &mut self,
        attachments: &mut Attachments,
        from: AttachmentReader<'_>,
        out: &mut NewBlobs,
    ) -> Result<()> {
        let sections = attachments.sections.iter_mut().map(|section| &mut section.slice);
        for slice in attachments.original.iter_mut().chain(sections) {
            *slice = if slice.length as usize >= PACK_BYTES {
                self.whole(from.id(*slice)?, slice.length)
            } else {
                self.put(from.bytes(*slice).await?, out)
            };
        }
        Ok(())
    }

    fn whole(&mut self, id: BlobId, length: u32) -> Slice {
        self.ids.push(id);
        Slice { blob: self.ids.len() as u32 - 1, offset: 0, length }
    }

    fn put(&mut self, bytes: Vec<u8>, out: &mut NewBlobs) -> Slice {
        let length = bytes.len() as u32;
        if bytes.len() >= PACK_BYTES {
            return self.whole(out.add(bytes), length);
        }
        let (place, pack) = self.pack.get_or_insert_with(|| {
            self.ids.push(BlobId([0; 16]));
            (self.ids.len() - 1, Vec::new())
        });
        let slice = Slice { blob: *place as u32, offset: pack.len() as u32, length };
        pack.extend(bytes);
        if pack.len() >= PACK_BYTES {
            self.close_pack(out);
        }
        slice
    }

    fn close_pack(&mut self, out: &mut NewBlobs) {
        if let Some((place, pack)) = self.pack.take() {
            self.ids[place] = out.add(pack);
        }
    }

    pub fn finish(mut self, out: &mut NewBlobs) -> Vec<BlobId> {
        self.close_pack(out);
        self.ids
    }
}
