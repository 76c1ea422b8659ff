//! Compression, in zlib's format, which browsers can inflate themselves.

use super::encode;
use crate::site_module::IS_SITE_MODULE;
use flate2::{Compression, bufread::ZlibDecoder, read::ZlibEncoder};
use serde::Serialize;
use std::io::Read;

/// A judgement between the time of indexing and the size of a library.
const LEVEL: u32 = 4;
/// More is stored as it is, so that a small forged stream cannot claim all memory.
pub(super) const MAX_INFLATED_BYTES: usize = 256 << 20;

pub(super) fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::with_capacity(bytes.len() / 2);
    let read = ZlibEncoder::new(bytes, Compression::new(LEVEL)).read_to_end(&mut deflated);
    read.expect("memory can be read");
    deflated
}

pub(super) fn inflate(deflated: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(deflated.len() * 3);
    ZlibDecoder::new(deflated).take(MAX_INFLATED_BYTES as u64).read_to_end(&mut bytes).ok()?;
    bytes.shrink_to_fit();
    Some(bytes)
}

/// A header or a catalog: a zero, and the deflated value.
pub fn encode_deflated<T: Serialize>(value: &T) -> Vec<u8> {
    [&[0], &deflate(&encode(value))[..]].concat()
}

/// In the first format, a header or a catalog begins with a count of documents, which is never zero.
pub fn is_first_format(bytes: &[u8]) -> bool {
    !IS_SITE_MODULE && bytes.first() != Some(&0)
}
