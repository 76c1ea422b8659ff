//! Writes pieces, and carries them over from one segment to another.

use super::{
    BlobId, NewBlobs, Piece,
    deflate::{MAX_INFLATED_BYTES, deflate},
    piece::PACK_MARK,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{mem, num::NonZeroU32};

/// A judgement: a library is hundreds of files, and a purge can still keep most of its packs.
const PACK_BYTES: usize = 1 << 20;
/// A piece of this size is a blob of its own.
const LARGE_BYTES: usize = PACK_BYTES / 2;
pub(super) const MAX_PACK_BYTES: u32 = (PACK_BYTES + LARGE_BYTES) as u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Few files, read by range.
    #[default]
    Packed,
    /// For a static host, which may neither give ranges nor compress: each piece is a small file.
    Hosted,
}

/// Takes pieces of one kind, so that a lost blob never holds both copies of a text.
pub struct PackWriter {
    pub layout: Layout,
    pieces: Vec<Piece>,
    open: Vec<u8>,
    /// The pieces in `open`, whose blob has no name yet.
    unnamed: Vec<usize>,
}

impl PackWriter {
    pub fn new(layout: Layout) -> Self {
        Self { layout, pieces: Vec::new(), open: Vec::new(), unnamed: Vec::new() }
    }

    /// The number that the next piece has in what `finish` returns.
    pub fn count(&self) -> u32 {
        self.pieces.len() as u32
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut NewBlobs) {
        self.push_stored(bytes, false, out);
    }

    pub fn push_deflated(&mut self, bytes: &[u8], out: &mut NewBlobs) {
        match (bytes.len() < MAX_INFLATED_BYTES).then(|| deflate(bytes)) {
            Some(deflated) if deflated.len() < bytes.len() || self.layout == Layout::Hosted => {
                self.push_stored(&deflated, true, out)
            }
            _ => self.push(bytes, out),
        }
    }

    /// For what shrinks too little to be worth inflating on a device, but is worth it on a network.
    pub fn push_deflated_if_hosted(&mut self, bytes: &[u8], out: &mut NewBlobs) {
        match self.layout {
            Layout::Packed => self.push(bytes, out),
            Layout::Hosted => self.push_deflated(bytes, out),
        }
    }

    pub fn push_stored(&mut self, stored: &[u8], is_deflated: bool, out: &mut NewBlobs) {
        let length = stored.len() as u32;
        if self.layout == Layout::Hosted || stored.len() >= LARGE_BYTES {
            let blob = out.add(stored.to_vec());
            return self.pieces.push(Piece { blob, length, is_deflated, in_pack: None });
        }
        if self.open.is_empty() {
            self.open.extend(PACK_MARK);
        }
        let offset = NonZeroU32::new(self.open.len() as u32);
        let in_pack = offset.map(|offset| (offset, Piece::checksum(stored)));
        self.unnamed.push(self.pieces.len());
        self.pieces.push(Piece { blob: BlobId([0; 16]), length, is_deflated, in_pack });
        self.open.extend(stored);
        if self.open.len() >= PACK_BYTES {
            self.close(out);
        }
    }

    /// Names a piece again, where it lies.
    pub fn reuse(&mut self, piece: Piece, out: &mut NewBlobs) {
        if out.reused.last() != Some(&piece.blob) {
            out.reused.push(piece.blob);
        }
        self.pieces.push(piece);
    }

    fn close(&mut self, out: &mut NewBlobs) {
        let mut pack = mem::take(&mut self.open);
        if let [only] = self.unnamed[..] {
            pack.drain(..PACK_MARK.len());
            self.pieces[only].in_pack = None;
        }
        if !self.unnamed.is_empty() {
            let id = out.add(pack);
            self.unnamed.drain(..).for_each(|at| self.pieces[at].blob = id);
        }
    }

    pub fn finish(mut self, out: &mut NewBlobs) -> Vec<Piece> {
        self.close(out);
        self.pieces
    }
}

/// The blobs of an old segment that a new one can name again: those that are large, and hold
/// nothing that is dropped.
pub struct Reusable(FxHashMap<BlobId, Option<usize>>);

impl Reusable {
    /// Takes every piece of the blobs once, and whether it is kept as it is.
    pub fn among(pieces: impl IntoIterator<Item = (Piece, bool)>) -> Self {
        let mut kept_bytes = FxHashMap::default();
        for (piece, is_kept) in pieces {
            let bytes = kept_bytes.entry(piece.blob).or_insert(Some(0_usize));
            *bytes = bytes.filter(|_| is_kept).map(|sum| sum.saturating_add(piece.length as usize));
        }
        Self(kept_bytes)
    }

    pub fn has(&self, piece: &Piece) -> bool {
        self.0.get(&piece.blob).copied().flatten().is_some_and(|bytes| bytes >= LARGE_BYTES)
    }
}
