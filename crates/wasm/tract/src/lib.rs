//! The wasm module around the tract runtime.

use wasm_bindgen::prelude::*;

fn thrown(error: citelet_tract::Error) -> JsError {
    JsError::new(&format!("tract cannot run it: {error:#}"))
}

#[wasm_bindgen]
pub struct TractEncoder {
    encoder: citelet_tract::Encoder,
    /// The width of the rows that `run` last returned.
    #[wasm_bindgen(readonly)]
    pub width: usize,
}

#[wasm_bindgen]
impl TractEncoder {
    #[wasm_bindgen(constructor)]
    pub fn new(onnx: Vec<u8>) -> Result<TractEncoder, JsError> {
        console_error_panic_hook::set_once();
        Ok(Self { encoder: citelet_tract::Encoder::new(onnx).map_err(thrown)?, width: 0 })
    }

    pub fn run(&mut self, ids: &[u32], types: &[u32]) -> Result<Vec<f32>, JsError> {
        let states;
        (states, self.width) = self.encoder.run(ids, types).map_err(thrown)?;
        Ok(states)
    }
}
