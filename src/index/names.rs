//! What lets a trace name chunks, and a vector find its chunks, without reading their text.

use super::{
    header::DocumentEntry,
    numbers::{push_bytes, take_bytes},
};
use crate::{
    storage::{Layout, NewBlobs, PackWriter, Piece, Weighed},
    text::name_keys,
};

/// A page of names has the ids of so many chunks, and then the paths of their documents.
pub const CHUNKS_A_PAGE: u32 = 1024;

/// For each chunk, its id and the hash of the text that is embedded.
#[derive(Default)]
pub struct Hashes {
    pub ids: Vec<u64>,
    pub text_keys: Vec<u64>,
}

fn bytes_of(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// The first `count` numbers, if there are that many.
pub fn numbers_in(bytes: &[u8], count: u32) -> Option<Vec<u64>> {
    let numbers = bytes.as_chunks().0.get(..count as usize)?;
    Some(numbers.iter().copied().map(u64::from_le_bytes).collect())
}

impl Hashes {
    /// Returns the pages of names, and the text keys.
    pub fn write<'a>(
        &self,
        documents: impl Iterator<Item = (&'a DocumentEntry, &'a str)>,
        layout: Layout,
        out: &mut NewBlobs,
    ) -> (Vec<Piece>, Piece) {
        let mut pages = Vec::from_iter(self.ids.chunks(CHUNKS_A_PAGE as usize).map(bytes_of));
        let mut start = 0;
        for (document, source) in documents {
            let own = start / CHUNKS_A_PAGE..=(start + document.chunks - 1) / CHUNKS_A_PAGE;
            own.for_each(|page| push_bytes(&mut pages[page as usize], source.as_bytes()));
            start += document.chunks;
        }
        let [mut names, mut keys] = [layout; 2].map(PackWriter::new);
        pages.iter().for_each(|page| names.push_deflated_if_hosted(page, out));
        keys.push(&bytes_of(&self.text_keys), out);
        (names.finish(out), keys.finish(out)[0])
    }
}

/// In a page of so many `chunks`, the id of one, and the path of one of its documents.
pub fn read(page: &[u8], chunks: u32, chunk: u32, document: u32) -> Option<(u64, String)> {
    let (ids, mut sources) = page.split_at_checked(8 * chunks as usize)?;
    let source = std::iter::from_fn(|| take_bytes(&mut sources)).nth(document as usize)?;
    let id = u64::from_le_bytes(ids.as_chunks().0[chunk as usize]);
    Some((id, str::from_utf8(source).ok()?.to_owned()))
}

/// A path's [keys](name_keys), and its extension with the dot. An id with none names no file.
pub fn path_keys(source: &str) -> Vec<String> {
    let Some((path, extension)) = source.rsplit_once('.') else { return Vec::new() };
    let keys = name_keys(path).into_iter().map(|key| key.text);
    keys.chain([format!(".{}", extension.to_lowercase())]).collect()
}

pub struct TextKeys {
    /// By chunk.
    pub keys: Vec<u64>,
    chunks_by_key: Vec<u32>,
}

impl TextKeys {
    pub fn new(keys: Vec<u64>) -> Self {
        let mut chunks_by_key = Vec::from_iter(0..keys.len() as u32);
        chunks_by_key.sort_unstable_by_key(|&chunk| (keys[chunk as usize], chunk));
        Self { keys, chunks_by_key }
    }

    /// The chunks, deleted ones too, whose text has this key.
    pub fn chunks_with(&self, key: u64) -> impl Iterator<Item = u32> {
        let key_of = |chunk: &u32| self.keys[*chunk as usize];
        let first = self.chunks_by_key.partition_point(|chunk| key_of(chunk) < key);
        self.chunks_by_key[first..].iter().copied().take_while(move |chunk| key_of(chunk) == key)
    }
}

impl Weighed for TextKeys {
    fn bytes(&self) -> usize {
        self.keys.bytes() + self.chunks_by_key.bytes()
    }
}
