//! Any ONNX text encoder through tract: token ids in, hidden states out.

mod dequantize;

use std::sync::Arc;
use tract_onnx::{prelude::*, tract_core::internal::bail};

pub use tract_onnx::prelude::{TractError as Error, TractResult as Result};

#[derive(Clone, Copy)]
enum Role {
    Ids,
    Mask,
    Types,
    Positions,
}

impl Role {
    fn of(name: &str) -> Result<Self> {
        Ok(match name {
            "input_ids" => Self::Ids,
            "attention_mask" | "input_mask" => Self::Mask,
            "token_type_ids" | "segment_ids" => Self::Types,
            "position_ids" => Self::Positions,
            _ => bail!("the graph has an input \"{name}\", which a text encoder does not"),
        })
    }
}

pub struct Encoder {
    plan: Arc<TypedRunnableModel>,
    inputs: Vec<(Role, DatumType)>,
}

impl Encoder {
    pub fn new(file: Vec<u8>) -> Result<Self> {
        // Exporters' notes on shapes often contradict a symbolic length.
        let onnx = tract_onnx::onnx().with_ignore_value_info(true).with_ignore_output_shapes(true);
        let mut proto = onnx.proto_model_for_read(&mut file.as_slice())?;
        drop(file);
        if let Some(graph) = &mut proto.graph {
            graph.output.truncate(1);
            dequantize::products(graph);
        }
        let mut model = onnx.model_for_proto_model(&proto)?;
        drop(proto);

        let shape = [TDim::from(1), model.symbols.sym("tokens").into()];
        let mut inputs = Vec::new();
        for (index, outlet) in model.input_outlets()?.to_vec().into_iter().enumerate() {
            let kind = model.input_fact(index)?.datum_type().unwrap_or(DatumType::I64);
            inputs.push((Role::of(&model.node(outlet.node).name)?, kind));
            model.set_input_fact(index, kind.fact(&shape).into())?;
        }
        Ok(Self { plan: model.into_optimized()?.into_runnable()?, inputs })
    }

    /// The graph's first output, in rows, and their width.
    pub fn run(&self, ids: &[u32], types: &[u32]) -> Result<(Vec<f32>, usize)> {
        let tensor = |&(role, kind): &(Role, DatumType)| -> Result<TValue> {
            let values: Vec<i64> = match role {
                Role::Ids => ids.iter().map(|&id| id.into()).collect(),
                Role::Mask => vec![1; ids.len()],
                Role::Types => types.iter().map(|&kind| kind.into()).collect(),
                Role::Positions => (0..ids.len() as i64).collect(),
            };
            Ok(Tensor::from_shape(&[1, ids.len()], &values)?.cast_to_dt(kind)?.into_owned().into())
        };
        let outputs = self.plan.run(self.inputs.iter().map(tensor).collect::<Result<_>>()?)?;
        let output = outputs[0].cast_to::<f32>()?;
        let width = match *output.shape() {
            [1, width] if width > 0 => width,
            [1, rows, width] if rows == ids.len() && width > 0 => width,
            ref shape => {
                bail!("the graph's output has the shape {shape:?}, not that of hidden states")
            }
        };
        Ok((output.to_plain_array_view::<f32>()?.iter().copied().collect(), width))
    }
}
