//! Unit vectors stored as int8, each with its own scale.

use crate::{
    Result,
    storage::{BlobId, Weighed},
};

const MAX_DIMENSIONS: usize = 8192;
const NUMBER_BYTES: usize = 4;

citelet_document::errors! {
    pub enum VectorError {
        Unusable { most: usize } => "invalid-embedding":
            "The embedder must return 1 to {most} finite numbers for each text.",
        Count { vectors: usize, texts: usize } => "invalid-embedding":
            "The embedder returned {vectors} vectors for {texts} texts.",
        Dimensions { given: usize, wanted: usize } => "dimension-mismatch":
            "The embedder returned {given} dimensions, but under this id it has returned {wanted}.",
    }
}

/// A scale as a little-endian `f32`, then one signed byte for each dimension.
#[derive(Clone, Copy, Debug)]
pub struct Vector<'a>(pub &'a [u8]);

/// Scales `values` to unit length, and returns the bytes of a [`Vector`].
pub fn quantize(values: &[f32]) -> Result<Vec<u8>> {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    if values.is_empty() || values.len() > MAX_DIMENSIONS || !length.is_finite() {
        return Err(VectorError::Unusable { most: MAX_DIMENSIONS }.into());
    }
    let step = values.iter().fold(0_f32, |most, value| most.max(value.abs())) / 127.0;
    let scale = if length > 0.0 { step / length } else { 0.0 };
    let steps = values.iter().map(|value| (value / step).round() as i8 as u8);
    Ok(scale.to_le_bytes().into_iter().chain(steps).collect())
}

/// What an embedder gave for so many texts.
pub(crate) fn quantized(values: &[Vec<f32>], texts: usize) -> Result<Vec<Vec<u8>>> {
    if values.len() != texts {
        return Err(VectorError::Count { vectors: values.len(), texts }.into());
    }
    let vectors = values.iter().map(|values| quantize(values)).collect::<Result<Vec<_>>>()?;
    for vector in &vectors {
        Vector(vector).expect_dimensions(Vector(&vectors[0]).dimensions())?;
    }
    Ok(vectors)
}

impl<'a> Vector<'a> {
    /// The `row`th of the vectors in `bytes`, if it is there and could have been written by us.
    pub fn among(bytes: &'a [u8], dimensions: usize, row: usize) -> Option<Self> {
        bytes.chunks_exact(NUMBER_BYTES + dimensions).nth(row).map(Self).filter(Self::is_sound)
    }

    fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.scale())
    }

    pub fn dimensions(self) -> usize {
        self.0.len() - NUMBER_BYTES
    }

    #[inline]
    fn scale(self) -> f32 {
        self.0.first_chunk().copied().map_or(0.0, f32::from_le_bytes)
    }

    #[inline]
    pub fn cosine(self, other: Vector) -> f32 {
        dot(&self.0[NUMBER_BYTES..], &other.0[NUMBER_BYTES..]) as f32 * self.scale() * other.scale()
    }

    /// Adds `weight` times this vector to `sum`.
    pub fn add_to(self, sum: &mut Vec<f32>, weight: f32) {
        sum.resize(self.dimensions(), 0.0);
        let factor = self.scale() * weight;
        sum.iter_mut()
            .zip(&self.0[NUMBER_BYTES..])
            .for_each(|(sum, &value)| *sum += f32::from(value as i8) * factor);
    }

    /// Fails unless it lies in a space of this size.
    pub fn expect_dimensions(self, wanted: usize) -> Result<()> {
        let given = self.dimensions();
        if given == wanted {
            return Ok(());
        }
        Err(VectorError::Dimensions { given, wanted }.into())
    }
}

/// At least one vector: their length in bytes as a little-endian `u32`, then the vectors.
#[derive(Debug)]
pub struct Vectors {
    bytes: Vec<u8>,
    stride: usize,
}

impl Vectors {
    /// `vectors` must have one size, and not be empty.
    pub fn encode(vectors: &[Vector]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(NUMBER_BYTES + vectors.len() * vectors[0].0.len());
        bytes.extend((vectors[0].0.len() as u32).to_le_bytes());
        vectors.iter().for_each(|vector| bytes.extend_from_slice(vector.0));
        bytes
    }

    pub fn decode(id: BlobId, bytes: Vec<u8>) -> Result<Self> {
        let (stride, rest) = bytes.split_first_chunk().ok_or_else(|| id.damaged())?;
        let stride = u32::from_le_bytes(*stride) as usize;
        let has_sound_stride = (NUMBER_BYTES + 1..=NUMBER_BYTES + MAX_DIMENSIONS).contains(&stride);
        let is_whole = has_sound_stride && !rest.is_empty() && rest.len() % stride == 0;
        let is_sound = is_whole && rest.chunks(stride).all(|row| Vector(row).is_sound());
        if is_sound { Ok(Self { bytes, stride }) } else { Err(id.damaged()) }
    }

    pub fn dimensions(&self) -> usize {
        self.stride - NUMBER_BYTES
    }

    pub fn count(&self) -> usize {
        (self.bytes.len() - NUMBER_BYTES) / self.stride
    }

    #[inline]
    pub fn get(&self, row: usize) -> Vector<'_> {
        Vector(&self.bytes[NUMBER_BYTES + row * self.stride..][..self.stride])
    }
}

impl Weighed for Vectors {
    fn bytes(&self) -> usize {
        self.bytes.capacity()
    }
}

#[inline]
fn plain_dot(a: &[u8], b: &[u8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum()
}

#[cfg(not(target_feature = "simd128"))]
use plain_dot as dot;

#[cfg(target_feature = "simd128")]
#[inline]
fn dot(a: &[u8], b: &[u8]) -> i32 {
    use std::arch::wasm32::*;
    // Compiles to one load that widens eight bytes.
    let widen = |bytes: &[u8; 8]| i16x8_extend_low_i8x16(u64x2(u64::from_le_bytes(*bytes), 0));
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut sums = [i32x4_splat(0); 4];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for ((sum, a), b) in sums.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(widen(a), widen(b)));
        }
    }
    let sum = i32x4_add(i32x4_add(sums[0], sums[1]), i32x4_add(sums[2], sums[3]));
    let halves = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
    i32x4_extract_lane::<0>(halves) + i32x4_extract_lane::<1>(halves) + plain_dot(a_rest, b_rest)
}
