//! The headers that a site's search box reads in place of the whole ones, since every visitor
//! downloads them. They lack what only the engine needs, and name pages through directories.

use super::{DocumentEntry, Segment, document_key, header::Header};
use crate::storage::{BlobId, NewBlobs, Piece, encode, encode_deflated};

/// A directory costs a request, so a list of up to so many pages stays in the header.
const MOST_LISTED: usize = 400;
const PAGES_A_DIRECTORY: usize = 24;

/// Stands in for a [`document_key`], whose hash a site's module has no room for.
pub fn search_box_key(source: &str) -> u64 {
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    source.bytes().fold(0xcbf2_9ce4_8422_2325, fnv)
}

impl Segment {
    /// Only the documents with these `sources` have a key there, and can be found by their paths.
    pub fn write_for_search_box(&self, sources: &[&str], out: &mut NewBlobs) -> BlobId {
        let whole = &self.fixed.header;
        let mut documents =
            Vec::from_iter(whole.documents.iter().map(|own| DocumentEntry { key: 0, ..*own }));
        for source in sources {
            self.find(document_key(source))
                .inspect(|&at| documents[at as usize].key = search_box_key(source));
        }
        // It is told from a page by not being deflated.
        let directory = |pages: &[(u32, Piece)]| (pages[0].0, Piece::whole(out.add(encode(pages))));
        let pages = match whole.pages.len() > MOST_LISTED {
            true => whole.pages.chunks(PAGES_A_DIRECTORY).map(directory).collect(),
            false => whole.pages.clone(),
        };

        let header = Header {
            documents,
            pages,
            names: Vec::new(),
            attachments: Vec::new(),
            ..whole.clone()
        };
        out.add(encode_deflated(&header))
    }
}
