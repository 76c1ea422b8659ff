//! The directions in which a library's passages differ most. Only those can order them, so the
//! others need not be downloaded.

use super::rounding::{DIMENSIONS, Point, dot};
use crate::index::codes::Rotation;

/// Directions near the cut matter little, so they need not settle.
const ITERATIONS: usize = 8;
/// A direction that keeps less of its length beside the earlier ones is only their rounding error.
const LEAST_SHARE: f32 = 1e-3;

pub struct Basis {
    /// Orthonormal. A small library has fewer than [`DIMENSIONS`].
    directions: Vec<Vec<f32>>,
    rotation: Rotation,
}

pub fn add_to(sum: &mut [f32], values: &[f32], weight: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

/// By Gram and Schmidt.
fn orthonormal(vectors: impl Iterator<Item = Vec<f32>>) -> Vec<Vec<f32>> {
    let mut kept = Vec::<Vec<f32>>::new();
    for mut vector in vectors {
        let before = dot(&vector, &vector).sqrt();
        for earlier in &kept {
            let along = dot(&vector, earlier);
            add_to(&mut vector, earlier, -along);
        }
        let length = dot(&vector, &vector).sqrt();
        if length > LEAST_SHARE * before && kept.len() < DIMENSIONS {
            kept.push(vector.iter().map(|value| value / length).collect());
        }
    }
    kept
}

impl Basis {
    /// The mean's direction, and the principal subspace of some vectors less that mean, by
    /// orthogonal iteration.
    pub fn of(mean: &[f32], sample: &[Vec<f32>]) -> Self {
        let width = sample[0].len();
        let mut covariance = vec![0.0; width * width];
        for vector in sample {
            let rows = covariance.chunks_mut(width).zip(vector);
            rows.for_each(|(row, &weight)| add_to(row, vector, weight));
        }
        let mut directions = orthonormal(sample.iter().take(2 * DIMENSIONS).cloned());
        // Fewer directions already span all that was sampled first, which may be all.
        for _ in 0..if sample.len() > directions.len() + 1 { ITERATIONS } else { 0 } {
            let turned = |own: &Vec<f32>| covariance.chunks(width).map(|it| dot(it, own)).collect();
            directions = orthonormal(directions.iter().map(turned));
        }
        let directions = orthonormal([mean.to_vec()].into_iter().chain(directions));
        Self { directions, rotation: Rotation::new(DIMENSIONS) }
    }

    /// Rotated, so that each dimension has a like share of the length, and is worth its bit.
    pub fn project(&self, vector: &[f32]) -> Point {
        let mut point = [0.0; DIMENSIONS];
        point.iter_mut().zip(&self.directions).for_each(|(x, along)| *x = dot(along, vector));
        self.rotation.turn(&mut point);
        point
    }
}
