//! A fixed pseudo-random rotation, which spreads a vector's length evenly over its dimensions.
//! Codes are stored under it, so any change to it is a change of the format.

use crate::index::vectors::Vector;

const ROUNDS: u32 = 2;

/// The dimensions after rotation. The scan takes sixteen at a time.
pub fn padded(dimensions: usize) -> usize {
    dimensions.next_multiple_of(16)
}

/// Random changes of sign, each followed by a Walsh-Hadamard transform. That needs a power of two,
/// so it is applied to the first and to the last dimensions in turn.
pub struct Rotation {
    /// For each transform, a sign for each of its dimensions, scaled so that lengths are kept.
    signs: Vec<f32>,
    width: usize,
    dimensions: usize,
}

impl Rotation {
    pub fn new(dimensions: usize) -> Self {
        let dimensions = padded(dimensions);
        let width = 1 << dimensions.ilog2();
        let mut bytes = vec![0; 2 * ROUNDS as usize * width];
        blake3::Hasher::new().update(b"rotation").finalize_xof().fill(&mut bytes);
        let scale = (width as f32).sqrt().recip();
        let signs = bytes.iter().map(|byte| if byte & 1 == 1 { scale } else { -scale }).collect();
        Self { signs, width, dimensions }
    }

    pub fn apply(&self, vector: Vector) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.dimensions);
        vector.add_to(&mut values, 1.0);
        values.resize(self.dimensions, 0.0);
        self.turn(&mut values);
        values
    }

    /// `values` are [`padded`].
    pub fn turn(&self, values: &mut [f32]) {
        for (turn, signs) in self.signs.chunks(self.width).enumerate() {
            let part = &mut values[turn % 2 * (self.dimensions - self.width)..][..self.width];
            part.iter_mut().zip(signs).for_each(|(value, sign)| *value *= sign);
            hadamard(part);
        }
    }
}

fn hadamard(values: &mut [f32]) {
    for four in values.as_chunks_mut().0 {
        let [a, b, c, d] = *four;
        *four = [(a + b) + (c + d), (a - b) + (c - d), (a + b) - (c + d), (a - b) - (c - d)];
    }
    for half in (2..values.len().ilog2()).map(|power| 1 << power) {
        for pair in values.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
