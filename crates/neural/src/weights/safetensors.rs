//! Safetensors checkpoints. In a quantized one, the `I8` tensor `NAME` has its rows' scales in
//! `NAME_scale`.

use super::tensor::{Element, Tensor};
use crate::errors::ModelError;
use citelet_document::Result;
use prost::bytes::Bytes;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use std::collections::BTreeMap;

pub fn read(file: Bytes) -> Result<BTreeMap<String, Tensor>> {
    let unreadable = |cause| ModelError::NotSafetensors { cause };
    let mut stored = BTreeMap::new();
    for (name, view) in SafeTensors::deserialize(&file).map_err(unreadable)?.iter() {
        let element = match view.dtype() {
            Dtype::F32 => Element::F32,
            Dtype::F16 => Element::F16,
            Dtype::BF16 => Element::Bf16,
            Dtype::I8 => Element::I8,
            _ => continue,
        };
        let tensor = Tensor::new(name, element, view.shape(), file.slice_ref(view.data()))?;
        stored.extend(tensor.map(|tensor| (name.to_owned(), tensor)));
    }
    let with_scales = |(name, tensor): (&String, &Tensor)| {
        if !tensor.is_integer() {
            return Ok((name.clone(), tensor.clone()));
        }
        let scales = stored.get(&format!("{name}_scale"));
        let scaled = scales.and_then(|scales| tensor.clone().scaled(scales, None));
        Ok((name.clone(), scaled.ok_or(ModelError::MissingScales { name })?))
    };
    stored.iter().map(with_scales).collect()
}

/// The same checkpoint at a quarter of the size, with its large matrices as int8.
pub fn quantize(file: Vec<u8>) -> Result<Vec<u8>> {
    let bytes = |floats: &[f32]| floats.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<u8>>();
    let tensors = read(file.into())?;
    let mut entries = Vec::new();
    for (name, tensor) in tensors.into_iter().filter(|(name, _)| !name.ends_with("_scale")) {
        let shape = vec![tensor.rows, tensor.columns];
        // An error in a position's or a type's row would be in every text alike.
        if tensor.rows == 1 || name.contains("position_emb") || name.contains("token_type_emb") {
            entries.push((name, Dtype::F32, shape, bytes(&tensor.to_floats())));
            continue;
        }
        let matrix = tensor.to_matrix();
        let (scales, values) = (bytes(&matrix.scales), matrix.values.into_iter().map(|x| x as u8));
        entries.push((format!("{name}_scale"), Dtype::F32, vec![tensor.rows], scales));
        entries.push((name, Dtype::I8, shape, values.collect()));
    }
    let views = entries.iter().map(|(name, dtype, shape, data)| {
        TensorView::new(*dtype, shape.clone(), data).map(|view| (name, view))
    });
    let views: Result<Vec<_>, _> = views.collect();
    let file = views.and_then(|views| safetensors::serialize(views, None));
    file.map_err(|cause| ModelError::Quantization { cause }.into())
}
