//! A sorted map from text to bytes, cut into small shards so that a lookup reads one.

use super::numbers::{push_bytes, push_number, take_bytes, take_number};
use crate::{
    Result,
    storage::{BlobId, Blobs, Layout, NewBlobs, PackWriter, Piece, is_first_format},
};
use serde::{Deserialize, Serialize};
use std::{collections::VecDeque, ops::Range};

const SHARD_BYTES: usize = 12 << 10;
/// How many shards a pass over all entries reads at a time.
const READ_AHEAD: usize = 32;
/// No key has the last character, so it ends the range of the keys with some prefix.
pub const LAST: &str = "\u{10ffff}";

/// Each shard with its lowest possible key. A shard is a run of entries, each of which is the
/// number of bytes that its key shares with the one before, the rest of the key, and the value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dictionary(pub(super) Vec<(String, Piece)>);

/// Gives `None` for a malformed entry.
pub type Visitor<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Option<()>;

impl Dictionary {
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        self.0.iter().map(|(_, piece)| *piece)
    }

    /// The numbers of the shards that may have keys from `start` up to `end`.
    pub fn span(&self, start: &str, end: &str) -> Range<usize> {
        let first = self.0.partition_point(|(lowest, _)| &**lowest <= start).saturating_sub(1);
        first..first + self.0[first..].partition_point(|(lowest, _)| &**lowest < end)
    }

    pub fn shards(&self, start: &str, end: &str) -> Vec<Piece> {
        self.0[self.span(start, end)].iter().map(|(_, piece)| *piece).collect()
    }

    /// Visits the entries from `start` up to `end`.
    pub async fn between(
        &self,
        blobs: &Blobs,
        start: &str,
        end: &str,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let pieces = self.shards(start, end);
        for (piece, shard) in pieces.iter().zip(blobs.cached(&pieces).await?) {
            visit_shard(&shard, start.as_bytes(), end.as_bytes(), visit)
                .ok_or_else(|| piece.blob.damaged())?;
        }
        Ok(())
    }
}

fn visit_shard(mut shard: &[u8], start: &[u8], end: &[u8], visit: Visitor) -> Option<()> {
    // In the first format, keys are whole.
    let has_whole_keys = is_first_format(shard);
    // Until `start` is reached: how many bytes of it the last key had.
    let (mut key, mut matched) = (start.to_vec(), Some(0));
    while !shard.is_empty() {
        let shared = if has_whole_keys { 0 } else { take_number(&mut shard)? as usize };
        let (rest, value) = (take_bytes(&mut shard)?, take_bytes(&mut shard)?);
        if let Some(matched) = &mut matched {
            // Such a key differs from `start` where the one before did, so it need not be built.
            if shared > *matched {
                continue;
            }
            let same = shared_length(rest, &start[shared..]);
            *matched = shared + same;
            if rest.get(same) < start.get(*matched) {
                continue;
            }
        }
        matched = None;
        key.truncate(shared);
        key.extend_from_slice(rest);
        if &key[..] >= end {
            break;
        }
        visit(str::from_utf8(&key).ok()?, value)?;
    }
    Some(())
}

#[inline]
fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Passes over all entries of a dictionary of the current format, past the cache.
pub struct Entries<'a> {
    blobs: &'a Blobs,
    unread: &'a [(String, Piece)],
    /// The first has the entry that the pass is at.
    shards: VecDeque<(BlobId, Vec<u8>)>,
    key: Option<String>,
    value: Range<usize>,
}

impl<'a> Entries<'a> {
    pub async fn of(dictionary: &'a Dictionary, blobs: &'a Blobs) -> Result<Self> {
        let shards = VecDeque::new();
        let mut entries = Self { blobs, unread: &dictionary.0, shards, key: None, value: 0..0 };
        entries.advance().await?;
        Ok(entries)
    }

    /// `None` at the end.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// With the blob that it comes from.
    pub fn value(&self) -> (BlobId, &[u8]) {
        (self.shards[0].0, &self.shards[0].1[self.value.clone()])
    }

    pub async fn advance(&mut self) -> Result<()> {
        if self.shards.front().is_some_and(|(_, shard)| self.value.end == shard.len()) {
            self.shards.pop_front();
            self.value = 0..0;
        }
        if self.shards.is_empty() {
            let next = self.unread.split_off(..READ_AHEAD.min(self.unread.len()));
            let pieces = Vec::from_iter(next.unwrap_or_default().iter().map(|(_, piece)| *piece));
            let contents = self.blobs.contents(&pieces).await?;
            self.shards.extend(pieces.iter().map(|piece| piece.blob).zip(contents));
        }
        let mut key = self.key.take().unwrap_or_default().into_bytes();
        let Some((id, shard)) = self.shards.front() else { return Ok(()) };
        let mut rest = &shard[self.value.end..];
        let take = || {
            let shared = take_number(&mut rest)? as usize;
            let (own, value) = (take_bytes(&mut rest)?, take_bytes(&mut rest)?);
            key.drain(shared.min(key.len())..).lt(own.iter().copied()).then_some(())?;
            key.extend_from_slice(own);
            Some((String::from_utf8(key).ok()?, value.len()))
        };
        let (key, length) = take().ok_or_else(|| id.damaged())?;
        let end = shard.len() - rest.len();
        (self.key, self.value) = (Some(key), end - length..end);
        Ok(())
    }
}

pub struct DictionaryWriter {
    pack: PackWriter,
    lowest_keys: Vec<String>,
    last: String,
    open: Vec<u8>,
}

impl DictionaryWriter {
    pub fn new(layout: Layout) -> Self {
        let lowest_keys = vec![String::new()];
        Self { pack: PackWriter::new(layout), lowest_keys, last: String::new(), open: Vec::new() }
    }

    /// Keys must rise.
    pub fn push(&mut self, key: &str, value: &[u8], out: &mut NewBlobs) {
        let mut shared = shared_length(key.as_bytes(), self.last.as_bytes());
        // Closing before a large value keeps a rare word from costing a common word's download.
        if self.open.len() + value.len() > SHARD_BYTES && !self.open.is_empty() {
            self.close(out);
            self.lowest_keys.push(key[..key.ceil_char_boundary(shared + 1)].to_owned());
            shared = 0;
        }
        key.clone_into(&mut self.last);
        push_number(&mut self.open, shared as u32);
        push_bytes(&mut self.open, &key.as_bytes()[shared..]);
        push_bytes(&mut self.open, value);
    }

    fn close(&mut self, out: &mut NewBlobs) {
        self.pack.push_deflated_if_hosted(&self.open, out);
        self.open.clear();
    }

    pub fn finish(mut self, out: &mut NewBlobs) -> Dictionary {
        if !self.open.is_empty() {
            self.close(out);
        }
        Dictionary(self.lowest_keys.into_iter().zip(self.pack.finish(out)).collect())
    }
}
