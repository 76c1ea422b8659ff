//! Points of the shared space, and their two stored forms: one bit for each dimension, and four.

/// docs/site-search.md has what so many gain, and cost.
pub const DIMENSIONS: usize = 192;
pub const SIGN_BYTES: usize = DIMENSIONS / 8;
/// A scale, and the nibbles.
pub const FINE_BYTES: usize = 4 + DIMENSIONS / 2;
/// The best uniform step for sixteen levels of a normal variable, in deviations (Max, 1960).
const STEP: f32 = 0.335;
const MIDDLE: f32 = 7.5;

pub type Point = [f32; DIMENSIONS];

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.chunks(8).zip(b.chunks(8)) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums.iter().sum()
}

pub fn to_unit_length(values: &mut [f32]) {
    let length = dot(values, values).sqrt().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= length);
}

/// The scale with which products with `code` estimate those with `point` without bias.
fn scale(point: &Point, code: &Point) -> f32 {
    dot(point, point) / dot(point, code).max(f32::MIN_POSITIVE)
}

pub fn signs(point: &Point) -> (f32, impl Iterator<Item = u8>) {
    let byte = |eight: &[f32]| eight.iter().rfold(0, |bits, x| bits << 1 | u8::from(*x >= 0.0));
    let code = point.map(|x| if x >= 0.0 { 1.0 } else { -1.0 });
    (scale(point, &code), point.chunks(8).map(byte))
}

pub fn push_fine(point: &Point, out: &mut Vec<u8>) {
    let step = (STEP * (dot(point, point) / DIMENSIONS as f32).sqrt()).max(f32::MIN_POSITIVE);
    let levels = point.map(|x| (x / step + MIDDLE).round().clamp(0.0, 15.0) as u8);
    out.extend(scale(point, &levels.map(|level| f32::from(level) - MIDDLE)).to_le_bytes());
    out.extend(levels.chunks(2).map(|pair| pair[0] | pair[1] << 4));
}

pub fn take_fine(bytes: &mut &[u8]) -> Option<Point> {
    let (scale, levels) = bytes.split_off(..FINE_BYTES)?.split_first_chunk()?;
    let scale = Some(f32::from_le_bytes(*scale)).filter(|scale| (0.0..=2.0).contains(scale))?;
    let level = |at: usize| f32::from(levels[at / 2] >> (at % 2 * 4) & 15) - MIDDLE;
    Some(std::array::from_fn(|at| scale * level(at)))
}
