//! Codes a residual, and estimates a cosine from the code.
//!
//! A vector is `along` times its centroid, plus a residual. If `code` is the rounded residual, then
//! its cosine with a query is about `a * (query . centroid) + b * (query . code)`, for two numbers
//! that are stored with the code. The error grows only with what both have apart from the centroid.

/// How many rows are scanned at once. A block has the first byte of each, then the second, and so on.
pub const BLOCK_ROWS: usize = 16;
/// The best three-bit quantizer of a normal variable (Max, 1960): the bounds of the magnitudes, and
/// the value that stands for each.
const BOUNDS: [f32; 3] = [0.5006, 1.05, 1.748];
const LEVELS: [f32; 4] = [0.2451, 0.756, 1.344, 2.152];

/// The `a` and `b` of an estimate, as they are stored.
pub type Factors = [[u8; 4]; 2];

#[inline]
pub fn cosine([a, b]: Factors, to_centroid: f32, to_code: f32) -> f32 {
    f32::from_le_bytes(a) * to_centroid + f32::from_le_bytes(b) * to_code
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

pub struct Code {
    pub signs: Vec<u8>,
    pub factors: Factors,
    /// The factors that go with the magnitudes, and then the magnitudes.
    pub refinement: Vec<u8>,
}

impl Code {
    /// Both are rotated.
    pub fn of(mut vector: Vec<f32>, centroid: &[f32]) -> Self {
        let along = dot(&vector, centroid);
        vector.iter_mut().zip(centroid).for_each(|(value, own)| *value -= along * own);
        let (residual, squared) = (&vector, dot(&vector, &vector));
        let deviation = (squared / residual.len() as f32).sqrt();
        let bounds = BOUNDS.map(|bound| bound * deviation);
        let magnitude = |value: &f32| bounds.iter().map(|&it| u8::from(value.abs() > it)).sum();
        let magnitudes: Vec<u8> = residual.iter().map(magnitude).collect();
        let factors = |levels: [f32; 4]| {
            let levels = magnitudes.iter().map(|&magnitude| levels[usize::from(magnitude & 3)]);
            let code = Vec::from_iter(levels.zip(residual).map(|(level, it)| level.copysign(*it)));
            let b = squared / dot(&code, residual).max(f32::MIN_POSITIVE);
            [along - b * dot(&code, centroid), b].map(f32::to_le_bytes)
        };
        let signs = |eight: &[f32]| {
            eight.iter().rfold(0, |bits, value| bits << 1 | u8::from(value.is_sign_positive()))
        };
        let packed = |four: &[u8]| four.iter().rfold(0, |bits, magnitude| bits << 2 | magnitude);
        let refinement = factors(LEVELS).into_iter().flatten();
        Self {
            signs: residual.chunks(8).map(signs).collect(),
            factors: factors([1.0; 4]),
            refinement: refinement.chain(magnitudes.chunks(4).map(packed)).collect(),
        }
    }
}

/// What four dimensions stand for, by the nibble of their signs and by the byte of their magnitudes.
static SIGNS: [[f32; 4]; 16] = spread(1, &[-1.0, 1.0]);
static MAGNITUDES: [[f32; 4]; 256] = spread(2, &LEVELS);

const fn spread<const SIZE: usize>(bits: usize, values: &[f32]) -> [[f32; 4]; SIZE] {
    let (mut table, mut at) = ([[0.0; 4]; SIZE], 0);
    while at < 4 * SIZE {
        table[at / 4][at % 4] = values[((at / 4) >> (bits * (at % 4))) % values.len()];
        at += 1;
    }
    table
}

/// A rotated query.
pub struct Query {
    values: Vec<f32>,
    /// For each four dimensions and each nibble of signs, their product in steps above the least.
    tables: Vec<[u8; 16]>,
    step: f32,
    least: f32,
}

impl Query {
    pub fn new(values: Vec<f32>) -> Self {
        let fours = values.as_chunks::<4>().0;
        let reach = |four: &[f32; 4]| four.iter().map(|value| value.abs()).sum::<f32>();
        // Four entries are added in a byte, and all in sixteen bits.
        let steps = (usize::from(u16::MAX) / fours.len()).min(63) as f32;
        let step = 2.0 * fours.iter().map(reach).fold(f32::MIN_POSITIVE, f32::max) / steps;
        let table = |four: &[f32; 4]| {
            SIGNS.map(|signs| ((dot(four, &signs) + reach(four)) / step).round().min(steps) as u8)
        };
        let (tables, least) =
            (fours.iter().map(table).collect(), -fours.iter().map(reach).sum::<f32>());
        Self { values, tables, step, least }
    }

    /// Its product with the signs of each row of a block.
    #[inline]
    pub fn to_signs(&self, block: &[[u8; BLOCK_ROWS]]) -> [f32; BLOCK_ROWS] {
        sum_tables(&self.tables, block).map(|steps| self.least + f32::from(steps) * self.step)
    }

    /// Its product with the three-bit code of one row of a block.
    pub fn to_refined(&self, block: &[[u8; BLOCK_ROWS]], row: usize, magnitudes: &[u8]) -> f32 {
        let mut sums = [[0.0; 4]; 2];
        let eights = self.values.as_chunks::<4>().0.as_chunks::<2>().0.iter();
        for ((values, signs), magnitudes) in eights.zip(block).zip(magnitudes.as_chunks::<2>().0) {
            for half in 0..2 {
                let signs = SIGNS[usize::from(signs[row % BLOCK_ROWS] >> (4 * half) & 15)];
                let levels = MAGNITUDES[usize::from(magnitudes[half])];
                (0..4).for_each(|at| sums[half][at] += values[half][at] * signs[at] * levels[at]);
            }
        }
        sums.as_flattened().iter().sum()
    }
}

#[cfg(not(target_feature = "simd128"))]
fn sum_tables(tables: &[[u8; 16]], block: &[[u8; BLOCK_ROWS]]) -> [u16; BLOCK_ROWS] {
    let mut sums = [0; BLOCK_ROWS];
    for ([low, high], bytes) in tables.as_chunks().0.iter().zip(block) {
        for (sum, byte) in sums.iter_mut().zip(bytes) {
            *sum += u16::from(low[usize::from(byte & 15)] + high[usize::from(byte >> 4)]);
        }
    }
    sums
}

/// A shuffle looks sixteen rows up in a table at once (André, Kermarrec and Le Scouarnec, 2015).
#[cfg(target_feature = "simd128")]
#[inline]
fn sum_tables(tables: &[[u8; 16]], block: &[[u8; BLOCK_ROWS]]) -> [u16; BLOCK_ROWS] {
    use std::arch::wasm32::*;
    // These two compile to plain loads and stores.
    let load = |b: &[u8; 16]| {
        u8x16(
            b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12], b[13],
            b[14], b[15],
        )
    };
    let lanes = |sums: v128| {
        let halves = [u64x2_extract_lane::<0>(sums), u64x2_extract_lane::<1>(sums)];
        std::array::from_fn::<u16, 8, _>(|lane| (halves[lane / 4] >> (16 * (lane % 4))) as u16)
    };
    // V8 builds a constant anew in each turn of a loop, as it does the mask of a shift of bytes.
    let mask = load(std::hint::black_box(&[15; 16]));
    let look_up = |low: &[u8; 16], high: &[u8; 16], bytes: &[u8; 16]| {
        let nibbles = [load(bytes), u16x8_shr(load(bytes), 4)].map(|own| v128_and(own, mask));
        u8x16_add(u8x16_swizzle(load(low), nibbles[0]), u8x16_swizzle(load(high), nibbles[1]))
    };
    let (mut first, mut second) = (u16x8_splat(0), u16x8_splat(0));
    for ([a, b, c, d], [one, two]) in tables.as_chunks().0.iter().zip(block.as_chunks().0) {
        let sum = u8x16_add(look_up(a, b, one), look_up(c, d, two));
        first = u16x8_add(first, u16x8_extend_low_u8x16(sum));
        second = u16x8_add(second, u16x8_extend_high_u8x16(sum));
    }
    let halves = [lanes(first), lanes(second)];
    std::array::from_fn(|row| halves[row / 8][row % 8])
}
