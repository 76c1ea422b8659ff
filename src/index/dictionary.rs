//! A sorted map from text to bytes, cut into small blobs so that a lookup fetches one.

use crate::{
    Result,
    storage::{BlobId, Blobs, NewBlobs},
};
use serde::{Deserialize, Serialize};

const SHARD_BYTES: usize = 12 << 10;

/// Each shard with its lowest possible key. A shard is a run of (key, value) pairs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dictionary(Vec<(String, BlobId)>);

impl Dictionary {
    pub fn blobs(&self) -> impl Iterator<Item = BlobId> {
        self.0.iter().map(|(_, id)| *id)
    }

    fn position(&self, key: &str) -> usize {
        self.0.partition_point(|(first, _)| first.as_str() <= key).saturating_sub(1)
    }

    pub fn shard_of(&self, key: &str) -> Option<BlobId> {
        self.0.get(self.position(key)).map(|(_, id)| *id)
    }

    /// Visits every entry whose key starts with `prefix`.
    pub async fn scan(
        &self,
        blobs: &Blobs,
        prefix: &str,
        visit: &mut dyn FnMut(&str, &[u8]),
    ) -> Result<()> {
        // No key has the last character.
        let end = [prefix, "\u{10ffff}"].concat();
        let mut visit_all = |key: &str, value: &[u8]| {
            visit(key, value);
            Some(())
        };
        self.between(blobs, prefix, &end, &mut visit_all).await
    }

    /// Visits the entries from `start` up to `end`. `visit` gives `None` for a malformed one.
    pub(crate) async fn between(
        &self,
        blobs: &Blobs,
        start: &str,
        end: &str,
        visit: &mut dyn FnMut(&str, &[u8]) -> Option<()>,
    ) -> Result<()> {
        let shards = self.0.get(self.position(start)..=self.position(end)).unwrap_or_default();
        let ids: Vec<BlobId> = shards.iter().map(|(_, id)| *id).collect();
        blobs.prefetch(ids.clone()).await?;
        for id in ids {
            let shard = blobs.cached(id).await?;
            let mut rest = &shard[..];
            while !rest.is_empty() {
                let (key, value) = take_entry(&mut rest).ok_or_else(|| id.damaged())?;
                if precedes(key, start.as_bytes()) {
                    continue;
                } else if key >= end.as_bytes() {
                    break;
                }
                let visited = str::from_utf8(key).ok().and_then(|key| visit(key, value));
                visited.ok_or_else(|| id.damaged())?;
            }
        }
        Ok(())
    }
}

/// `a < b`. Keys differ within a few bytes, where a call to `memcmp` costs more than it saves.
#[inline]
fn precedes(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).find(|(a, b)| a != b).map_or(a.len() < b.len(), |(a, b)| a < b)
}

fn take_entry<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    Some((take_bytes(bytes)?, take_bytes(bytes)?))
}

#[derive(Default)]
pub struct DictionaryWriter {
    shards: Vec<(String, BlobId)>,
    first: String,
    last: String,
    open: Vec<u8>,
}

impl DictionaryWriter {
    /// Keys must rise.
    pub fn push(&mut self, key: &str, value: &[u8], out: &mut NewBlobs) {
        // Closing before a large value keeps a rare word from costing a common word's download.
        if self.open.len() + value.len() > SHARD_BYTES && !self.open.is_empty() {
            self.close(out);
            let shared = key.bytes().zip(self.last.bytes()).take_while(|(a, b)| a == b).count();
            self.first = key[..key.ceil_char_boundary(shared + 1)].to_owned();
        }
        key.clone_into(&mut self.last);
        push_bytes(&mut self.open, key.as_bytes());
        push_bytes(&mut self.open, value);
    }

    fn close(&mut self, out: &mut NewBlobs) {
        self.shards.push((std::mem::take(&mut self.first), out.add(self.open.clone())));
        self.open.clear();
    }

    pub fn finish(mut self, out: &mut NewBlobs) -> Dictionary {
        if !self.open.is_empty() {
            self.close(out);
        }
        Dictionary(self.shards)
    }
}

/// LEB128, as postcard writes it; spelled out because decoding postings is the hottest loop.
pub fn push_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

pub fn push_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    push_number(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

pub fn take_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take_number(bytes)? as usize;
    bytes.split_off(..length)
}
