//! The SIMD kernels against the plain ones. `./build.sh test` runs this as wasm, with and without
//! relaxed SIMD; natively there is nothing to compare.
#![cfg(target_feature = "simd128")]

use citelet_kernels::{self as simd, Heads, MAX_TOKENS, Matrix, Norm, plain};

#[allow(unsafe_code, dead_code)]
#[link(wasm_import_module = "test")]
unsafe extern "C" {
    safe fn report(start: *const u8, length: usize);
    safe fn is_optimised() -> bool;
}

fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        report(message.as_ptr(), message.len());
    }));
}

/// Xorshift, from −1 to 1.
struct Noise(u32);

impl Noise {
    fn take(&mut self, count: usize, scale: f32) -> Vec<f32> {
        let mut next = || {
            self.0 ^= self.0 << 13;
            self.0 ^= self.0 >> 17;
            self.0 ^= self.0 << 5;
            self.0 as i32 as f32 / i32::MAX as f32
        };
        (0..count).map(|_| next() * scale).collect()
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        let mut matrix = Matrix::with_columns(columns);
        (0..rows).for_each(|row| matrix.push(&self.take(columns, 1.0 + row as f32 / 8.0)));
        matrix
    }
}

fn norm(values: &[f32]) -> f32 {
    values.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt() as f32
}

/// Each row's error is at most `tolerance` of its length.
#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], width: usize, tolerance: f32, case: &str) {
    for (row, (found, expected)) in found.chunks(width).zip(expected.chunks(width)).enumerate() {
        let errors: Vec<f32> = found.iter().zip(expected).map(|(a, b)| a - b).collect();
        let (error, length) = (norm(&errors), norm(expected));
        assert!(error <= tolerance * length, "{case}, row {row}: off by {error} in {length}");
    }
}

#[cfg(feature = "relaxed")]
fn scratches() -> Vec<simd::Scratch> {
    // Node 20's baseline compiler gets the four-way dot product wrong, and detection must avoid it.
    let forced = [false, is_optimised()].map(simd::Scratch::with_four_way_dot);
    forced.into_iter().chain([simd::Scratch::default()]).collect()
}

#[cfg(not(feature = "relaxed"))]
fn scratches() -> Vec<simd::Scratch> {
    vec![simd::Scratch::default()]
}

#[track_caller]
fn check_linear(matrix: &Matrix, bias: &[f32], input: &[f32], case: &str) {
    // Equal inputs all round the same way, by up to a fifteenth. An overflow is off by a half or more.
    let tolerance = if cfg!(feature = "relaxed") { 0.07 } else { 0.001 };
    let mut expected = vec![0.0; input.len() / matrix.columns * matrix.rows()];
    plain::Linear::new(matrix, bias.into()).apply(input, &mut expected, &mut Default::default());
    let layer = simd::Linear::new(matrix, bias.into());
    let mut first = None;
    for mut scratch in scratches() {
        let mut found = vec![f32::NAN; expected.len()];
        layer.apply(input, &mut found, &mut scratch);
        assert_close(&found, &expected, matrix.rows(), tolerance, case);
        assert!(*first.get_or_insert(found.clone()) == found, "{case}: the inner loops differ");
    }
}

#[test]
fn linear_layers_agree_at_every_length_and_odd_widths() {
    report_panics();
    let mut noise = Noise(1);
    let (matrix, bias) = (noise.matrix(32, 48), noise.take(32, 1.0));
    for tokens in 1..=MAX_TOKENS {
        check_linear(&matrix, &bias, &noise.take(tokens * 48, 3.0), &format!("{tokens} tokens"));
    }
    for columns in [16, 128, 144, 384, 1536, 4096] {
        let (matrix, bias) = (noise.matrix(48, columns), noise.take(48, 1.0));
        check_linear(&matrix, &bias, &noise.take(7 * columns, 3.0), &format!("{columns} wide"));
    }
}

/// Inputs parallel to weights at full range meet the bound of Cauchy and Schwarz with equality.
#[test]
fn linear_sums_do_not_overflow() {
    report_panics();
    let patterns: [fn(usize) -> f32; 5] = [
        |_| 1.0,
        |k| if k % 2 == 0 { 1.0 } else { -1.0 },
        |k| if k % 4 < 2 { 1.0 } else { 0.0 },
        |k| if k % 4 < 2 { 0.01 } else { -1.0 },
        |k| (k % 128) as f32 / 127.0,
    ];
    for columns in [16, 128, 384, 1536, 8192] {
        for (index, pattern) in patterns.iter().enumerate() {
            for extreme in [-128.0, -64.0, 63.0, 127.0] {
                let row = (0..columns).map(|k| (pattern(k) * extreme) as i8);
                let values = row.cycle().take(16 * columns).collect();
                let matrix = Matrix { columns, values, scales: vec![0.5; 16] };
                let rows = [1.0, -1.0, 1e-6, -1e12]
                    .map(|size| (0..columns).map(move |k| pattern(k) * size));
                let input: Vec<f32> = rows.into_iter().flatten().collect();
                let case = format!("pattern {index} at {extreme}, {columns} wide");
                check_linear(&matrix, &[0.0; 16], &input, &case);
            }
        }
    }
}

#[test]
fn refining_recovers_what_an_outlier_rounds_away() {
    report_panics();
    let mut noise = Noise(5);
    // Weights that 7 bits hold exactly, and that ignore the outlier.
    let mut values: Vec<i8> = noise.take(32 * 144, 60.0).iter().map(|&x| x as i8).collect();
    values.iter_mut().step_by(144).for_each(|weight| *weight = 0);
    let (matrix, bias) =
        (Matrix { columns: 144, values, scales: vec![1.0; 32] }, noise.take(32, 9.0));
    let mut input = noise.take(3 * 144, 1.0);
    input[0] = 100.0;
    let (mut found, mut expected) = (vec![0.0; 3 * 32], vec![0.0; 3 * 32]);
    plain::Linear::new(&matrix, bias.clone()).apply(&input, &mut expected, &mut Default::default());
    let layer = simd::Linear::new(&matrix, bias);
    for mut scratch in scratches() {
        layer.apply(&input, &mut found, &mut scratch);
        layer.refine_first(&input, &mut found, &mut scratch);
        assert_close(&found[..32], &expected[..32], 32, 0.01, "the refined row");
        assert_close(&found, &expected, 32, 0.05, "the others");
    }
}

#[test]
fn zeros_give_the_bias() {
    report_panics();
    let mut noise = Noise(2);
    let zeros = Matrix { columns: 32, values: vec![0; 16 * 32], scales: vec![1.0; 16] };
    check_linear(&zeros, &noise.take(16, 1.0), &noise.take(64, 1.0), "zero weights");
    check_linear(&noise.matrix(16, 32), &noise.take(16, 1.0), &[0.0; 64], "zero inputs");
}

#[track_caller]
fn check_attention(
    kernel: &mut simd::Attention,
    heads: Heads,
    joined: &[f32],
    rows: usize,
    case: &str,
) {
    let width = heads.total_width();
    let (mut found, mut expected) = (vec![f32::NAN; rows * width], vec![0.0; rows * width]);
    kernel.apply(heads, joined, &mut found);
    plain::Attention::default().apply(heads, joined, &mut expected);
    assert_close(&found, &expected, width, 0.015, case);
}

#[test]
fn attention_agrees_at_every_length() {
    report_panics();
    let (mut noise, mut kernel) = (Noise(3), simd::Attention::default());
    for tokens in (1..=MAX_TOKENS).rev() {
        let heads = Heads { count: 2, width: [8, 24, 32, 64][tokens % 4] };
        let joined = noise.take(tokens * 3 * heads.total_width(), 3.0);
        // All rows of every length would take the plain version minutes.
        let rows = if (70..509).contains(&tokens) { 1 + tokens % 6 } else { tokens };
        check_attention(&mut kernel, heads, &joined, rows, &format!("{tokens} tokens"));
    }
}

/// Equal rows make every score the largest possible, and give every value the full weight.
#[test]
fn attention_sums_do_not_overflow() {
    report_panics();
    let mut kernel = simd::Attention::default();
    for tokens in [1, 2, 3, 4, 5, 8, 9, 255, 511, 512] {
        for size in [0.0, 1e-6, 1.0, -1.0, 1e9] {
            let heads = Heads { count: 1, width: 64 };
            let mut joined = vec![size; tokens * 3 * 64];
            check_attention(&mut kernel, heads, &joined, 1, &format!("{tokens} of {size}"));
            // Then one token whose key opposes the others', so that scores span the whole range.
            joined[64..192].fill(-size);
            check_attention(&mut kernel, heads, &joined, 1, &format!("{tokens} of ±{size}"));
        }
    }
}

#[test]
fn gelu_agrees_everywhere() {
    report_panics();
    let inputs: Vec<f32> =
        (-2000..2000).map(|x| x as f32 / 200.0).chain([-1e9, -99.0, 99.0, 1e9]).collect();
    let (mut found, mut expected) = (inputs.clone(), inputs.clone());
    simd::gelu(&mut found);
    plain::gelu(&mut expected);
    for ((x, found), expected) in inputs.iter().zip(found).zip(expected) {
        assert!(
            (found - expected).abs() <= 3e-4_f32.max(expected * 1e-4),
            "at {x}: {found}, not {expected}"
        );
    }
}

#[test]
fn normalisation_agrees() {
    report_panics();
    let mut noise = Noise(4);
    for width in [16, 48, 384] {
        let norm =
            Norm { gain: noise.take(width, 2.0), bias: noise.take(width, 1.0), epsilon: 1e-5 };
        let added: Vec<f32> = noise.take(5 * width, 1.0).iter().map(|x| x + 20.0).collect();
        let mut found = noise.take(5 * width, 4.0);
        let mut expected = found.clone();
        simd::normalize(&norm, &mut found, &added);
        plain::normalize(&norm, &mut expected, &added);
        assert_close(&found, &expected, width, 1e-4, "normalisation");
    }
}
