//! Turns dynamically quantized products back into float ones, which tract runs faster in wasm.
//!
//! onnxruntime writes `x × W` as `Mul(Cast(MatMulInteger(q, Wq, z, Wz)), Mul(s, Ws))`, where `q`,
//! `s` and `z` come from `DynamicQuantizeLinear(x)`. Anything else is left as it is.

use std::collections::{HashMap, HashSet};
use tract_onnx::pb::{GraphProto, NodeProto, TensorProto};

const FLOAT: i32 = 1;
const UINT8: i32 = 2;
const INT8: i32 = 3;

fn values(tensor: &TensorProto) -> Option<Vec<f32>> {
    let raw = &tensor.raw_data;
    Some(match tensor.data_type {
        FLOAT if raw.is_empty() => tensor.float_data.clone(),
        FLOAT => raw.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect(),
        UINT8 | INT8 if raw.is_empty() => tensor.int32_data.iter().map(|&x| x as f32).collect(),
        UINT8 => raw.iter().map(|&x| f32::from(x)).collect(),
        INT8 => raw.iter().map(|&x| f32::from(x as i8)).collect(),
        _ => return None,
    })
}

struct Index<'a> {
    producers: HashMap<&'a String, &'a NodeProto>,
    constants: HashMap<&'a String, &'a TensorProto>,
}

impl Index<'_> {
    /// The node that makes input `index` of `node`, if it is an `operator`.
    fn source(&self, node: &NodeProto, index: usize, operator: &str) -> Option<&NodeProto> {
        self.producers.get(node.input.get(index)?).copied().filter(|node| node.op_type == operator)
    }

    fn constant(&self, node: &NodeProto, index: usize) -> Option<&TensorProto> {
        self.constants.get(node.input.get(index)?).copied()
    }

    /// The float product that replaces `last`, and its weights.
    fn float_product(&self, last: &NodeProto) -> Option<(NodeProto, TensorProto)> {
        let cast = self.source(last, 0, "Cast").filter(|_| last.op_type == "Mul")?;
        let product = self.source(cast, 0, "MatMulInteger")?;
        let input = self.source(product, 0, "DynamicQuantizeLinear")?.input.first()?;
        let stored = self.constant(product, 1)?;
        let zeros = values(self.constant(product, 3)?)?;
        let scales = values(self.constant(self.source(last, 1, "Mul")?, 1)?)?;

        let columns = *stored.dims.last()? as usize;
        [&zeros, &scales].iter().all(|list| [1, columns].contains(&list.len())).then_some(())?;
        let factors = zeros.iter().cycle().zip(scales.iter().cycle());
        let floats =
            values(stored)?.into_iter().zip(factors).map(|(x, (zero, scale))| (x - zero) * scale);
        let weights = TensorProto {
            name: format!("{}.weights", last.output.first()?),
            dims: stored.dims.clone(),
            data_type: FLOAT,
            float_data: floats.collect(),
            ..TensorProto::default()
        };
        let input = vec![input.clone(), weights.name.clone()];
        Some((NodeProto { op_type: "MatMul".into(), input, ..last.clone() }, weights))
    }
}

pub fn products(graph: &mut GraphProto) {
    let index = Index {
        producers: graph
            .node
            .iter()
            .flat_map(|node| node.output.iter().map(move |name| (name, node)))
            .collect(),
        constants: graph.initializer.iter().map(|tensor| (&tensor.name, tensor)).collect(),
    };
    let replacements: Vec<_> = graph.node.iter().map(|node| index.float_product(node)).collect();
    for (node, replacement) in graph.node.iter_mut().zip(replacements) {
        if let Some((product, weights)) = replacement {
            *node = product;
            graph.initializer.push(weights);
        }
    }
    drop_unused(graph);
}

fn drop_unused(graph: &mut GraphProto) {
    // A subgraph reads values that its node does not list.
    if graph.node.iter().flat_map(|node| &node.attribute).any(|attribute| attribute.g.is_some()) {
        return;
    }
    let mut used: HashSet<String> =
        graph.output.iter().chain(&graph.input).map(|value| value.name.clone()).collect();
    graph.node.reverse();
    graph.node.retain(|node| {
        let needed = node.output.iter().any(|name| used.contains(name));
        if needed {
            used.extend(node.input.iter().cloned());
        }
        needed
    });
    graph.node.reverse();
    graph.initializer.retain(|tensor| used.contains(&tensor.name));
}
