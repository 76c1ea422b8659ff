//! The stored form, and reading it.

use super::rounding::{DIMENSIONS, FINE_BYTES, Point, SIGN_BYTES, dot, take_fine};
use crate::{
    Result,
    index::{Snapshot, numbers::take_bytes},
    site_module::IS_SITE_MODULE,
    storage::{BlobId, Blobs, Piece, decode},
    text::{self, Language},
};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A list of all blobs would cost every visitor more than the few that they need.
pub(super) const IDS_A_DIRECTORY: usize = 48;
const ID_BYTES: usize = size_of::<BlobId>();
/// A scale in steps, which is 0 for a chunk with no vector, and the signs.
const CODE_BYTES: usize = 1 + SIGN_BYTES;

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    /// The headers of the library's segments, whose chunks are numbered in a row.
    pub segments: Vec<BlobId>,
    /// Of the chunks' points, which are stored without it.
    pub mean: Vec<u8>,
    /// The cosine with its nearest chunk that an unrelated word seldom exceeds.
    pub floor: f32,
    pub codes: BlobId,
    pub scale_step: f32,
    /// The first pages are shards of words, each with its point. The others have the chunks' points.
    pub word_pages: u32,
    pub chunks_a_page: u32,
    /// Each lists the ids of some pages.
    pub directories: Vec<BlobId>,
}

fn stem(word: &str) -> String {
    text::stem(word, Language::ENGLISH).into_owned()
}

/// The forms of a word share a page, where one may stand in for another.
pub(super) fn page_of(word: &str, pages: u32) -> u32 {
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    stem(word).bytes().fold(0x811c_9dc5, fnv) % pages.max(1)
}

fn piece(blob: BlobId) -> Piece {
    Piece { is_deflated: true, ..Piece::whole(blob) }
}

pub struct WordVectors<'a> {
    head: Head,
    blobs: &'a Blobs,
}

pub struct Codes {
    pub(super) rows: Rc<Vec<u8>>,
    pub(super) scale_step: f32,
}

impl Codes {
    fn row(&self, at: u32) -> Option<(f32, &[u8])> {
        let (steps, signs) = self.rows.chunks_exact(CODE_BYTES).nth(at as usize)?.split_first()?;
        (*steps > 0).then(|| (f32::from(*steps) * self.scale_step, signs))
    }

    pub fn has(&self, at: u32) -> bool {
        self.row(at).is_some()
    }

    /// Roughly the chunk's point.
    pub fn point(&self, at: u32) -> Point {
        let Some((scale, signs)) = self.row(at) else { return [0.0; DIMENSIONS] };
        std::array::from_fn(|bit| if signs[bit / 8] >> (bit % 8) & 1 == 1 { scale } else { -scale })
    }

    /// Roughly the query's product with each chunk.
    pub fn scan(&self, query: &Point) -> Vec<f32> {
        let mut tables = vec![[0.0; 256]; SIGN_BYTES];
        for (table, eight) in tables.iter_mut().zip(query.chunks(8)) {
            table[0] = -eight.iter().sum::<f32>();
            for byte in 1..256_usize {
                table[byte] =
                    table[byte & (byte - 1)] + 2.0 * eight[byte.trailing_zeros() as usize];
            }
        }
        let product = |row: &[u8]| {
            let parts = tables.iter().zip(&row[1..]).map(|(table, &byte)| table[usize::from(byte)]);
            parts.sum::<f32>() * f32::from(row[0]) * self.scale_step
        };
        self.rows.chunks_exact(CODE_BYTES).map(product).collect()
    }
}

impl<'a> WordVectors<'a> {
    pub async fn of(snapshot: &'a Snapshot) -> Result<Option<Self>> {
        let Some(id) = snapshot.manifest.word_vectors else { return Ok(None) };
        let head: Head = decode(id, &snapshot.blobs.cached_one(piece(id)).await?)?;
        // A search box has headers of its own, and its manifest is written with them.
        let fits = IS_SITE_MODULE
            || snapshot.segments.iter().map(|segment| &segment.entry.header).eq(&head.segments);
        Ok(fits.then_some(Self { head, blobs: &snapshot.blobs }))
    }

    /// What a chunk must score to be nearer to the query than chance. `share` is how much of the
    /// query's length in the model's space its unit vector here stands for.
    pub fn floor(&self, query: &Point, share: f32) -> f32 {
        let mean = take_fine(&mut &self.head.mean[..]);
        self.head.floor / share - mean.map_or(0.0, |mean| dot(query, &mean))
    }

    pub async fn codes(&self, chunks: u32) -> Result<Codes> {
        let Head { codes, scale_step, .. } = self.head;
        let rows = self.blobs.cached_one(piece(codes)).await?;
        let is_sound = rows.len() / CODE_BYTES == chunks as usize && scale_step.is_finite();
        if is_sound { Ok(Codes { rows, scale_step }) } else { Err(codes.damaged()) }
    }

    async fn pages(&self, numbers: Vec<u32>) -> Result<Vec<Rc<Vec<u8>>>> {
        let (damaged, mut pieces) = (|| self.head.codes.damaged(), Vec::new());
        for &number in &numbers {
            let directory = self.head.directories.get(number as usize / IDS_A_DIRECTORY);
            pieces.push(piece(*directory.ok_or_else(damaged)?));
        }
        let directories = self.blobs.cached(&pieces).await?;
        for ((own, directory), number) in pieces.iter_mut().zip(directories).zip(numbers) {
            let ids = directory.as_chunks::<ID_BYTES>().0;
            own.blob = BlobId(*ids.get(number as usize % IDS_A_DIRECTORY).ok_or_else(damaged)?);
        }
        self.blobs.cached(&pieces).await
    }

    /// For each folded word, its point or that of another form of it, and whether it is its own.
    pub async fn words(&self, words: &[&str]) -> Result<Vec<Option<(Point, bool)>>> {
        let numbers = words.iter().map(|word| page_of(word, self.head.word_pages)).collect();
        let mut all = Vec::new();
        for (&word, page) in words.iter().zip(self.pages(numbers).await?) {
            let (mut rest, mut found) = (&page[..], None);
            while let Some(Ok(own)) = take_bytes(&mut rest).map(str::from_utf8)
                && let Some(point) = take_fine(&mut rest)
            {
                if own == word || (found.is_none() && stem(own) == stem(word)) {
                    found = Some((point, own == word));
                }
            }
            all.push(found);
        }
        Ok(all)
    }

    /// The points of these chunks.
    pub async fn chunks(&self, chunks: &[u32]) -> Result<Vec<Point>> {
        let (first, size) = (self.head.word_pages, self.head.chunks_a_page.max(1));
        let numbers = chunks.iter().map(|at| first.saturating_add(at / size)).collect();
        let mut points = Vec::new();
        for (at, page) in chunks.iter().zip(self.pages(numbers).await?) {
            let mut rest = page.get((at % size) as usize * FINE_BYTES..).unwrap_or_default();
            points.push(take_fine(&mut rest).ok_or_else(|| self.head.codes.damaged())?);
        }
        Ok(points)
    }
}
