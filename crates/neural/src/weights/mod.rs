//! A model file's tensors, by their names in a BERT checkpoint, whatever the file's format.

mod external;
mod onnx;
mod safetensors;
mod tensor;

pub use external::{external_files, with_external_data};
pub use safetensors::quantize;

use crate::errors::ModelError;
use citelet_document::Result;
use citelet_kernels::Matrix;
use serde::Deserialize;
use std::collections::BTreeMap;
use tensor::Tensor;

/// Exporters' names for the last layer's states.
pub const HIDDEN_STATES: &[&str] = &["last_hidden_state", "token_embeddings", "output_0"];

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Onnx,
    Safetensors,
}

pub struct Weights {
    tensors: BTreeMap<String, Tensor>,
    pub(crate) file_size: usize,
    /// The name of an ONNX graph's first output.
    output: Option<String>,
}

impl Weights {
    /// The tensors share `file`'s memory, which is freed with them.
    pub fn parse(format: Format, file: Vec<u8>) -> Result<Self> {
        let file_size = file.len();
        let (tensors, output) = match format {
            Format::Onnx => onnx::read(file.into()).map(|(all, output)| (all, Some(output)))?,
            Format::Safetensors => (safetensors::read(file.into())?, None),
        };
        let tensors = tensors.into_iter().map(|(name, tensor)| (canonical(&name), tensor));
        Ok(Self { tensors: tensors.collect(), file_size, output })
    }

    /// A graph that ends otherwise does more than its weights tell, and needs a runtime that reads it.
    pub fn expect_output(&self, names: &[&str]) -> Result<()> {
        match self.output.as_deref().filter(|own| !names.contains(own)) {
            Some(name) => Err(ModelError::GraphOutput { name }.into()),
            None => Ok(()),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    /// Rows and columns.
    pub(crate) fn shape(&self, name: &str) -> Result<(usize, usize)> {
        let tensor = self.tensors.get(name).ok_or(ModelError::MissingTensor { name })?;
        Ok((tensor.rows, tensor.columns))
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

/// The first checkpoints' names, and DistilBERT's, each with BERT's.
const RENAMED: [(&str, &str); 14] = [
    ("Norm.gamma", "Norm.weight"),
    ("Norm.beta", "Norm.bias"),
    ("transformer.layer.", "encoder.layer."),
    ("q_lin", "self.query"),
    ("k_lin", "self.key"),
    ("v_lin", "self.value"),
    ("out_lin", "output.dense"),
    ("sa_layer_norm", "attention.output.LayerNorm"),
    ("ffn.lin1", "intermediate.dense"),
    ("ffn.lin2", "output.dense"),
    ("output_layer_norm", "output.LayerNorm"),
    ("vocab_transform", "cls.predictions.transform.dense"),
    ("vocab_layer_norm", "cls.predictions.transform.LayerNorm"),
    ("vocab_projector", "cls.predictions.decoder"),
];

/// BERT's name for the tensor, without the prefix that a wrapping model adds.
fn canonical(name: &str) -> String {
    let name = RENAMED.iter().fold(name.to_owned(), |name, (own, usual)| name.replace(own, usual));
    let roots = ["embeddings.", "encoder.layer.", "pooler."];
    let start = roots.iter().filter_map(|root| name.find(root)).min().unwrap_or(0);
    name[start..].to_owned()
}
