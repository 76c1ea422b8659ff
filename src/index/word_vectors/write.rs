use super::{
    basis::{Basis, add_to},
    rounding::{DIMENSIONS, Point, dot, push_fine, signs, to_unit_length},
    stored::{Codes, Head, IDS_A_DIRECTORY, page_of},
};
use crate::{
    index::{numbers::push_bytes, vectors::Vector},
    sort::Order,
    storage::{BlobId, Layout, NewBlobs, PackWriter, encode},
};
use std::rc::Rc;

/// A visitor downloads the codes of all: 1.6 MB at this size.
pub const MAX_CHUNKS: u32 = 1 << 16;
const SAMPLED_CHUNKS: usize = 4096;
/// Pages of about 3 KB and 1 KB. Some hosts limit the number of files, so those of chunks may grow.
const WORDS_A_PAGE: usize = 28;
const CHUNKS_A_PAGE: usize = 8;
const MAX_CHUNK_PAGES: usize = 1024;
/// A word's chunks count as if there were so many more that said nothing.
const PRIOR_CHUNKS: f32 = 2.0;
/// The floor is what this share of the words that the library lacks stay under.
const FLOOR_QUANTILE: f32 = 0.95;
const FLOOR_SAMPLE: usize = 1000;

/// Takes the chunks' vectors, and then the words'.
pub struct Writer {
    basis: Basis,
    mean: Point,
    /// Less their mean. A chunk with no vector has zeros.
    chunks: Vec<Point>,
    words: Vec<(String, Point)>,
    /// The indexes in `words` of those that no chunk has.
    foreign: Vec<usize>,
}

fn store(bytes: &[u8], out: &mut NewBlobs) -> BlobId {
    let mut pack = PackWriter::new(Layout::Hosted);
    pack.push_deflated(bytes, out);
    pack.finish(out)[0].blob
}

impl Writer {
    /// `vectors` has an entry for each chunk of the library, and at least one vector.
    pub fn new(vectors: &[Option<Vec<u8>>]) -> Self {
        let present = Vec::from_iter(vectors.iter().flatten());
        let mut less_mean = Vec::new();
        present
            .iter()
            .for_each(|own| Vector(own).add_to(&mut less_mean, -1.0 / present.len() as f32));
        let centred = |own: &Vec<u8>| {
            let mut values = less_mean.clone();
            Vector(own).add_to(&mut values, 1.0);
            values
        };
        // A large prime step visits every chunk once, and puts unlike ones first.
        let spread = (0..present.len() as u64).map(|at| at * 1_000_003 % present.len() as u64);
        let sample = spread.take(SAMPLED_CHUNKS).map(|at| centred(present[at as usize]));
        let mean = Vec::from_iter(less_mean.iter().map(|value| -value));
        let basis = Basis::of(&mean, &Vec::from_iter(sample));
        let point = |own: &Option<Vec<u8>>| {
            own.as_ref().map_or([0.0; DIMENSIONS], |own| basis.project(&centred(own)))
        };
        let chunks = vectors.iter().map(point).collect();
        Self { mean: basis.project(&mean), basis, chunks, words: Vec::new(), foreign: Vec::new() }
    }

    /// `vector` is the model's for the word alone, less the mean of all words'. It is drawn toward
    /// the chunks that have the word, and so toward the sense that it has in this library.
    pub fn add_word(&mut self, word: String, mut vector: Vec<f32>, chunks: &[u32]) {
        to_unit_length(&mut vector);
        let (mut point, mut sense) = (self.basis.project(&vector), [0.0; DIMENSIONS]);
        let weight = 1.0 / (chunks.len() as f32 + PRIOR_CHUNKS);
        chunks.iter().for_each(|&at| add_to(&mut sense, &self.chunks[at as usize], weight));
        // The length of their sum in the model's own space, of which `point` is only a part.
        let length = (1.0 + 2.0 * dot(&point, &sense) + dot(&sense, &sense)).max(0.25).sqrt();
        point.iter_mut().zip(sense).for_each(|(x, sense)| *x = (*x + sense) / length);
        self.foreign.extend(chunks.is_empty().then_some(self.words.len()));
        self.words.push((word, point));
    }

    fn codes(&self) -> Codes {
        let largest = self.chunks.iter().map(|point| signs(point).0).fold(0.0, f32::max);
        let (scale_step, mut rows) = (largest.max(f32::MIN_POSITIVE) / 255.0, Vec::new());
        for (scale, bits) in self.chunks.iter().map(signs) {
            rows.push((scale / scale_step).round() as u8);
            rows.extend(bits);
        }
        Codes { rows: Rc::new(rows), scale_step }
    }

    fn floor(&self, codes: &Codes) -> f32 {
        let sample = self.foreign.iter().step_by(self.foreign.len().div_ceil(FLOOR_SAMPLE).max(1));
        let best = |&at: &usize| {
            let word = &self.words[at].1;
            codes.scan(word).into_iter().fold(0.0, f32::max) + dot(word, &self.mean)
        };
        let mut scores = Vec::from_iter(sample.map(best));
        scores.order_by(f32::total_cmp);
        let at = (scores.len() as f32 * FLOOR_QUANTILE) as usize;
        scores.get(at).copied().unwrap_or(0.0)
    }

    /// Returns the blob that the manifest names.
    pub fn finish(self, segments: Vec<BlobId>, out: &mut NewBlobs) -> BlobId {
        let word_pages = self.words.len().div_ceil(WORDS_A_PAGE).max(1) as u32;
        let mut pages = vec![Vec::new(); word_pages as usize];
        for (word, point) in &self.words {
            let page = &mut pages[page_of(word, word_pages) as usize];
            push_bytes(page, word.as_bytes());
            push_fine(point, page);
        }
        let size = CHUNKS_A_PAGE.max(self.chunks.len().div_ceil(MAX_CHUNK_PAGES));
        for points in self.chunks.chunks(size) {
            let mut page = Vec::new();
            points.iter().for_each(|point| push_fine(point, &mut page));
            pages.push(page);
        }
        let ids = Vec::from_iter(pages.iter().map(|page| store(page, out).0));
        let directories = ids.chunks(IDS_A_DIRECTORY).map(|ids| store(ids.as_flattened(), out));
        let (directories, codes) = (directories.collect(), self.codes());
        let mut mean = Vec::new();
        push_fine(&self.mean, &mut mean);
        let head = Head {
            mean,
            segments,
            floor: self.floor(&codes),
            codes: store(&codes.rows, out),
            scale_step: codes.scale_step,
            word_pages,
            chunks_a_page: size as u32,
            directories,
        };
        store(&encode(&head), out)
    }
}
