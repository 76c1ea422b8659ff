//! A model file's tensors, by their names in a BERT checkpoint, whatever the file's format.

mod onnx;
mod safetensors;
mod tensor;

pub use safetensors::quantize;

use crate::errors::ModelError;
use citelet_document::Result;
use citelet_kernels::Matrix;
use serde::Deserialize;
use std::collections::BTreeMap;
use tensor::Tensor;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Onnx,
    Safetensors,
}

pub struct Weights {
    tensors: BTreeMap<String, Tensor>,
    pub(crate) file_size: usize,
}

impl Weights {
    /// The tensors share `file`'s memory, which is freed with them.
    pub fn parse(format: Format, file: Vec<u8>) -> Result<Self> {
        let file_size = file.len();
        let tensors = match format {
            Format::Onnx => onnx::read(file.into())?,
            Format::Safetensors => safetensors::read(file.into())?,
        };
        let tensors = tensors.into_iter().map(|(name, tensor)| (canonical(&name), tensor));
        Ok(Self { tensors: tensors.collect(), file_size })
    }

    /// A tensor with `columns` columns and, if given, `rows` rows.
    fn tensor(&self, name: &str, rows: Option<usize>, columns: usize) -> Result<&Tensor> {
        let tensor = self.tensors.get(name).ok_or(ModelError::MissingTensor { name })?;
        let rows = rows.unwrap_or(tensor.rows.max(1));
        if (tensor.rows, tensor.columns) != (rows, columns) {
            let found = format!("{} × {}", tensor.rows, tensor.columns);
            let wanted = format!("{rows} × {columns}");
            return Err(ModelError::TensorShape { name, found, wanted }.into());
        }
        Ok(tensor)
    }

    pub(crate) fn matrix(&self, name: &str, rows: Option<usize>, columns: usize) -> Result<Matrix> {
        Ok(self.tensor(name, rows, columns)?.to_matrix())
    }

    pub(crate) fn table(&self, name: &str, columns: usize) -> Result<Vec<f32>> {
        Ok(self.tensor(name, None, columns)?.to_floats())
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        Ok(self.tensor(name, Some(1), length)?.to_floats())
    }

    /// The weights and the bias of a linear layer.
    pub(crate) fn linear(
        &self,
        name: &str,
        outputs: usize,
        inputs: usize,
    ) -> Result<(Matrix, Vec<f32>)> {
        let matrix = self.matrix(&format!("{name}.weight"), Some(outputs), inputs)?;
        Ok((matrix, self.vector(&format!("{name}.bias"), outputs)?))
    }
}

/// Drops the prefix that a wrapping model adds, and renames the first checkpoints' gamma and beta.
fn canonical(name: &str) -> String {
    let roots = ["embeddings.", "encoder.layer.", "pooler."];
    let start = roots.iter().filter_map(|root| name.find(root)).min().unwrap_or(0);
    name[start..].replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
}
