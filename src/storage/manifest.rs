//! The one mutable value of a library: which blobs make it up now.

use super::{BlobId, Curation, StorageError, encode};
use crate::{Error, Result, host::Model, site_module::IS_SITE_MODULE, text::ANALYSER_VERSION};
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u8 = 2;
const MAGIC: &[u8] = b"citelet";
/// Stands in for the manifest while a library is imported or deleted. It says that there is no
/// library, and that any blobs are leftovers; with no manifest at all, they might be precious.
pub const VACANT: &[u8] = b"citelet\0";
/// JavaScript counts no further.
const MAX_GENERATION: u64 = 1 << 53;
/// Far more than merging ever leaves.
const MAX_SEGMENTS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest<Segment = SegmentEntry> {
    /// The latest that has written to the library. Each segment's header has its own.
    pub analyser: u32,
    /// Rises with every commit, from 1.
    pub generation: u64,
    /// The model whose vectors are searched.
    #[cfg_attr(site_module, serde(deserialize_with = "absent"))]
    pub model: Option<Model>,
    /// The model that takes over once every chunk has its vector.
    #[cfg_attr(site_module, serde(deserialize_with = "absent"))]
    pub next_model: Option<Model>,
    pub segments: Vec<Segment>,
    /// These are stored after the rest, in pairs, as far as there are any.
    #[serde(skip)]
    pub word_vectors: Option<BlobId>,
    #[serde(skip)]
    pub sparse_model: Option<SparseModel>,
    #[serde(skip)]
    pub notes: Vec<NotePage>,
    /// For the model that writes from this library.
    #[serde(skip)]
    pub instructions: String,
    #[serde(skip)]
    pub curation: Curation,
    /// In a shared store, it rises when a sweep begins and when it ends, so it is odd during one.
    #[serde(skip)]
    pub sweeps: u64,
}

/// For what a search box's manifest never has. Its module then needs no code to read that.
#[cfg(site_module)]
fn absent<'a, T: Default, D: serde::Deserializer<'a>>(from: D) -> Result<T, D::Error> {
    u8::deserialize(from).map(|_| T::default())
}

/// Some of the user's notes, and a second copy of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotePage {
    pub id: BlobId,
    pub spare: BlobId,
    pub count: u32,
}

/// A learned sparse model, whose impacts are searched beside keywords and vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SparseModel {
    pub id: String,
    pub query_side: QuerySide,
}

/// What gives a query its terms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum QuerySide {
    /// The model has not been loaded yet.
    Unknown,
    Model,
    /// The model reads only documents. This blob has each token's weight.
    Vocabulary(BlobId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentEntry {
    pub header: BlobId,
    /// Apart from the header, so that a change of tags rewrites one page and nothing else.
    pub catalog: Vec<CatalogPage>,
    /// The numbers of documents that are hidden until the segment is rewritten without them.
    pub deleted: Vec<u32>,
    /// Whether one of those was removed, and not only replaced. The rewrite then cannot wait.
    pub must_purge: bool,
    #[cfg_attr(site_module, serde(deserialize_with = "absent"))]
    pub vectors: Vec<BatchEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CatalogPage {
    /// The number of its first document.
    pub first: u32,
    pub id: BlobId,
    /// A second copy, for repairs: nothing else says where each document's file lies.
    pub spare: BlobId,
    /// If not, a search need not read the page for its hits.
    pub may_have_metadata: bool,
}

/// Vectors for some of a segment's chunks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchEntry {
    pub model: String,
    pub count: u32,
    /// Which chunks; apart from the values, so that finding unembedded chunks reads little.
    pub chunks: BlobId,
    /// The vectors, or if there are `packs`, their one-bit codes.
    pub values: BlobId,
    pub graph: Option<BlobId>,
    /// Where the vectors of a coded batch lie, in pages.
    pub packs: Vec<BlobId>,
}

/// The first format's entries, by position: a header, a catalog, its spare, deletions and batches.
type FirstSegment = (BlobId, BlobId, BlobId, Vec<u32>, Vec<FirstBatch>);
type FirstBatch = (String, u32, BlobId, BlobId, Option<BlobId>);

impl From<Manifest<FirstSegment>> for Manifest {
    fn from(first: Manifest<FirstSegment>) -> Self {
        let batch = |(model, count, chunks, values, graph)| BatchEntry {
            model,
            count,
            chunks,
            values,
            graph,
            packs: Vec::new(),
        };
        let segment = |(header, id, spare, deleted, batches): FirstSegment| SegmentEntry {
            header,
            catalog: vec![CatalogPage { spare, ..CatalogPage::unread(0, id) }],
            must_purge: !deleted.is_empty(),
            deleted,
            vectors: batches.into_iter().map(batch).collect(),
        };
        let Manifest { analyser, generation, model, next_model, segments, .. } = first;
        let segments = segments.into_iter().map(segment).collect();
        Self { analyser, generation, model, next_model, segments, ..Self::default() }
    }
}

impl CatalogPage {
    /// For a page of which nothing more is known.
    pub fn unread(first: u32, id: BlobId) -> Self {
        Self { first, id, spare: id, may_have_metadata: true }
    }
}

impl BatchEntry {
    pub fn blob_ids(&self) -> impl Iterator<Item = BlobId> {
        [self.chunks, self.values].into_iter().chain(self.graph).chain(self.packs.iter().copied())
    }
}

pub fn too_new() -> Error {
    StorageError::TooNew.into()
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            analyser: ANALYSER_VERSION,
            generation: 0,
            model: None,
            next_model: None,
            segments: Vec::new(),
            word_vectors: None,
            sparse_model: None,
            notes: Vec::new(),
            instructions: String::new(),
            curation: Curation::default(),
            sweeps: 0,
        }
    }
}

impl Manifest {
    /// The model that new vectors are made with.
    pub fn target_model(&self) -> Option<&Model> {
        self.next_model.as_ref().or(self.model.as_ref())
    }

    pub fn is_being_swept(&self) -> bool {
        self.sweeps % 2 == 1
    }

    /// The blobs that it names outside its segments and its word vectors.
    pub fn loose_blobs(&self) -> impl Iterator<Item = BlobId> {
        self.notes.iter().flat_map(|page| [page.id, page.spare]).chain(self.vocabulary())
    }

    pub fn vocabulary(&self) -> Option<BlobId> {
        match self.sparse_model.as_ref()?.query_side {
            QuerySide::Vocabulary(id) => Some(id),
            _ => None,
        }
    }

    /// The magic word, the format's version, a checksum and the content.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut content = encode(self);
        let pairs = [
            encode(&(self.word_vectors, &self.sparse_model)),
            encode(&(&self.notes, &self.instructions)),
            encode(&(&self.curation, self.sweeps)),
        ];
        // What is absent or empty is encoded as zeros.
        let last = pairs.iter().rposition(|pair| pair.iter().any(|&byte| byte != 0));
        content.extend(pairs[..last.map_or(0, |last| last + 1)].concat());
        [MAGIC, &[FORMAT_VERSION], &BlobId::of(&content).0, &content].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::from(StorageError::ManifestDamaged);
        if bytes == VACANT {
            return Ok(Self::default());
        }
        let Some([version, rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(StorageError::NotALibrary.into());
        };
        if *version > FORMAT_VERSION {
            return Err(too_new());
        }
        let (checksum, content) = rest.split_first_chunk().ok_or_else(damaged)?;
        let manifest = match *version {
            _ if BlobId(*checksum).verify(content).is_err() => return Err(damaged()),
            FORMAT_VERSION => Self::from_content(content),
            1 if !IS_SITE_MODULE => {
                postcard::from_bytes::<Manifest<FirstSegment>>(content).map(Self::from)
            }
            _ => return Err(damaged()),
        };
        let manifest: Self = manifest.map_err(|_| damaged())?;
        if manifest.analyser > ANALYSER_VERSION {
            return Err(too_new());
        }
        if manifest.is_sound() { Ok(manifest) } else { Err(damaged()) }
    }

    fn from_content(content: &[u8]) -> postcard::Result<Self> {
        let (mut manifest, rest) = postcard::take_from_bytes::<Self>(content)?;
        if IS_SITE_MODULE {
            manifest.word_vectors =
                rest.strip_prefix(&[1]).and_then(<[u8]>::first_chunk).copied().map(BlobId);
        } else {
            manifest.read_pairs(rest)?;
        }
        Ok(manifest)
    }

    fn read_pairs(&mut self, mut rest: &[u8]) -> postcard::Result<()> {
        if !rest.is_empty() {
            ((self.word_vectors, self.sparse_model), rest) = postcard::take_from_bytes(rest)?;
        }
        if !rest.is_empty() {
            ((self.notes, self.instructions), rest) = postcard::take_from_bytes(rest)?;
        }
        if !rest.is_empty() {
            (self.curation, self.sweeps) = postcard::from_bytes(rest)?;
        }
        Ok(())
    }

    /// For a site's search, where [`Self::from_bytes`] leaves it out to stay small.
    pub fn curation_in(stored: &[u8]) -> Option<Curation> {
        let content = stored.get(MAGIC.len() + 1 + size_of::<BlobId>()..)?;
        let (mut manifest, rest) = postcard::take_from_bytes::<Self>(content).ok()?;
        manifest.read_pairs(rest).ok()?;
        Some(manifest.curation)
    }

    fn has_distinct_notes(&self) -> bool {
        let ids = rustc_hash::FxHashSet::from_iter(self.notes.iter().map(|page| page.id));
        ids.len() == self.notes.len()
    }

    /// Anyone can compute a checksum. A segment named many times would be loaded as often.
    fn is_sound(&self) -> bool {
        // No set, since the search module has no room for one more, and segments are few.
        let is_new = |at: usize, header| self.segments[..at].iter().all(|old| old.header != header);
        (1..MAX_GENERATION).contains(&self.generation)
            && self.segments.len() <= MAX_SEGMENTS
            && (IS_SITE_MODULE || (self.has_distinct_notes() && self.sweeps < MAX_GENERATION))
            && self.segments.iter().enumerate().all(|(at, segment)| {
                is_new(at, segment.header)
                    && segment.deleted.is_sorted_by(|a, b| a < b)
                    && segment.catalog.is_sorted_by(|a, b| a.first < b.first)
            })
    }
}
