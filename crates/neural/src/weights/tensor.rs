use crate::errors::ModelError;
use citelet_document::Result;
use citelet_kernels::Matrix;
use half::{bf16, f16};
use prost::bytes::Bytes;

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    F32,
    F16,
    Bf16,
    I8,
    U8,
}

impl Element {
    fn size(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
            Self::I8 | Self::U8 => 1,
        }
    }
}

/// A vector or a matrix as a file holds it. A value is `(stored − zero point) × scale`.
#[derive(Clone)]
pub struct Tensor {
    pub rows: usize,
    pub columns: usize,
    element: Element,
    data: Bytes,
    by_column: bool,
    /// One for each row, or one for all.
    scales: Vec<f32>,
    zero_points: Vec<f32>,
}

impl Tensor {
    /// `None` for a shape of more dimensions than any weight of an encoder has.
    pub fn new(name: &str, element: Element, shape: &[usize], data: Bytes) -> Result<Option<Self>> {
        let (rows, columns) = match *shape {
            [] => (1, 1),
            [columns] => (1, columns),
            [rows, columns] => (rows, columns),
            _ => return Ok(None),
        };
        let size = rows.checked_mul(columns).and_then(|count| count.checked_mul(element.size()));
        if size != Some(data.len()) {
            return Err(ModelError::TensorSize { name }.into());
        }
        let (scales, zero_points) = (vec![1.0], vec![0.0]);
        let tensor = Self { rows, columns, element, data, by_column: false, scales, zero_points };
        Ok((!tensor.data.is_empty()).then_some(tensor))
    }

    pub fn is_integer(&self) -> bool {
        self.element.size() == 1
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, by_column: !self.by_column, ..self }
    }

    /// `None` unless there is one scale and zero point for each row, or one for all.
    pub fn scaled(self, scales: &Self, zero_points: Option<&Self>) -> Option<Self> {
        let scales = scales.to_floats();
        let zero_points = zero_points.map_or(vec![0.0], Self::to_floats);
        let fit = [&scales, &zero_points].iter().all(|list| [1, self.rows].contains(&list.len()));
        fit.then_some(Self { scales, zero_points, ..self })
    }

    /// Fills `values` with a row less its zero point, and returns its scale.
    fn read_row(&self, row: usize, values: &mut [f32]) -> f32 {
        let zero = self.zero_points[row % self.zero_points.len()];
        match self.element {
            Element::F32 => self.decode(row, values, f32::from_le_bytes),
            Element::F16 => self.decode(row, values, |x| f16::from_le_bytes(x).to_f32()),
            Element::Bf16 => self.decode(row, values, |x| bf16::from_le_bytes(x).to_f32()),
            Element::I8 => self.decode(row, values, |[x]| f32::from(x as i8) - zero),
            Element::U8 => self.decode(row, values, |[x]| f32::from(x) - zero),
        }
        self.scales[row % self.scales.len()]
    }

    fn decode<T, const SIZE: usize>(
        &self,
        row: usize,
        values: &mut [T],
        decode: impl Fn([u8; SIZE]) -> T,
    ) {
        let stored = self.data.as_chunks().0;
        if self.by_column {
            let stored = stored[row..].iter().step_by(self.rows);
            values.iter_mut().zip(stored).for_each(|(value, &x)| *value = decode(x));
        } else {
            let stored = &stored[row * self.columns..];
            values.iter_mut().zip(stored).for_each(|(value, &x)| *value = decode(x));
        }
    }

    pub fn to_floats(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.rows * self.columns];
        for (row, values) in values.chunks_exact_mut(self.columns).enumerate() {
            let scale = self.read_row(row, values);
            values.iter_mut().for_each(|value| *value *= scale);
        }
        values
    }

    /// Integers that are centred on zero are kept as they are; anything else is quantized.
    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = Matrix::with_columns(self.columns);
        let middle: u8 = if self.element == Element::U8 { 128 } else { 0 };
        if self.is_integer() && self.zero_points.iter().all(|&zero| zero == f32::from(middle)) {
            matrix.values = vec![0; self.rows * self.columns];
            for (row, values) in matrix.values.chunks_exact_mut(self.columns).enumerate() {
                self.decode(row, values, |[x]| (x ^ middle) as i8);
            }
            matrix.scales = self.scales.iter().copied().cycle().take(self.rows).collect();
            return matrix;
        }
        matrix.values.reserve_exact(self.rows * self.columns);
        let mut values = vec![0.0; self.columns];
        for row in 0..self.rows {
            let scale = self.read_row(row, &mut values);
            matrix.push(&values);
            matrix.scales[row] *= scale;
        }
        matrix
    }
}
