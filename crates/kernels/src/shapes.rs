/// Every layer's width is a multiple of this.
pub const WIDTH_STEP: usize = 16;
/// Every attention head's width is a multiple of this.
pub const HEAD_STEP: usize = 8;
/// Attention's integer sums are sized for at most this many tokens.
pub const MAX_TOKENS: usize = 512;

/// Rows of int8 values, each row with its own scale. In a layer's weights, a row is an output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<i8>,
    pub scales: Vec<f32>,
}

impl Matrix {
    pub fn with_columns(columns: usize) -> Self {
        Self { columns, ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn row(&self, index: usize) -> &[i8] {
        &self.values[index * self.columns..][..self.columns]
    }

    /// Quantizes `row` and appends it.
    pub fn push(&mut self, row: &[f32]) {
        assert_eq!(row.len(), self.columns);
        let scale = row.iter().fold(f32::MIN_POSITIVE * 127.0, |peak, x| peak.max(x.abs())) / 127.0;
        self.values.extend(row.iter().map(|x| (x / scale).round_ties_even() as i8));
        self.scales.push(scale);
    }

    pub fn append(&mut self, below: Self) {
        assert_eq!(below.columns, self.columns);
        self.values.extend(below.values);
        self.scales.extend(below.scales);
    }
}

/// The parameters of a layer normalisation.
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

/// How a row divides into attention heads.
#[derive(Clone, Copy, Debug)]
pub struct Heads {
    pub count: usize,
    pub width: usize,
}

impl Heads {
    pub fn total_width(self) -> usize {
        self.count * self.width
    }
}
