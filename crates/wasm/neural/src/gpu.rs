//! The processor's share of a run on the GPU: tokens before it, and the model's head after it.

use crate::{errors::thrown, parts::parse};
use citelet_document::Result;
use citelet_neural::{self as neural, Input};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// The windows of each of some texts.
#[wasm_bindgen]
pub struct Batch(Vec<Vec<Input>>);

impl Batch {
    pub(crate) fn of(
        texts: &[String],
        windows: impl Fn(&str) -> Result<Vec<Input>>,
    ) -> Result<Self, JsValue> {
        texts.iter().map(|text| windows(text)).collect::<Result<_>>().map(Self).map_err(thrown)
    }

    /// Each text's windows with their rows, of which `rows` has one for each window.
    pub(crate) fn with_rows<'a>(
        &'a self,
        mut rows: &'a [f32],
    ) -> impl Iterator<Item = (&'a [Input], &'a [f32])> {
        let width = rows.len() / self.0.iter().flatten().count().max(1);
        let mut take = move |count| rows.split_off(..count * width).unwrap_or_default();
        self.0.iter().map(move |windows| (&windows[..], take(windows.len())))
    }
}

#[wasm_bindgen]
impl Batch {
    /// Of each window, in tokens.
    pub fn lengths(&self) -> Vec<u32> {
        self.0.iter().flatten().map(|input| input.ids.len() as u32).collect()
    }
}

#[wasm_bindgen]
pub struct GpuModel(neural::GpuModel);

#[wasm_bindgen]
impl GpuModel {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str, format: &str, weights: Vec<u8>) -> Result<GpuModel, JsValue> {
        let load = || neural::GpuModel::new(config, &parse(format, weights)?);
        load().map(Self).map_err(thrown)
    }

    pub fn shape(&self) -> Vec<usize> {
        self.0.shape().into()
    }

    #[wasm_bindgen(js_name = takeBuffers)]
    pub fn take_buffers(&mut self) -> Vec<Uint8Array> {
        self.0.take_buffers().into_iter().map(|bytes| bytes[..].into()).collect()
    }

    /// What the first layer reads of so many of the batch's windows.
    pub fn states(&self, batch: &Batch, first: usize, count: usize) -> Result<Vec<f32>, JsValue> {
        let mut states = Vec::new();
        for input in batch.0.iter().flatten().skip(first).take(count) {
            states.extend(self.0.states(input).map_err(thrown)?);
        }
        Ok(states)
    }
}
