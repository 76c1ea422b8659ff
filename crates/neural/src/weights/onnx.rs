//! The weights in an ONNX export, in floats or as onnxruntime's dynamic quantizer leaves them.
//!
//! Biases and embeddings keep their checkpoint's names there, but a linear layer's matrix does not:
//! it is found by walking the graph back from its bias.

use super::tensor::{Element, Tensor};
use crate::errors::ModelError;
use citelet_document::Result;
use prost::{Message, bytes::Bytes};
use std::collections::BTreeMap;

// The few fields of onnx.proto that are needed, under their numbers there.

#[derive(Message)]
struct Model {
    #[prost(message, optional, tag = "7")]
    graph: Option<Graph>,
}

#[derive(Message)]
struct Graph {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    initializers: Vec<Initializer>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<Output>,
}

#[derive(Message)]
struct Output {
    #[prost(string, tag = "1")]
    name: String,
}

#[derive(Message)]
struct Node {
    #[prost(string, repeated, tag = "1")]
    inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    outputs: Vec<String>,
    #[prost(string, tag = "4")]
    operator: String,
}

#[derive(Message)]
struct Initializer {
    #[prost(uint32, repeated, tag = "1")]
    dims: Vec<u32>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(float, repeated, tag = "4")]
    floats: Vec<f32>,
    #[prost(int32, repeated, tag = "5")]
    integers: Vec<i32>,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "bytes", tag = "9")]
    raw: Bytes,
    #[prost(int32, tag = "14")]
    data_location: i32,
}

impl Initializer {
    fn to_tensor(&self) -> Result<Option<Tensor>> {
        if self.data_location != 0 {
            return Err(ModelError::ExternalData.into());
        }
        let low_bytes =
            |size| self.integers.iter().flat_map(move |x| x.to_le_bytes().into_iter().take(size));
        let (element, listed): (_, Vec<u8>) = match self.data_type {
            1 => (Element::F32, self.floats.iter().flat_map(|x| x.to_le_bytes()).collect()),
            2 => (Element::U8, low_bytes(1).collect()),
            3 => (Element::I8, low_bytes(1).collect()),
            10 => (Element::F16, low_bytes(2).collect()),
            _ => return Ok(None),
        };
        let data = if self.raw.is_empty() { listed.into() } else { self.raw.clone() };
        let shape: Vec<usize> = self.dims.iter().map(|&size| size as usize).collect();
        Tensor::new(&self.name, element, &shape, data)
    }
}

struct Index<'a> {
    stored: BTreeMap<&'a str, Tensor>,
    producers: BTreeMap<&'a str, &'a Node>,
}

impl Index<'_> {
    /// A stored tensor with its scales, which are named after it.
    fn tensor(&self, name: &str, transposed: bool) -> Option<Tensor> {
        let tensor = self.stored.get(name)?.clone();
        let tensor = if transposed { tensor.transposed() } else { tensor };
        if !tensor.is_integer() {
            return Some(tensor);
        }
        let stem = name.strip_suffix("_quantized")?;
        let beside = |suffix| self.stored.get(format!("{stem}_{suffix}").as_str());
        tensor.scaled(beside("scale")?, beside("zero_point"))
    }

    /// The matrix whose product is `value`: at once, or after a quantized product's `Cast` and `Mul`.
    fn matrix_behind(&self, value: &str) -> Option<Tensor> {
        let mut node = *self.producers.get(value)?;
        for operator in ["Mul", "Cast"] {
            if node.operator == operator {
                node = self.producers.get(node.inputs.first()?.as_str())?;
            }
        }
        let is_product = matches!(node.operator.as_str(), "MatMul" | "MatMulInteger");
        self.tensor(node.inputs.get(1).filter(|_| is_product)?, true)
    }
}

/// Also gives the name of the graph's first output.
pub fn read(file: Bytes) -> Result<(BTreeMap<String, Tensor>, String)> {
    let graph =
        Model::decode(file).ok().and_then(|model| model.graph).ok_or(ModelError::NotOnnx)?;
    let mut index = Index { stored: BTreeMap::new(), producers: BTreeMap::new() };
    for initializer in &graph.initializers {
        index.stored.extend(initializer.to_tensor()?.map(|tensor| (&*initializer.name, tensor)));
    }
    for node in &graph.nodes {
        index.producers.extend(node.outputs.iter().map(|output| (output.as_str(), node)));
    }

    let mut tensors = BTreeMap::new();
    for name in index.stored.keys() {
        let plain_name = name.trim_end_matches("_quantized").to_owned();
        tensors.extend(index.tensor(name, false).map(|tensor| (plain_name, tensor)));
    }
    for node in graph.nodes.iter().filter(|node| node.operator == "Add") {
        let layer = node.inputs.iter().find_map(|input| input.strip_suffix(".bias"));
        let matrix = || node.inputs.iter().find_map(|input| index.matrix_behind(input));
        tensors.extend(layer.and_then(|layer| Some((format!("{layer}.weight"), matrix()?))));
    }
    Ok((tensors, graph.outputs.first().map_or(String::new(), |output| output.name.clone())))
}
