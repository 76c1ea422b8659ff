//! Reads what the first format stored differently. Such a segment is searched as it is, until a
//! writer builds it again.

use super::{
    StoredDocument,
    attachments::{Attachments, GROUP_BYTES, Slice},
    dictionary::Dictionary,
    header::{DocumentEntry, Header, document_key},
    names::path_keys,
    words::Words,
};
use crate::{
    Result,
    sort::Order,
    storage::{BlobId, Layout, Piece, Weighed, decode},
};
use serde::Deserialize;

#[derive(Deserialize)]
struct FirstHeader {
    documents: Vec<DocumentEntry>,
    lengths: Vec<u16>,
    /// Postings, positions and words.
    dictionaries: [Vec<(String, BlobId)>; 3],
    pages: Vec<(u32, BlobId)>,
    names: BlobId,
    attachments: Vec<BlobId>,
}

pub fn header(id: BlobId, bytes: &[u8]) -> Result<Header> {
    fn pieces<Key>(blobs: Vec<(Key, BlobId)>) -> Vec<(Key, Piece)> {
        blobs.into_iter().map(|(key, id)| (key, Piece::whole(id))).collect()
    }
    let mut first: FirstHeader = decode(id, bytes)?;
    let [postings, positions, all] = first.dictionaries.map(|shards| Dictionary(pieces(shards)));
    first.attachments.order();
    Ok(Header {
        analyser: 1,
        layout: Layout::Packed,
        documents: first.documents,
        lengths: first.lengths,
        postings,
        positions,
        words: Words { all, common: Dictionary::default() },
        pages: pieces(first.pages),
        names: Vec::new(),
        text_keys: Piece::whole(first.names),
        attachments: first.attachments,
        is_first_format: true,
    })
}

pub fn catalog(id: BlobId, bytes: &[u8]) -> Result<Vec<(StoredDocument, Attachments)>> {
    type FirstCatalog = (Vec<(StoredDocument, Attachments<u32>)>, Vec<BlobId>, bool);
    // To the last byte, since a repair tries every blob for a catalog.
    let Ok(((records, blobs, _is_spare), [])) = postcard::take_from_bytes::<FirstCatalog>(bytes)
    else {
        return Err(id.damaged());
    };
    let piece = |slice: &Slice<u32>| {
        // A slice that makes no sense fails when it is read, against the catalog's own name.
        let blob = blobs.get(slice.piece as usize).copied().unwrap_or(id);
        let is_alone = slice.length as usize >= GROUP_BYTES;
        Piece { length: if is_alone { slice.length } else { 0 }, ..Piece::whole(blob) }
    };
    Ok(records.into_iter().map(|(info, own)| (info, own.resolved([&piece; 2]))).collect())
}

#[derive(Deserialize)]
pub struct Names {
    /// For each document.
    pub sources: Vec<String>,
    /// For each chunk.
    pub ids: Vec<u64>,
    pub text_keys: Vec<u64>,
}

impl Weighed for Names {
    fn bytes(&self) -> usize {
        let sources = self.sources.iter().map(|source| size_of::<String>() + source.len());
        sources.sum::<usize>() + self.ids.bytes() + self.text_keys.bytes()
    }
}

impl Names {
    /// The hash of each key of each path, with the document's number, in order.
    pub fn documents_by_key(&self) -> Vec<(u64, u32)> {
        let mut pairs = Vec::new();
        for (source, number) in self.sources.iter().zip(0..) {
            pairs.extend(path_keys(source).iter().map(|key| (document_key(key), number)));
        }
        pairs.order();
        pairs.dedup();
        pairs
    }
}
