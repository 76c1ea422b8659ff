//! Chunks as they are stored, in small pages. Each is complete, so a hit costs one read.

use super::{
    MoreDetails, StoredDocument,
    header::hash,
    numbers::{push_bytes, take_bytes},
};
use crate::{
    Block, Place, Result,
    chunk::{Chunk, chunk_by},
    site_module::IS_SITE_MODULE,
    storage::{BlobId, Layout, NewBlobs, PackWriter, Piece, encode},
    text::{Language, links::without_addresses},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A site's visitor downloads a page for each hit, and a shard for each word, so both are small.
pub(super) const PAGE_BYTES: usize = 8 << 10;
/// Every chunk repeats the title, so a runaway one is cut.
const MAX_TITLE_BYTES: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredChunk {
    pub id: u64,
    pub source: String,
    pub title: String,
    pub url: Option<String>,
    pub date: Option<String>,
    pub headings: Vec<String>,
    pub place: Place,
    pub lead: u32,
    pub start: u32,
    pub end: u32,
    pub note: Option<String>,
    pub text: String,
    /// See [`impacts`](super::impacts). They follow the other fields, and are mostly none.
    #[serde(skip)]
    pub impacts: Vec<u8>,
}

impl StoredChunk {
    /// The document's chunks, cut in the way that its details name.
    pub fn all_of(info: &StoredDocument, blocks: &[Block]) -> Vec<Self> {
        let chunking = MoreDetails::of(info).chunking.unwrap_or_default();
        let chunks = chunk_by(blocks, chunking, Language::from_tag(&info.language));
        let store = |Chunk { headings, place, text, lead, start, end }| {
            let (id, source, title, url, date, note, impacts) = Default::default();
            Self {
                id,
                source,
                title,
                url,
                date,
                headings,
                place,
                lead,
                start,
                end,
                note,
                text,
                impacts,
            }
        };
        let mut chunks = Vec::from_iter(chunks.into_iter().map(store));
        Self::label(&mut chunks, info);
        chunks
    }

    /// Gives all of a document's chunks its details, and the ids that follow from its path.
    pub fn label(chunks: &mut [Self], info: &StoredDocument) {
        let mut seen = FxHashMap::<u64, u32>::default();
        for chunk in chunks {
            let content = hash(&[
                info.source.as_bytes(),
                chunk.headings.join("\n").as_bytes(),
                chunk.text.as_bytes(),
            ]);
            let occurrence = seen.entry(content).and_modify(|count| *count += 1).or_default();
            chunk.id = hash(&[&content.to_le_bytes(), &occurrence.to_le_bytes()]);
            chunk.title = info.title[..info.title.floor_char_boundary(MAX_TITLE_BYTES)].to_owned();
            (chunk.source, chunk.url, chunk.date) =
                (info.source.clone(), info.url.clone(), info.date.clone());
        }
    }

    /// What is indexed: the title, the headings, any note, and the text.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        in_context(&self.title, &self.headings, self.note.as_deref(), &self.text)
    }

    pub fn text_to_embed(&self) -> String {
        without_addresses(&self.joined_fields()).into_owned()
    }

    /// With the addresses, as earlier versions embedded them, so that their vectors are kept.
    pub fn text_key(&self) -> u64 {
        hash(&[self.joined_fields().as_bytes()])
    }

    fn joined_fields(&self) -> String {
        self.fields().collect::<Vec<_>>().join("\n")
    }

    pub fn id_text(id: u64) -> String {
        format!("{id:016x}")
    }
}

/// The fields that are indexed and embedded, without the empty ones or a heading that is the title.
pub fn in_context<'a>(
    title: &'a str,
    headings: &'a [String],
    note: Option<&'a str>,
    text: &'a str,
) -> impl Iterator<Item = &'a str> {
    let headings = headings.iter().map(String::as_str).filter(move |&heading| heading != title);
    [title].into_iter().chain(headings).chain(note).chain([text]).filter(|field| !field.is_empty())
}

/// Each chunk of a page, encoded.
pub fn entries(mut page: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || take_bytes(&mut page))
}

/// The `index`th chunk of a page.
pub fn read(id: BlobId, page: &[u8], index: u32) -> Result<StoredChunk> {
    let entry = entries(page).nth(index as usize).ok_or_else(|| id.damaged())?;
    let (mut chunk, rest): (StoredChunk, _) =
        postcard::take_from_bytes(entry).map_err(|_| id.damaged())?;
    if !IS_SITE_MODULE {
        chunk.impacts = rest.to_vec();
    }
    Ok(chunk)
}

pub struct PageWriter {
    pack: PackWriter,
    firsts: Vec<u32>,
    open: Vec<u8>,
    next: u32,
}

impl PageWriter {
    pub fn new(layout: Layout) -> Self {
        Self { pack: PackWriter::new(layout), firsts: Vec::new(), open: Vec::new(), next: 0 }
    }

    pub fn push(&mut self, chunk: &StoredChunk, out: &mut NewBlobs) {
        let mut bytes = encode(chunk);
        bytes.extend(&chunk.impacts);
        self.push_encoded(&bytes, out);
    }

    pub fn push_encoded(&mut self, chunk: &[u8], out: &mut NewBlobs) {
        if self.open.is_empty() {
            self.firsts.push(self.next);
        }
        push_bytes(&mut self.open, chunk);
        self.next += 1;
        if self.open.len() >= PAGE_BYTES {
            self.close(out);
        }
    }

    /// Makes way for a finished page of so many chunks, which the caller then gives to the pack.
    pub fn take_page(&mut self, chunks: u32, out: &mut NewBlobs) -> &mut PackWriter {
        self.close(out);
        self.firsts.push(self.next);
        self.next += chunks;
        &mut self.pack
    }

    fn close(&mut self, out: &mut NewBlobs) {
        if !self.open.is_empty() {
            self.pack.push_deflated(&self.open, out);
            self.open.clear();
        }
    }

    /// Each page, with the number of its first chunk.
    pub fn finish(mut self, out: &mut NewBlobs) -> Vec<(u32, Piece)> {
        self.close(out);
        self.firsts.into_iter().zip(self.pack.finish(out)).collect()
    }
}
